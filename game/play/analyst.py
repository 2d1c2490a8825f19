"""Solves the level and judges the agents in the background, while they learn."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agents.errors import InputError
from game.play.beliefs import Beliefs
from game.play.coach import Coach, SteadyAdvice
from game.play.jobs import Job
from game.play.judge import Optimum, Report, greedy_return, optimal_share, optimum
from game.play.run import Run
from game.play.symptoms import Counts, counts_of, progress_of
from game.worlds.maze.world import Maze
from game.worlds.physical.world import Physical

_QUIET_AFTER_EDIT = 0.2  # seconds; a drag should not start a solve for every cell
_SHORTEST_GAP = 0.25
_REST_FACTOR = 8  # judging gets at most a ninth of the time
_EPISODES = 16
_TURN_SECONDS = 0.0007
_QUICK_TO_COPY = 200_000  # entries; a bigger table would cost a frame

Adviser = Callable[[Beliefs, float, Report], str | None]  # given the greedy policy's return


@dataclass(frozen=True)
class Verdict:
    steps: int
    episodes: tuple[int, ...]  # each run's place on its curve
    returns: tuple[float, ...]  # of each run's greedy policy
    optimal_moves: float | None
    advice: str | None


class _Hearing:
    """What a verdict is made from: each run's table as it was between two steps.

    Physical worlds play their test episodes first, in turns with the frame. Stepping physics holds the GIL,
    so in a thread it would only fight with drawing and training.
    """

    def __init__(self, runs: list[Run], adviser: Adviser) -> None:
        self.runs, self.adviser, self.worlds = list(runs), adviser, [run.world for run in runs]
        self.steps, self.episodes = runs[0].steps, tuple(run.episodes for run in runs)
        self.tables: list[Beliefs] = []
        self.returns: list[float] = []
        self.copying: Job[list[Beliefs]] | None = None
        self.spoiled = False  # by a step taken while its tables were being copied
        self._ticks = self._play()

    def _copies(self) -> list[Beliefs]:
        return [run.beliefs().copy() for run in self.runs]

    def _play(self) -> Iterator[bool]:
        """Yields whether it could go on at once."""
        if self.runs[0].table.q.size <= _QUICK_TO_COPY:
            self.tables = self._copies()
        else:
            self.copying = Job(lambda job: self._copies())
            while not self.copying.done:
                yield False
            self.tables, self.copying = self.copying.result(), None
            self.spoiled = self.runs[0].steps != self.steps
        for world, run, table in zip(self.worlds, self.runs, self.tables, strict=True):
            if isinstance(world, Physical):
                for returns in world.greedy_play(table.q, _EPISODES, run.seed):  # noqa: B007
                    yield True
                self.returns.append(float(returns.mean()))

    def take_turn(self) -> bool:
        """Returns whether it has finished."""
        end = time.perf_counter() + _TURN_SECONDS
        return all(eager and time.perf_counter() < end for eager in self._ticks)


class Analyst:
    def __init__(self) -> None:
        self.optimum: Optimum | None = None
        self.verdict: Verdict | None = None
        self.problem: str | None = None  # why nothing more will be measured
        self._solved = False
        self._solving: Job[Optimum | None] | None = None
        self._judging: Job[Verdict] | None = None
        self._hearing: _Hearing | None = None
        self._began = self._next = 0.0
        self._coach: Job[Coach] | None = None  # kept, once done, for as long as the optimum is
        self._advice = SteadyAdvice()
        self._since: Counts | None = None  # any change, even to a setting, earns the agent a fresh hearing

    def reset(self, keep_optimum: bool = False) -> None:
        """Forget results that no longer apply."""
        if self._judging:
            self._judging.cancel()
        self._judging = self._hearing = self.verdict = self._since = self.problem = None
        self._advice = SteadyAdvice()
        self._next = time.perf_counter() + _QUIET_AFTER_EDIT
        if not keep_optimum:
            for job in (self._solving, self._coach):
                if job:
                    job.cancel()
            self._solving, self._coach, self.optimum, self._solved = None, None, None, False

    @property
    def copying(self) -> bool:
        """While a thread copies a big table, training has to wait: a few frames for the largest."""
        return bool(self._hearing and self._hearing.copying)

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
        elif self._hearing or (self._coach.done and self.behind(runs)):
            hearing = self._hearing or _Hearing(
                runs, self._adviser(self._coach.result(), runs[0], self._since)
            )
            self._hearing = None if hearing.take_turn() else hearing
            if self._hearing is None and not hearing.spoiled:
                self._began, self._judging = now, Job(lambda job: _judge(hearing, best, job))

    def _adviser(self, coach: Coach, run: Run, since: Counts) -> Adviser:
        """Reads the run now, between steps, since it goes on learning while it is judged."""
        progress, steady = progress_of(run, since), self._advice
        return lambda beliefs, greedy, report: steady.after(
            coach.advise(progress, beliefs, greedy, report), progress.steps
        )


def _judge(hearing: _Hearing, best: Optimum | None, job: Job[Verdict]) -> Verdict:
    first, tables = hearing.worlds[0], hearing.tables
    returns = hearing.returns or [
        greedy_return(world, beliefs, run.gamma, run.seed, report=job.report)
        for run, world, beliefs in zip(hearing.runs, hearing.worlds, tables, strict=True)
    ]
    share = optimal_share(first, tables[0], best.q) if best and isinstance(first, Maze) else None
    advice = hearing.adviser(tables[0], returns[0], job.report)
    return Verdict(hearing.steps, hearing.episodes, tuple(returns), share, advice)
