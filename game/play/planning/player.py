"""Plays a planner's sweeps forwards and backwards."""

import math
from collections import deque
from typing import Final, Literal

from game.play.evaluation.measures import Optimum, from_start, optimal_share
from game.play.jobs import Job
from game.play.planning.sweeps import OwnPlanner, Sweep, first_sweep
from game.play.snapshot import Chart, Counters, Series
from game.play.training.run import Run
from game.worlds.level import Plan

_KEPT_CELLS = 2_000_000  # over all the sweeps that can be stepped back to
_EVALUATED_CELLS = 40_000  # evaluating a bigger maze after every sweep would drop frames
_CHARTED = 1000  # sweeps
OWN: Final = "own"  # in place of a plan: the student's own planner


class Planning:
    """Sweeps are worked out in a thread, since one sweep of a big maze takes longer than a frame."""

    def __init__(self, plan: Plan, run: Run, own: OwnPlanner | None = None) -> None:
        assert run.world.problem
        self.plan, self.own = plan, own
        depth = min(max(_KEPT_CELLS // run.world.shape.rows, 2), 1000)
        first = first_sweep(plan, run.world.problem, run.gamma, run.estimates())
        self._sweeps = deque([first._replace(own=own)], maxlen=depth)
        self._job: Job[list[Sweep]] | None = None
        self._asked = 0
        self._shown: tuple[Sweep, Optimum | None, Counters, Chart] | None = None
        self._start_values = [0.0]  # after each sweep

    @property
    def choice(self) -> Plan | Literal["own"]:
        return OWN if self.own else self.plan

    @property
    def sweep(self) -> Sweep:
        return self._sweeps[-1]

    @property
    def busy(self) -> bool:
        return bool(self._job or self._asked)

    @property
    def start_values(self) -> tuple[float, ...]:
        return tuple(self._start_values[: self.sweep.sweeps + 1])

    def go_to(self, sweep: Sweep, start_values: tuple[float, ...]) -> None:
        """Carry on from one that was kept."""
        self._sweeps[-1], self._start_values = sweep, list(start_values)

    def ask(self, sweeps: int) -> None:
        self._asked += sweeps

    def step_back(self) -> bool:
        self._job, self._asked = None, 0
        return len(self._sweeps) > 1 and bool(self._sweeps.pop())

    def figures(self, best: Optimum | None) -> tuple[Counters, Chart]:
        sweep = self.sweep
        if self._shown is None or self._shown[0] is not sweep or self._shown[1] is not best:
            evaluated = best is not None and len(sweep.values) <= _EVALUATED_CELLS
            share = optimal_share(sweep.problem, sweep.estimates, best.q) if best and evaluated else None
            points = tuple(enumerate(self.start_values))
            target = best.start_value if best and math.isfinite(best.start_value) else None
            chart = Chart("Value of the start", (Series("planned", points),), target, "sweeps")
            self._shown = sweep, best, Counters(optimal_moves=share, sweeps=sweep.sweeps), chart
        return self._shown[2:]

    def update(self) -> None:
        if self._job and self._job.done:
            finished, self._job = self._job, None
            for sweep in finished.result():
                self._sweeps.append(sweep)
                if sweep.sweeps < _CHARTED:
                    self._start_values[sweep.sweeps :] = [from_start(sweep.problem, sweep.values)]
        if self._asked and not self._job:
            start, count = self.sweep, min(self._asked, 1 + 50_000 // len(self.sweep.values), 50)
            self._job, self._asked = Job(lambda job: _sweeps_after(start, count)), 0


def _sweeps_after(sweep: Sweep, count: int) -> list[Sweep]:
    made: list[Sweep] = []
    while len(made) < count and not sweep.converged:
        sweep = sweep.following()
        made.append(sweep)
    return made
