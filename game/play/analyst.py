"""Solves the level and judges the agents in the background, while they learn."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from agents.errors import InputError
from game.play.beliefs import Beliefs
from game.play.coach import Coach, SteadyAdvice
from game.play.jobs import Job
from game.play.judge import Optimum, Report, greedy_return, optimal_share, optimum
from game.play.run import Run
from game.play.symptoms import Counts, counts_of, progress_of
from game.worlds.maze.world import Maze

_QUIET_AFTER_EDIT = 0.2  # seconds; a drag should not start a solve for every cell
_SHORTEST_GAP = 0.25
_REST_FACTOR = 8  # judging gets at most a ninth of the time
_EPISODES = 16

Adviser = Callable[[Beliefs, float, Report], str | None]  # given the greedy policy's return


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
        self.problem: str | None = None  # why nothing more will be measured
        self._solved = False
        self._solving: Job[Optimum | None] | None = None
        self._judging: Job[Verdict] | None = None
        self._began = self._next = 0.0
        self._coach: Job[Coach] | None = None  # kept, once done, for as long as the optimum is
        self._advice = SteadyAdvice()
        self._since: Counts | None = None  # any change, even to a setting, earns the agent a fresh hearing

    def reset(self, keep_optimum: bool = False) -> None:
        """Forget results that no longer apply."""
        if self._judging:
            self._judging.cancel()
        self._judging = self.verdict = self._since = self.problem = None
        self._advice = SteadyAdvice()
        self._next = time.perf_counter() + _QUIET_AFTER_EDIT
        if not keep_optimum:
            for job in (self._solving, self._coach):
                if job:
                    job.cancel()
            self._solving, self._coach, self.optimum, self._solved = None, None, None, False

    def behind(self, runs: list[Run]) -> bool:
        return not self.problem and (self.verdict is None or self.verdict.steps != runs[0].steps)

    def update(self, runs: list[Run]) -> None:
        try:
            if self.problem is None:
                self._update(runs)
        except InputError as error:  # past the solver's limit; learning goes on without it
            self.problem = str(error)

    def _update(self, runs: list[Run]) -> None:
        now = time.perf_counter()
        self._since = self._since or counts_of(runs[0])
        if self._solving and self._solving.done:
            self.optimum, self._solved, self._solving = self._solving.result(), True, None
        if self._judging and self._judging.done:
            self.verdict, self._judging = self._judging.result(), None
            self._next = now + max(_SHORTEST_GAP, _REST_FACTOR * (now - self._began))
            for run, episode, value in zip(runs, self.verdict.episodes, self.verdict.returns, strict=True):
                run.curve.add_greedy(episode, value)
        if now < self._next or self._solving or self._judging:
            return
        world, gamma, best = runs[0].world, runs[0].gamma, self.optimum
        if not self._solved:
            self._solving = Job(lambda job: optimum(world, gamma, job.report))
        elif self._coach is None:
            self._coach = Job(lambda job: Coach(world, gamma, best, job.report))
        elif self._coach.done and self.behind(runs):
            self._began, steps = now, runs[0].steps
            adviser = self._adviser(self._coach.result(), runs[0], self._since)
            self._judging = Job(lambda job: _judge(list(runs), best, steps, adviser, job))

    def _adviser(self, coach: Coach, run: Run, since: Counts) -> Adviser:
        """Reads the run now, between steps, since it goes on learning while it is judged."""
        progress, steady = progress_of(run, since), self._advice
        return lambda beliefs, greedy, report: steady.after(
            coach.advise(progress, beliefs, greedy, report), progress.steps
        )


def _judge(runs: list[Run], best: Optimum | None, steps: int, adviser: Adviser, job: Job[Verdict]) -> Verdict:
    episodes = tuple(run.curve.last_episode for run in runs)
    worlds, tables = [run.world for run in runs], [run.beliefs().copy() for run in runs]
    returns = tuple(
        greedy_return(world, beliefs, run.gamma, run.seed, _EPISODES, job.report)
        for run, world, beliefs in zip(runs, worlds, tables, strict=True)
    )
    share = optimal_share(worlds[0], tables[0], best.q) if best and isinstance(worlds[0], Maze) else None
    return Verdict(steps, episodes, returns, share, adviser(tables[0], returns[0], job.report))
