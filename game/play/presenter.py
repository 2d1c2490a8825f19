"""Composes the snapshot of live learning from the trainer, the analyst and any planner."""

import time
from typing import cast

from msgspec.structs import replace

from game.play.analyst import Analyst
from game.play.charts import chart_of, until
from game.play.judge import computed_beliefs, optimal_share
from game.play.planning import Planning
from game.play.snapshot import Chart, Counters, Pane, Snapshot
from game.play.trainer import Trainer
from game.worlds.maze.world import Maze

_CHART_SECONDS = 0.1
_QUICK_TO_JUDGE = 12_000  # cells


class Presenter:
    def __init__(self, trainer: Trainer, analyst: Analyst) -> None:
        self._trainer, self._analyst = trainer, analyst
        self._chart: tuple[float, Chart] | None = None

    def snapshot(self, planning: Planning | None, paused: bool) -> Snapshot:
        """It takes the trainer's watched moves. Overlays and pace are left for the caller to set."""
        trainer, best, verdict = self._trainer, self._analyst.optimum, self._analyst.verdict
        shown, run = trainer.shown(), trainer.runs[0]
        if planning:
            old_q = planning.plan in ("policy-iteration", "evaluate-greedy")
            panes: tuple[Pane, ...] = (
                Pane(planning.sweep.title, beliefs=planning.sweep.beliefs, old_q=old_q),
            )
            counters, chart = planning.figures(best)
        else:
            assert shown.counters
            counters = replace(shown.counters, optimal_moves=verdict.optimal_moves if verdict else None)
            panes, chart = shown.panes, self._recent_chart(paused)
            if trainer.history.back:
                chart, counters = until(chart, counters.each_episodes), self._judged(counters, shown)
        # A step from before an edit must not be measured against the optimum of the edited level.
        exact = best.q if best and shown.level is run.level else None
        if run.level.view.beside == "exact" and run.world.discounted_curve:
            beside = (
                Pane("Solving…") if exact is None else Pane("Exact optimum", beliefs=computed_beliefs(exact))
            )
            panes = (replace(panes[0], title=panes[0].title or run.method.title), beside)
        moves, trainer.moves = tuple(trainer.moves), []
        return Snapshot(shown.level, panes, exact=exact, counters=counters, chart=chart, moves=moves)

    def _judged(self, counters: Counters, earlier: Snapshot) -> Counters:
        """The analyst knows only the present table. A big one from the past goes unjudged."""
        run, best, beliefs, share = (
            self._trainer.runs[0],
            self._analyst.optimum,
            earlier.panes[0].beliefs,
            None,
        )
        if best and beliefs and earlier.level is run.level and len(best.q) <= _QUICK_TO_JUDGE:
            share = optimal_share(cast(Maze, run.world), beliefs, best.q)
        return replace(counters, optimal_moves=share)

    def _recent_chart(self, paused: bool) -> Chart:
        now, runs, best = time.perf_counter(), self._trainer.runs, self._analyst.optimum
        if self._chart is None or paused or now - self._chart[0] > _CHART_SECONDS:
            self._chart = now, chart_of(runs, best.start_value if best else runs[0].world.best_return)
        return self._chart[1]
