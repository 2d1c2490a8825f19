"""Composes the snapshot of live learning from the trainer, the analyst and any planner."""

import time

from msgspec.structs import replace

from game.play.analyst import Analyst
from game.play.charts import chart_of, until
from game.play.judge import computed_beliefs
from game.play.planning import Planning
from game.play.snapshot import Chart, Pane, Snapshot
from game.play.trainer import Trainer

_CHART_SECONDS = 0.1


class Presenter:
    def __init__(self, trainer: Trainer, analyst: Analyst) -> None:
        self._trainer, self._analyst = trainer, analyst
        self._chart: tuple[float, Chart] | None = None

    def snapshot(self, planning: Planning | None, paused: bool) -> Snapshot:
        """It takes the trainer's watched moves. Overlays and pace are left for the caller to set."""
        trainer, best, verdict = self._trainer, self._analyst.optimum, self._analyst.verdict
        shown, run = trainer.shown(), trainer.runs[0]
        if planning:
            panes: tuple[Pane, ...] = (Pane(planning.sweep.title, beliefs=planning.sweep.beliefs),)
            counters, chart = planning.figures(best)
        else:
            assert shown.counters
            counters = replace(shown.counters, optimal_moves=verdict.optimal_moves if verdict else None)
            panes, chart = shown.panes, self._recent_chart(paused)
            if trainer.history.back:
                chart = until(chart, counters.each_episodes)
        # A step from before an edit must not be measured against the optimum of the edited level.
        exact = best.q if best and shown.level is run.level else None
        if run.level.view.beside == "exact" and run.world.discounted_curve:
            beside = (
                Pane("Solving…") if exact is None else Pane("Exact optimum", beliefs=computed_beliefs(exact))
            )
            panes = (replace(panes[0], title=panes[0].title or run.method.title), beside)
        moves, trainer.moves = tuple(trainer.moves), []
        return Snapshot(shown.level, panes, exact=exact, counters=counters, chart=chart, moves=moves)

    def _recent_chart(self, paused: bool) -> Chart:
        now, runs, best = time.perf_counter(), self._trainer.runs, self._analyst.optimum
        if self._chart is None or paused or now - self._chart[0] > _CHART_SECONDS:
            self._chart = now, chart_of(runs, best.start_value if best else runs[0].world.best_return)
        return self._chart[1]
