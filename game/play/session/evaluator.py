"""Solves the level and evaluates the agents in the background, while they learn."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from agents.exact.graph import Heartbeat
from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.play.coach.coach import Coach, SteadyAdvice
from game.play.coach.symptoms import Counts, counts_of, progress_of
from game.play.evaluation.measures import Optimum, greedy_return, optimal_share
from game.play.evaluation.prediction import errors, exact_values, rms
from game.play.jobs import Job
from game.play.session.greedy_curve import GreedyCurve
from game.play.training.curve import Curve
from game.play.training.run import Run

_QUIET_AFTER_EDIT = 0.2  # seconds; a drag should not start a solve for every cell
_SHORTEST_GAP = 0.25
_REST_FACTOR = 8  # evaluating gets at most a ninth of the time
_EPISODES = 16
_TURN_SECONDS = 0.0007
_QUICK_TO_COPY = 200_000  # entries; a bigger table would cost a frame

Adviser = Callable[[Estimates, float, Heartbeat | None], str | None]  # given the greedy policy's return


@dataclass(frozen=True)
class Evaluation:
    steps: int
    episodes: tuple[int, ...]  # each run's place on its curve
    returns: tuple[float, ...]  # of each run's greedy policy; under a given policy, each one's RMS error
    optimal_moves: float | None
    advice: str | None


class _Sample:
    """What an evaluation is made from: each run's table as it was between two steps.

    Worlds with no MDP play their test episodes first, in turns with the frame. Stepping physics holds the
    GIL, so in a thread it would only fight with drawing and training.
    """

    def __init__(self, runs: list[Run], adviser: Adviser) -> None:
        self.runs, self.adviser, self.worlds = list(runs), adviser, [run.world for run in runs]
        self.steps, self.episodes = runs[0].steps, tuple(run.episodes for run in runs)
        self.tables: list[Estimates] = []
        self.returns: list[float] = []
        self.copying: Job[list[Estimates]] | None = None
        self.spoiled = False  # by a step taken while its tables were being copied
        self._ticks = self._play()

    def _copies(self) -> list[Estimates]:
        return [run.estimates().copy() for run in self.runs]

    def _play(self) -> Iterator[bool]:
        """Yields whether it could go on at once."""
        if self.runs[0].estimates().q.size <= _QUICK_TO_COPY:
            self.tables = self._copies()
        else:
            self.copying = Job(lambda job: self._copies())
            while not self.copying.done:
                yield False
            self.tables, self.copying = self.copying.result(), None
            self.spoiled = self.runs[0].steps != self.steps
        for world, run, table in zip(self.worlds, self.runs, self.tables, strict=True):
            returns = None
            for returns in world.greedy_play(table, _EPISODES, run.seed):  # noqa: B007
                yield True
            if returns is not None:
                self.returns.append(float(returns.mean()))

    def take_turn(self) -> bool:
        """Returns whether it has finished."""
        end = time.perf_counter() + _TURN_SECONDS
        return all(eager and time.perf_counter() < end for eager in self._ticks)


class Evaluator:
    def __init__(self) -> None:
        self.optimum: Optimum | None = None
        self.evaluation: Evaluation | None = None
        self.failure: str | None = None  # why nothing more will be measured
        self._solved = False
        self._solving: Job[Optimum | None] | None = None
        self._evaluating: Job[Evaluation] | None = None
        self._sample: _Sample | None = None
        self._began = self._next = 0.0
        self._coach: Job[Coach] | None = None  # kept, once done, for as long as the optimum is
        self._greedy: WeakKeyDictionary[Curve, GreedyCurve] = WeakKeyDictionary()
        self._advice = SteadyAdvice()
        self._since: Counts | None = None  # any change, even to a setting, gives the agent a fresh start

    def greedy_curve(self, run: Run) -> GreedyCurve:
        """Since the run's own curve last began."""
        return self._greedy.setdefault(run.curve, GreedyCurve())

    def know(self, optimum: Optimum | None) -> None:
        """One that was solved ahead."""
        self.optimum, self._solved = optimum, True

    def reset(self, keep_optimum: bool = False) -> None:
        """Forget results that no longer apply."""
        if self._evaluating:
            self._evaluating.cancel()
        self._evaluating = self._sample = self.evaluation = self._since = self.failure = None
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
        return bool(self._sample and self._sample.copying)

    def behind(self, runs: list[Run]) -> bool:
        return not self.failure and (self.evaluation is None or self.evaluation.steps != runs[0].steps)

    def update(self, runs: list[Run]) -> None:
        try:
            if self.failure is None:
                self._update(runs)
        except InputError as error:  # past the solver's limit; learning goes on without it
            self.failure = str(error)

    def _update(self, runs: list[Run]) -> None:
        now = time.perf_counter()
        self._since = self._since or counts_of(runs[0])
        if self._solving and self._solving.done:
            self.optimum, self._solved, self._solving = self._solving.result(), True, None
        if self._evaluating and self._evaluating.done:
            self.evaluation, self._evaluating = self._evaluating.result(), None
            self._next = now + max(_SHORTEST_GAP, _REST_FACTOR * (now - self._began))
            for run, episode, value in zip(
                runs, self.evaluation.episodes, self.evaluation.returns, strict=True
            ):
                self.greedy_curve(run).add(episode, value)
        if now < self._next or self._solving or self._evaluating:
            return
        world, gamma, best = runs[0].world, runs[0].gamma, self.optimum
        if not self._solved:
            self._solving = Job(lambda job: exact_values(world, gamma, job.report))
        elif self._coach is None:
            self._coach = Job(lambda job: Coach(world, gamma, best, job.report))
        elif self._sample or (self._coach.done and self.behind(runs)):
            sample = self._sample or _Sample(runs, self._adviser(self._coach.result(), runs[0], self._since))
            self._sample = None if sample.take_turn() else sample
            if self._sample is None and not sample.spoiled:
                self._began, self._evaluating = now, Job(lambda job: _evaluate(sample, best, job))

    def _adviser(self, coach: Coach, run: Run, since: Counts) -> Adviser:
        """Reads the run now, between steps, since it goes on learning while it is judged."""
        progress, steady = progress_of(run, since), self._advice
        return lambda estimates, greedy, report: steady.after(
            coach.advise(progress, estimates, greedy, report), progress.steps
        )


def _evaluate(sample: _Sample, best: Optimum | None, job: Job[Evaluation]) -> Evaluation:
    first, tables = sample.worlds[0], sample.tables
    if first.level.agent.policy and best and first.problem:
        off = tuple(rms(errors(first.problem, estimates, best)) for estimates in tables)
        return Evaluation(
            sample.steps, sample.episodes, off, None, sample.adviser(tables[0], 0.0, job.report)
        )
    returns = sample.returns or [
        greedy_return(world, estimates, run.gamma, run.seed, report=job.report)
        for run, world, estimates in zip(sample.runs, sample.worlds, tables, strict=True)
    ]
    share = optimal_share(first.problem, tables[0], best.q) if best and first.problem else None
    advice = sample.adviser(tables[0], returns[0], job.report)
    return Evaluation(sample.steps, sample.episodes, tuple(returns), share, advice)
