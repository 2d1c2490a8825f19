"""Solves the level and judges the agents in the background, while they learn."""

import time
from dataclasses import dataclass

from game.play.jobs import Job
from game.play.judge import Optimum, greedy_return, optimal_share, optimum
from game.play.run import Run
from game.worlds.maze.world import Maze

_QUIET_AFTER_EDIT = 0.2  # seconds; a drag should not start a solve for every cell
_SHORTEST_GAP = 0.25
_REST_FACTOR = 8  # judging gets at most a ninth of the time
_EPISODES = 16


@dataclass(frozen=True)
class Verdict:
    steps: int
    episodes: tuple[int, ...]  # each run's place on its curve
    returns: tuple[float, ...]  # of each run's greedy policy
    optimal_moves: float | None
    advice: str | None


class Analyst:
    def __init__(self) -> None:
        self.optimum: Optimum | None = None
        self.verdict: Verdict | None = None
        self._solved = False
        self._solving: Job[Optimum | None] | None = None
        self._judging: Job[Verdict] | None = None
        self._began = self._next = 0.0

    def reset(self, keep_optimum: bool = False) -> None:
        """Forget results that no longer apply."""
        if self._judging:
            self._judging.cancel()
        self._judging = self.verdict = None
        self._next = time.perf_counter() + _QUIET_AFTER_EDIT
        if not keep_optimum:
            if self._solving:
                self._solving.cancel()
            self._solving, self.optimum, self._solved = None, None, False

    def behind(self, runs: list[Run]) -> bool:
        return self.verdict is None or self.verdict.steps != runs[0].steps

    def update(self, runs: list[Run]) -> None:
        now = time.perf_counter()
        if self._solving and self._solving.done:
            self.optimum, self._solved, self._solving = self._solving.result(), True, None
        if self._judging and self._judging.done:
            self.verdict, self._judging = self._judging.result(), None
            self._next = now + max(_SHORTEST_GAP, _REST_FACTOR * (now - self._began))
            for run, episode, value in zip(runs, self.verdict.episodes, self.verdict.returns, strict=True):
                run.curve.add_greedy(episode, value)
        if now < self._next or self._solving or self._judging:
            return
        if not self._solved:
            world, gamma = runs[0].world, runs[0].gamma
            self._solving = Job(lambda job: optimum(world, gamma, job.report))
        elif self.behind(runs):
            self._began, best, steps = now, self.optimum, runs[0].steps
            self._judging = Job(lambda job: _judge(list(runs), best, steps, job))


def _judge(runs: list[Run], best: Optimum | None, steps: int, job: Job[Verdict]) -> Verdict:
    episodes = tuple(run.curve.last_episode for run in runs)
    worlds, tables = [run.world for run in runs], [run.beliefs().copy() for run in runs]
    returns = tuple(
        greedy_return(world, beliefs, run.gamma, run.seed, _EPISODES, job.report)
        for run, world, beliefs in zip(runs, worlds, tables, strict=True)
    )
    share = optimal_share(worlds[0], tables[0], best.q) if best and isinstance(worlds[0], Maze) else None
    return Verdict(steps, episodes, returns, share, None)
