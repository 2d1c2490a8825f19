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
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product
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
from game.worlds.catalogue import WORLDS
from game.worlds.episodes import DISCOUNTED, ENDED_AT, LENGTH, RETURN
from game.worlds.level import Level

MEASURES = {"return": RETURN, "discounted": DISCOUNTED, "length": LENGTH}
_STEP_POINTS = 100
_MOST_POINTS = 2_000_000  # over all curves; beyond this, episodes share a point
_MOST_PROBES = 1000  # of a run, which has to stop for each
_SLICE = 20_000  # steps between looks at whether to stop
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

    @property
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
    probed: Floats | None = None  # (contenders, seeds, points, 2)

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
    """Run every contender on every seed. `report` is told, a few times a second, the share of runs done."""
    conditions, probes, ends = experiment.conditions, experiment.probes, experiment.ends
    size = len(experiment.contenders), len(experiment.seeds)
    totals = np.zeros((*size, len(ends), 1 + len(MEASURES)))
    probed = np.zeros((*size, len(ends), 2)) if experiment.measure in PROBED else None
    episodes, cut = np.zeros((2, *size), np.int64)
    assessed: list[dict[int, Assessment]] = [{} for _ in conditions]
    # Seed by seed, so that progress is even, and every contender's code is tried early.
    waiting = ((contender, seed) for seed, contender in product(range(size[1]), range(size[0])))
    running: dict[Future[_Outcome], tuple[int, int]] = {}
    jobs, done = min(jobs, size[0] * size[1]), 0
    with _workers(experiment, jobs) as (pool, stop):
        while done < size[0] * size[1]:
            for contender, seed in islice(waiting, 4 * jobs - len(running)):
                who = experiment.contenders[contender], conditions[contender], probes[contender]
                work = partial(_curve, *who, experiment.seeds, seed, ends, experiment.in_steps, stop)
                running[_done_here(work) if who[0].stays_here else pool.submit(work)] = contender, seed
            # Windows delivers Ctrl+C only between waits.
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                place = contender, seed = running.pop(future)
                totals[place], readings, episodes[place], cut[place], assessment = future.result()
                if probed is not None:
                    probed[place] = readings
                if assessment:
                    assessed[contender][seed] = assessment
                done += 1
            if report:
                report(done / (size[0] * size[1]))
    assessments = [[each[seed] for seed in sorted(each)] for each in assessed]
    return Results(experiment, totals[..., 0], totals[..., 1:], episodes, cut, assessments, probed)


def _done_here(work: Callable[[], _Outcome]) -> Future[_Outcome]:
    future = Future[_Outcome]()
    future.set_result(work())
    return future


def _curve(
    contender: Contender,
    conditions: Conditions,
    probe: Probe | None,
    seeds: range,
    index: int,
    ends: Ints,
    in_steps: bool,
    stop: threading.Event | None,
) -> _Outcome:
    totals, counted = np.zeros((len(ends), 1 + len(MEASURES))), 0
    logged: list[Floats] = []

    def add(episodes: Floats) -> None:
        nonlocal counted
        logged.append(episodes)
        counted += len(episodes)
        if not probe or len(episodes) > 1:  # single ones, between probes, are quicker summed together
            sum_logged()

    def sum_logged() -> None:
        episodes = np.concatenate(logged)
        when = episodes[:, ENDED_AT] if in_steps else counted + 1 - np.arange(len(episodes), 0, -1)
        columns = np.column_stack([np.ones(len(episodes)), episodes[:, list(MEASURES.values())]])
        np.add.at(totals, np.searchsorted(ends, when), columns)
        logged.clear()

    def heed_stop() -> None:
        if stop and stop.is_set():
            raise Cancelled

    run = Run(conditions.applied_to(contender.level), seeds[index], contender.own)
    run.on_episodes, since = add, counts_of(run)
    readings = []
    for end in (ends if probe else ends[-1:]).tolist():
        while (left := end - (run.steps if in_steps else counted)) > 0:
            heed_stop()
            conditions.set_limit(run)
            run.advance(min(left, _SLICE) if in_steps else _SLICE, UNLIMITED if in_steps else left)
        readings += [probe.read(run)] if probe else []
    if logged:
        sum_logged()
    probed = probe.by_point(np.array(readings, np.float64)) if probe else None
    wanted = index < min(_MOST_ASSESSED, max(1, _ASSESSED_ROWS // run.world.shape.rows))
    assessment = assess(run, since, heed_stop) if wanted else None
    return _Outcome(totals, probed, run.episodes, cut_off(run), assessment)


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
