"""How well a finished run has learned, as far as that can be worked out."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from agents.exact.graph import Heartbeat
from agents.support.errors import InputError
from agents.support.random_streams import Purpose, generator
from game.play.coach.advice import Advice
from game.play.coach.coach import advice_on
from game.play.coach.symptoms import Counts
from game.play.evaluation.measures import greedy_return
from game.play.evaluation.prediction import errors, exact_values, rms
from game.play.training.run import Run

T = TypeVar("T")
SAMPLED_EPISODES = 100
_PATIENCE = 2500  # slices of the solver's work; a million open cells need half as many
_HORIZON = 2000  # steps of a sampled episode
_NEGLIGIBLE = 1e-4  # a discount


class Assessment(NamedTuple):
    greedy: float | None  # the greedy policy's return...
    estimate: float | None  # ...or else the mean of sampled episodes
    optimal: float | None  # or the exact value of a given policy
    advice: Advice | None
    obstacle: str | None  # why something is missing
    error: float | None = None  # RMS, of the values learned for a given policy


def assess(run: Run, since: Counts, report: Heartbeat | None = None) -> Assessment:
    """A level can be trained on and yet be beyond the solver, which must not cost what can be known."""
    obstacles: list[str] = []

    def attempt(work: Callable[[], T]) -> T | None:
        try:
            return work()
        except InputError as error:
            obstacles.append(str(error))
        except MemoryError:
            obstacles.append("there is not enough free memory to solve the level")
        return None

    best = attempt(lambda: exact_values(run.world, run.gamma, report))
    if run.method.predicts and (problem := run.world.problem):
        if not best:
            return Assessment(None, None, None, None, obstacles[0])
        error = rms(errors(problem, run.estimates(), best))
        return Assessment(None, None, best.start_value, advice_on(run, best, error, since), None, error)
    greedy = attempt(lambda: _greedy_return(run, report))
    advice = None if greedy is None or obstacles else attempt(lambda: advice_on(run, best, greedy, since))
    estimate = _sampled_return(run) if greedy is None else None
    return Assessment(
        greedy, estimate, best.start_value if best else None, advice, next(iter(obstacles), None)
    )


def greedy_if_known(run: Run) -> float | None:
    """An assessment's `greedy` alone, for a third of the work."""
    with suppress(InputError, MemoryError):
        return None if run.method.predicts else _greedy_return(run, None)
    return None


def _greedy_return(run: Run, report: Heartbeat | None) -> float:
    return greedy_return(run.world, run.estimates(), run.gamma, run.seed, report=_rationed(report))


def _rationed(report: Heartbeat | None) -> Callable[[], None]:
    """Teleports among untried cells can keep the solver busy for many minutes before it gives up."""
    slices = count()

    def rationed() -> None:
        if report:
            report()
        if next(slices) > _PATIENCE:
            raise InputError("the level is too large and tangled to solve in good time")

    return rationed


def _sampled_return(run: Run) -> float | None:
    """Discounted. None if an episode's end lies beyond the horizon and still counts."""
    world, greedy, rng = run.world, run.estimates().greedy(), generator(run.seed, Purpose.EVALUATION)
    total = 0.0
    for seed in rng.integers(2**31, size=SAMPLED_EPISODES).tolist():
        env, discount = world.env(seed), 1.0
        for _ in range(_HORIZON):
            best = np.flatnonzero(greedy[world.encode(np.array([env.observation]))[0, 0]])
            move = env.step(int(best[rng.integers(len(best))]))
            total += discount * move.reward
            discount *= run.gamma
            if move.terminated or discount < _NEGLIGIBLE:
                break
        else:
            return None
    return total / SAMPLED_EPISODES
