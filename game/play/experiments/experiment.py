"""Learning curves of several contenders over many seeds."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from agents.agent import Method
from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.play.coach.assessment import Assessment, assess
from game.play.coach.symptoms import counts_of
from game.play.experiments.conditions import Conditions, conditions_of, cut_off
from game.play.experiments.probes import PROBED, Probe, probe_of
from game.play.jobs import Cancelled
from game.play.processes import WORKERS
from game.play.student.own_class import OwnClass
from game.play.training.run import UNLIMITED, Run
from game.worlds.catalogue import WORLDS, world_of
from game.worlds.episodes import DISCOUNTED, ENDED_AT, LENGTH, RETURN
from game.worlds.level import Level
from game.worlds.world import World

MEASURES = {"return": RETURN, "discounted": DISCOUNTED, "length": LENGTH}
_STEP_POINTS = 100
_MOST_POINTS = 2_000_000  # over all curves; beyond this, episodes share a point
_MOST_PROBES = 1000  # of a run, which has to stop for each
_SLICE = 20_000  # steps between looks at whether to stop
_SHARED_OUTCOMES = 2_000_000  # of all the worlds that are kept from one seed to the next
_WAITING_EPISODES = 2000  # in the log, since taking a few costs as much as taking many
_MOST_ASSESSED = 10  # seeds of a contender, or fewer...
_ASSESSED_ROWS = 200_000  # ...so that their tables have about this many rows in all


@dataclass(frozen=True)
class Contender:
    label: str
    level: Level  # with its method's name and settings
    own: Method | None = None  # a student's agent, to run instead
    varied: tuple[tuple[str, str], ...] = ()  # each setting and its value, as the label gives them

    @property
    def stays_here(self) -> bool:
        """A notebook's class runs in the caller's thread, where its variables, prints and Ctrl+C are."""
        return self.own is not None and isinstance(self.own.build, OwnClass)


@dataclass(frozen=True)
class Experiment:
    contenders: Sequence[Contender]
    seeds: range
    length: int  # of each run...
    in_steps: bool = False  # ...in steps, or else in episodes begun by the level's own start rule
    measure: str = "return"  # those in `MEASURES` are all kept, whichever this is
    pair: tuple[str, str] | None = None  # the state and the action whose share is measured

    @property
    def unit(self) -> str:
        return "step" if self.in_steps else "episode"

    @cached_property
    def ends(self) -> Ints:
        """The last episode or step that each point of a curve covers."""
        room = max(_STEP_POINTS, _MOST_POINTS // (len(self.contenders) * len(self.seeds)))
        room = min(room, _MOST_PROBES) if self.measure in PROBED else room
        points = min(self.length, _STEP_POINTS if self.in_steps else room)
        return np.arange(1, points + 1) * self.length // points

    @cached_property
    def conditions(self) -> list[Conditions]:
        """For each contender. This builds a run of each, so one that cannot run is refused at once."""
        runs = (Run(each.level, self.seeds[0], each.own) for each in self.contenders)
        return [conditions_of(run, self.in_steps) for run in runs]

    @cached_property
    def probes(self) -> list[Probe | None]:
        if self.measure not in PROBED:
            return [None] * len(self.contenders)
        runs = (Run(each.level, self.seeds[0], each.own) for each in self.contenders)
        return [probe_of(self.measure, self.pair, run) for run in runs]

    def first(self, count: int) -> "Experiment":
        """With only that many of its seeds, and the same points."""
        fewer = replace(self, seeds=self.seeds[:count])
        vars(fewer).update(ends=self.ends, conditions=self.conditions)
        return fewer


class _Outcome(NamedTuple):
    totals: Floats  # (points, 1 + measures): the count of episodes, and the sum of each measure
    probed: Floats | None  # (points, 2): a sum, and what to divide it by
    episodes: int  # with those from random starts
    cut: int
    assessment: Assessment | None


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    counts: Floats  # (contenders, seeds, points): the episodes that ended in each point
    sums: Floats  # (contenders, seeds, points, measures)
    episodes: Ints  # (contenders, seeds): all that trained the agent...
    cut: Ints  # ...and those of them that ran out of time
    assessments: list[list[Assessment]]  # for each contender, of its first few seeds
    probed: Floats | None  # (contenders, seeds, points, 2)
    interruption: str | None  # in words, if Ctrl+C left the experiment fewer seeds than were asked for

    def departures(self, contender: int) -> list[str]:
        """What keeps its curve from meaning what a book's does."""
        episodes, cut = int(self.episodes[contender].sum()), self.cut[contender]
        conditions = self.experiment.conditions[contender]
        return conditions.departures(episodes, int(cut.sum()), int(np.count_nonzero(cut)))

    def means(self, measure: str, ends: Sequence[int]) -> Floats:
        """For each contender and seed, the mean episode between points `ends`; NaN where there is none."""
        kept, starts = slice(ends[-1]), list(ends[:-1])
        if measure in PROBED and self.probed is not None:
            sums, counts = self.probed[..., 0], self.probed[..., 1]
        else:
            sums, counts = self.sums[..., list(MEASURES).index(measure)], self.counts
        total, count = (np.add.reduceat(each[:, :, kept], starts, axis=2) for each in (sums, counts))
        with np.errstate(invalid="ignore"):
            return total / count


def conduct(
    experiment: Experiment, jobs: int = 1, report: Callable[[float], object] | None = None
) -> Results:
    """Run every contender on every seed. `report` is told, a few times a second, the share of runs done.

    After Ctrl+C, the results are those of the first seeds that every contender has finished, if any are.
    """
    size, points = (len(experiment.contenders), len(experiment.seeds)), len(experiment.ends)
    totals = np.zeros((*size, points, 1 + len(MEASURES)))
    probed = np.zeros((*size, points, 2)) if experiment.measure in PROBED else None
    (episodes, cut), done = np.zeros((2, *size), np.int64), np.zeros(size, np.bool_)
    assessed: list[dict[int, Assessment]] = [{} for _ in experiment.contenders]

    def keep(contender: int, seed: int, outcome: _Outcome) -> None:
        place = contender, seed
        totals[place], readings, episodes[place], cut[place], assessment = outcome
        if probed is not None:
            probed[place] = readings
        if assessment:
            assessed[contender][seed] = assessment
        done[place] = True

    try:
        _run_all(experiment, min(jobs, done.size), keep, lambda: report and report(float(done.mean())))
    except KeyboardInterrupt:
        if not done[:, 0].all():
            raise
    count = int(done.all(axis=0).cumprod().sum())
    totals, episodes, cut = totals[:, :count], episodes[:, :count], cut[:, :count]
    return Results(
        experiment.first(count),
        totals[..., 0],
        totals[..., 1:],
        episodes,
        cut,
        [[each[seed] for seed in sorted(each) if seed < count] for each in assessed],
        None if probed is None else probed[:, :count],
        f"Interrupted after {count:,} of {size[1]:,} seeds." if count < size[1] else None,
    )


def _run_all(
    experiment: Experiment,
    jobs: int,
    keep: Callable[[int, int, _Outcome], None],
    report: Callable[[], object],
) -> None:
    contenders = [
        replace(each, level=conditions.applied_to(each.level))
        for each, conditions in zip(experiment.contenders, experiment.conditions, strict=True)
    ]
    _worlds = _small_worlds(contenders)  # held, so that their runs find them built
    # Seed by seed, so that progress is even, and every contender's code is tried early.
    waiting = product(range(len(experiment.seeds)), range(len(contenders)))
    running: dict[Future[_Outcome], tuple[int, int]] = {}
    common = experiment.seeds, experiment.ends, experiment.in_steps
    with _workers(experiment, jobs) as (pool, stop):
        for seed, index in waiting:
            who = contenders[index], experiment.conditions[index], experiment.probes[index]
            work = partial(_curve, *who, seed, *common, stop)
            running[_done_here(work) if who[0].stays_here else pool.submit(work)] = index, seed
            last = (seed, index) == (len(experiment.seeds) - 1, len(contenders) - 1)
            while len(running) > (0 if last or who[0].stays_here else 4 * jobs):
                # Windows delivers Ctrl+C only between waits.
                wait(running, 0.1, FIRST_COMPLETED)
                for future in list(filter(Future.done, running)):
                    keep(*running.pop(future), future.result())
                report()


def _small_worlds(contenders: list[Contender]) -> list[World]:
    """Building one can take longer than a short run in it."""
    problem = world_of(contenders[0].level).problem
    small = not problem or len(problem.mdp.reward) * len(contenders) <= _SHARED_OUTCOMES
    return [world_of(each.level) for each in contenders if small]


def _done_here(work: Callable[[], _Outcome]) -> Future[_Outcome]:
    future = Future[_Outcome]()
    future.set_result(work())
    return future


def _curve(
    contender: Contender,
    conditions: Conditions,
    probe: Probe | None,
    index: int,
    seeds: range,
    ends: Ints,
    in_steps: bool,
    stop: threading.Event | None,
) -> _Outcome:
    sums, taken = np.zeros((len(ends), 1 + len(MEASURES))), 0

    def add(episodes: Floats) -> None:
        nonlocal taken
        when = episodes[:, ENDED_AT] if in_steps else taken + 1 + np.arange(len(episodes))
        points, taken = np.searchsorted(ends, when), taken + len(episodes)
        span = sums[points[0] : points[-1] + 1]
        for column, weights in enumerate([None, *(episodes[:, each] for each in MEASURES.values())]):
            span[:, column] += np.bincount(points - points[0], weights)

    def heed_stop() -> None:
        if stop and stop.is_set():
            raise Cancelled

    run = Run(contender.level, seeds[index], contender.own)
    run.on_episodes, since, estimates, totals = add, counts_of(run), run.estimates(), run.episode_log.totals
    conditions.set_limit(run)
    readings, steps, logged = [], 0, 0
    for end in (ends if probe else ends[-1:]).tolist():
        while (left := end - (steps if in_steps else taken + logged)) > 0:
            heed_stop()
            if conditions.wait and steps >= conditions.wait:
                conditions.set_limit(run)
            if in_steps:
                run.drive_to(steps + min(left, _SLICE), UNLIMITED)
            else:
                run.drive_to(steps + _SLICE, run.episodes + left)
            steps, logged = int(totals.steps), int(totals.logged)
            if logged >= _WAITING_EPISODES:
                run.take_episodes()
                logged = 0
        if probe:
            readings.append(probe.read(estimates))
    run.take_episodes()
    probed = probe.by_point(np.array(readings, np.float64)) if probe else None
    wanted = index < min(_MOST_ASSESSED, max(1, _ASSESSED_ROWS // run.world.shape.rows))
    assessment = assess(run, since, heed_stop) if wanted else None
    return _Outcome(sums, probed, run.episodes, cut_off(run), assessment)


@contextmanager
def _workers(experiment: Experiment, jobs: int) -> Iterator[tuple[Executor, threading.Event | None]]:
    """Threads where kernels do all the work without the GIL, and processes where Python has a share."""
    if all(
        c.stays_here or (c.own is None and (jobs == 1 or WORLDS[c.level.world].trains_without_python))
        for c in experiment.contenders
    ):
        threads, stop = ThreadPoolExecutor(jobs), threading.Event()
        try:
            yield threads, stop
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
        return
    others = set(multiprocessing.active_children())
    processes = ProcessPoolExecutor(min(jobs, 61), WORKERS, _start_worker)  # Windows allows no more
    try:
        yield processes, None
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # a student's code may be in an endless loop
        if isinstance(error, BrokenProcessPool):
            raise InputError("a worker was ended, by an agent's code or for lack of memory") from None
        raise
    finally:
        processes.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl+C is for the parent to answer. If that is killed, a worker would otherwise wait for ever."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
