"""Plays a planner's sweeps forwards and backwards."""

from collections import deque

from game.play.jobs import Job
from game.play.planner import Sweep, first_sweep
from game.play.run import Run
from game.worlds.level import Plan
from game.worlds.maze.world import Maze

_KEPT_CELLS = 2_000_000  # over all the sweeps that can be stepped back to


class Planning:
    """Sweeps are worked out in a thread, since one sweep of a big maze takes longer than a frame."""

    def __init__(self, plan: Plan, run: Run) -> None:
        assert isinstance(run.world, Maze)
        self.plan = plan
        depth = min(max(_KEPT_CELLS // run.world.shape.rows, 2), 1000)
        self._sweeps = deque([first_sweep(plan, run.world, run.gamma, run.beliefs())], maxlen=depth)
        self._job: Job[list[Sweep]] | None = None
        self._asked = 0

    @property
    def sweep(self) -> Sweep:
        return self._sweeps[-1]

    @property
    def busy(self) -> bool:
        return bool(self._job or self._asked)

    def ask(self, sweeps: int) -> None:
        self._asked += sweeps

    def step_back(self) -> bool:
        self._job, self._asked = None, 0
        return len(self._sweeps) > 1 and bool(self._sweeps.pop())

    def update(self) -> None:
        if self._job and self._job.done:
            self._sweeps.extend(self._job.result())
            self._job = None
        if self._asked and not self._job:
            start, count = self.sweep, min(self._asked, 1 + 50_000 // len(self.sweep.values), 50)
            self._job, self._asked = Job(lambda job: _sweeps_after(start, count)), 0


def _sweeps_after(sweep: Sweep, count: int) -> list[Sweep]:
    made: list[Sweep] = []
    while len(made) < count and not sweep.converged:
        sweep = sweep.following()
        made.append(sweep)
    return made
