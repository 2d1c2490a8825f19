"""Composes the snapshot of live learning from the trainer, the evaluator and any planner."""

import time
from functools import lru_cache

from msgspec.structs import replace

from game.play.evaluation.measures import Optimum, computed_estimates, optimal_share
from game.play.evaluation.prediction import PolicyValues
from game.play.planning.player import Planning
from game.play.session.charts import chart_of, error_chart, until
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
            counters, chart = planning.figures(None if run.method.predicts else best)
        else:
            assert shown.counters
            counters = replace(shown.counters, optimal_moves=evaluation.optimal_moves if evaluation else None)
            if run.method.predicts:
                error = evaluation.returns[0] if evaluation and not trainer.history.back else None
                counters = replace(counters, epsilon=0.0, error=error)
            panes, chart = shown.panes, self._recent_chart(paused)
            if trainer.history.back:
                chart, counters = until(chart, counters.each_episodes), self._evaluated(counters, shown)
        # A step from before an edit must not be measured against the optimum of the edited level.
        exact = best.q if best and shown.level is run.level else None
        if run.level.view.beside == "exact" and run.world.problem:
            beside = _exact_pane(None if exact is None else best)
            panes = (replace(panes[0], title=panes[0].title or run.method.title), beside)
        if planning and run.method.predicts:  # a planner may be after other values than this policy's
            exact = None
        workings = None if planning else shown.workings
        return Snapshot(shown.level, panes, exact=exact, counters=counters, chart=chart, workings=workings)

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
            and not run.method.predicts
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
            curves = [self._evaluator.greedy_curve(run).points for run in runs]
            world = runs[0].world
            target = best.start_value if best else None if world.problem else _bound(world)
            chart = (
                error_chart(runs, curves) if runs[0].method.predicts else chart_of(runs, curves[0], target)
            )
            self._chart = now, chart
        return self._chart[1]


def _exact_pane(exact: Optimum | None) -> Pane:
    if isinstance(exact, PolicyValues):
        return Pane("Exact values of the policy", estimates=exact.estimates)
    return Pane("Exact optimum", estimates=computed_estimates(exact.q)) if exact else Pane("Solving…")


@lru_cache(maxsize=1)
def _bound(world: World) -> float | None:
    """None where no agent can come near it."""
    return None if world.best_return is None or world.flaw() else world.best_return
