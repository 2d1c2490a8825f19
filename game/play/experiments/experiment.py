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
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from agents.agent import Method
from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.play.coach.assessment import Assessment, assess
from game.play.coach.symptoms import counts_of
from game.play.experiments.conditions import Conditions, conditions_of, cut_off
from game.play.jobs import Cancelled
from game.play.training.run import UNLIMITED, Run
from game.worlds.catalogue import WORLDS
from game.worlds.episodes import DISCOUNTED, ENDED_AT, LENGTH, RETURN
from game.worlds.level import Level

MEASURES = {"return": RETURN, "discounted": DISCOUNTED, "length": LENGTH}
_STEP_POINTS = 100
_MOST_POINTS = 2_000_000  # over all curves; beyond this, episodes share a point
_SLICE = 20_000  # steps between looks at whether to stop
_MOST_ASSESSED = 10  # seeds of a contender, or fewer...
_ASSESSED_ROWS = 200_000  # ...so that their tables have about this many rows in all


@dataclass(frozen=True)
class Contender:
    label: str
    level: Level  # with its method's name and settings
    own: Method | None = None  # a student's agent, to run instead


@dataclass(frozen=True)
class Experiment:
    contenders: Sequence[Contender]
    seeds: range
    length: int  # of each run...
    in_steps: bool = False  # ...in steps, or else in episodes begun by the level's own start rule

    @property
    def unit(self) -> str:
        return "step" if self.in_steps else "episode"

    @property
    def ends(self) -> Ints:
        """The last episode or step that each point of a curve covers."""
        room = max(_STEP_POINTS, _MOST_POINTS // (len(self.contenders) * len(self.seeds)))
        points = min(self.length, _STEP_POINTS if self.in_steps else room)
        return np.arange(1, points + 1) * self.length // points

    @cached_property
    def conditions(self) -> list[Conditions]:
        """For each contender. This builds a run of each, so one that cannot run is refused at once."""
        runs = (Run(each.level, self.seeds[0], each.own) for each in self.contenders)
        return [conditions_of(run, self.in_steps) for run in runs]


class _Outcome(NamedTuple):
    totals: Floats  # (points, 1 + measures): the count of episodes, and the sum of each measure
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

    def departures(self, contender: int) -> list[str]:
        """What keeps its curve from meaning what a book's does."""
        episodes, cut = int(self.episodes[contender].sum()), self.cut[contender]
        conditions = self.experiment.conditions[contender]
        return conditions.departures(episodes, int(cut.sum()), int(np.count_nonzero(cut)))

    def means(self, measure: str, ends: Sequence[int]) -> Floats:
        """For each contender and seed, the mean episode between points `ends`; NaN where there is none."""
        kept, starts = slice(ends[-1]), list(ends[:-1])
        sums = np.add.reduceat(self.sums[:, :, kept, list(MEASURES).index(measure)], starts, axis=2)
        with np.errstate(invalid="ignore"):
            return sums / np.add.reduceat(self.counts[:, :, kept], starts, axis=2)


def conduct(
    experiment: Experiment, jobs: int = 1, report: Callable[[float], object] | None = None
) -> Results:
    """Run every contender on every seed. `report` is told, a few times a second, the share of runs done."""
    conditions, ends = experiment.conditions, experiment.ends
    size = len(experiment.contenders), len(experiment.seeds)
    totals = np.zeros((*size, len(ends), 1 + len(MEASURES)))
    episodes, cut = np.zeros((2, *size), np.int64)
    assessed: list[dict[int, Assessment]] = [{} for _ in conditions]
    # Seed by seed, so that progress is even, and every contender's code is tried early.
    waiting = ((contender, seed) for seed, contender in product(range(size[1]), range(size[0])))
    running: dict[Future[_Outcome], tuple[int, int]] = {}
    jobs, done = min(jobs, size[0] * size[1]), 0
    with _workers(experiment, jobs) as (pool, stop):
        while done < size[0] * size[1]:
            for contender, seed in islice(waiting, 4 * jobs - len(running)):
                who = experiment.contenders[contender], conditions[contender], experiment.seeds, seed
                running[pool.submit(_curve, *who, ends, experiment.in_steps, stop)] = contender, seed
            # Windows delivers Ctrl+C only between waits.
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                place = contender, seed = running.pop(future)
                totals[place], episodes[place], cut[place], assessment = future.result()
                if assessment:
                    assessed[contender][seed] = assessment
                done += 1
            if report:
                report(done / (size[0] * size[1]))
    assessments = [[each[seed] for seed in sorted(each)] for each in assessed]
    return Results(experiment, totals[..., 0], totals[..., 1:], episodes, cut, assessments)


def _curve(
    contender: Contender,
    conditions: Conditions,
    seeds: range,
    index: int,
    ends: Ints,
    in_steps: bool,
    stop: threading.Event | None,
) -> _Outcome:
    totals, counted, length = np.zeros((len(ends), 1 + len(MEASURES))), 0, int(ends[-1])

    def add(episodes: Floats) -> None:
        nonlocal counted
        when = episodes[:, ENDED_AT] if in_steps else counted + 1 + np.arange(len(episodes))
        columns = np.column_stack([np.ones(len(episodes)), episodes[:, list(MEASURES.values())]])
        np.add.at(totals, np.searchsorted(ends, when), columns)
        counted += len(episodes)

    def heed_stop() -> None:
        if stop and stop.is_set():
            raise Cancelled

    run = Run(conditions.applied_to(contender.level), seeds[index], contender.own)
    run.on_episodes, since = add, counts_of(run)
    while (left := length - (run.steps if in_steps else counted)) > 0:
        heed_stop()
        conditions.set_limit(run)
        run.advance(min(left, _SLICE) if in_steps else _SLICE, UNLIMITED if in_steps else left)
    wanted = index < min(_MOST_ASSESSED, max(1, _ASSESSED_ROWS // run.world.shape.rows))
    return _Outcome(totals, run.episodes, cut_off(run), assess(run, since, heed_stop) if wanted else None)


@contextmanager
def _workers(experiment: Experiment, jobs: int) -> Iterator[tuple[Executor, threading.Event | None]]:
    """Threads where kernels do all the work without the GIL, and processes where Python has a share."""
    if all(
        c.own is None and (jobs == 1 or WORLDS[c.level.world].trains_without_python)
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
    context = multiprocessing.get_context("spawn")
    processes = ProcessPoolExecutor(min(jobs, 61), context, _start_worker)  # Windows allows no more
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
