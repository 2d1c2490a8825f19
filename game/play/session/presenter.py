"""Composes the snapshot of live learning from the trainer, the evaluator and any planner."""

import time
from functools import lru_cache

from msgspec.structs import replace

from game.play.evaluation.measures import computed_estimates, optimal_share
from game.play.planning.player import Planning
from game.play.session.charts import chart_of, until
from game.play.session.evaluator import Evaluator
from game.play.session.trainer import Trainer
from game.play.snapshot import Chart, Counters, Pane, Snapshot
from game.worlds.world import World

_CHART_SECONDS = 0.1
_QUICK_TO_EVALUATE = 12_000  # cells


class Presenter:
    def __init__(self, trainer: Trainer, evaluator: Evaluator) -> None:
        self._trainer, self._evaluator = trainer, evaluator
        self._chart: tuple[float, Chart] | None = None

    def snapshot(self, planning: Planning | None, paused: bool) -> Snapshot:
        """Overlays, pace and moves are left for the caller to set."""
        trainer, best, evaluation = self._trainer, self._evaluator.optimum, self._evaluator.evaluation
        shown, run = trainer.shown(), trainer.runs[0]
        if planning:
            old_q = planning.plan in ("policy-iteration", "evaluate-greedy")
            panes: tuple[Pane, ...] = (
                Pane(planning.sweep.title, estimates=planning.sweep.estimates, old_q=old_q),
            )
            counters, chart = planning.figures(best)
        else:
            assert shown.counters
            counters = replace(shown.counters, optimal_moves=evaluation.optimal_moves if evaluation else None)
            panes, chart = shown.panes, self._recent_chart(paused)
            if trainer.history.back:
                chart, counters = until(chart, counters.each_episodes), self._evaluated(counters, shown)
        # A step from before an edit must not be measured against the optimum of the edited level.
        exact = best.q if best and shown.level is run.level else None
        if run.level.view.beside == "exact" and run.world.problem:
            beside = (
                Pane("Solving…")
                if exact is None
                else Pane("Exact optimum", estimates=computed_estimates(exact))
            )
            panes = (replace(panes[0], title=panes[0].title or run.method.title), beside)
        return Snapshot(shown.level, panes, exact=exact, counters=counters, chart=chart)

    def _evaluated(self, counters: Counters, earlier: Snapshot) -> Counters:
        """The evaluator knows only the present table. A big one from the past goes unevaluated."""
        run, best, estimates, share = (
            self._trainer.runs[0],
            self._evaluator.optimum,
            earlier.panes[0].estimates,
            None,
        )
        if (
            best
            and run.world.problem
            and estimates
            and earlier.level is run.level
            and len(best.q) <= _QUICK_TO_EVALUATE
        ):
            share = optimal_share(run.world.problem, estimates, best.q)
        return replace(counters, optimal_moves=share)

    def _recent_chart(self, paused: bool) -> Chart:
        now, runs, best = time.perf_counter(), self._trainer.runs, self._evaluator.optimum
        if self._chart is None or paused or now - self._chart[0] > _CHART_SECONDS:
            greedy = self._evaluator.greedy_curve(runs[0]).points
            self._chart = now, chart_of(runs, greedy, best.start_value if best else _bound(runs[0].world))
        return self._chart[1]


@lru_cache(maxsize=1)
def _bound(world: World) -> float | None:
    """None where no agent can come near it."""
    return None if world.best_return is None or world.flaw() else world.best_return
