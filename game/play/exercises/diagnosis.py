"""Names a solution's mistakes: the fewest changes to the right rule that would do just what it did."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple, Protocol

import numpy as np

from agents.support.arrays import Floats
from game.play.coach.advice import figure
from game.play.student.guard import AgentError

_MOST_MISTAKES = 3  # that are looked for together
_TOLERANCE = 1e-5  # which lets single precision pass
_UNLIKELY = 25  # a right solution's counts stray this far less than once in e²⁵ times
USUAL = {"alpha": (0.01, 0.1, 0.2, 0.5), "gamma": (0.5, 0.8, 0.9, 0.95, 0.99)}


class Trial(Protocol):
    """One probe, and what the solution made of it."""

    def fits(self, rule: Any) -> bool:
        """Whether this rule could have done the same."""

    def shown(self, right: Any) -> str:
        """The case in words, what should have happened, and what did."""


class Mistake:
    """`changes` are the fields in which its rule differs from the right one."""

    def __init__(self, says: str, **changes: Any) -> None:
        self.says, self.changes = says, changes


class GraveMistake(Mistake):
    """One that leaves nothing to give marks for."""


class Finding(NamedTuple):
    """On one part of an exercise."""

    score: float  # 1 if it is right, ½ for one slip, and otherwise 0
    faults: tuple[tuple[str, str], ...] = ()  # each one's name, and the case that shows it


RIGHT = Finding(1.0)


class Crash(Exception):
    """The solution failed to answer a probe at all."""

    def __init__(self, error: AgentError, case: str) -> None:
        self.error, self.case = error, case


@contextmanager
def during(case: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except AgentError as error:
        raise Crash(error, case()) from error


def diagnose(trials: Sequence[Trial], right: Any, mistakes: Sequence[Mistake], otherwise: str) -> Finding:
    """`trials` come smallest first, and `mistakes` likeliest first. Rules are frozen dataclasses."""
    wrong = [trial for trial in trials if not trial.fits(right)]
    if not wrong:
        return RIGHT
    telling = [*wrong, *(trial for trial in trials if not any(trial is each for each in wrong))]
    for count in range(1, _MOST_MISTAKES + 1):
        for made in combinations(mistakes, count):
            if _compatible(made) and _explains(_with(right, made), telling):
                faults = tuple((each.says, _example(each, made, right, wrong).shown(right)) for each in made)
                return Finding(0.5 if count == 1 and not isinstance(made[0], GraveMistake) else 0.0, faults)
    return Finding(0.0, ((otherwise, wrong[0].shown(right)),))


def _explains(rule: Any, trials: Iterable[Trial]) -> bool:
    return all(trial.fits(rule) for trial in trials)


def _compatible(mistakes: Sequence[Mistake]) -> bool:
    fields = [name for mistake in mistakes for name in mistake.changes]
    return len(fields) == len(set(fields))


def _with(rule: Any, mistakes: Iterable[Mistake]) -> Any:
    return replace(rule, **{name: value for each in mistakes for name, value in each.changes.items()})


def _example(mistake: Mistake, made: Sequence[Mistake], right: Any, wrong: Sequence[Trial]) -> Trial:
    """The first trial that shows it: alone if there is one, so that its numbers can be followed."""
    alone, others = _with(right, [mistake]), _with(right, [each for each in made if each is not mistake])
    showing = [trial for trial in wrong if not trial.fits(others)] or wrong
    return next((trial for trial in showing if trial.fits(alone)), showing[0])


def fixed_setting(symbol: str, name: str, measured: float) -> list[Mistake]:
    """That a setting is left out, or is always the value measured in one trial.

    Or a usual value, since another mistake may have spoilt that measurement.
    """
    usual = [value for value in USUAL[name] if not close(value, measured)]
    return [
        Mistake(f"{symbol} is missing, as if it were 1", **{name: 1.0}),
        *(
            Mistake(f"{symbol} is hard-coded as {number(value)}, whatever it is set to", **{name: value})
            for value in [measured] * bool(0 < measured < 1) + usual
        ),
    ]


def close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def all_close(one: Floats, other: Floats, within: float = _TOLERANCE) -> bool:
    return bool((np.abs(one - other) <= within + _TOLERANCE * np.abs(other)).all())


def could_be_chance(count: int, draws: int, chance: float) -> bool:
    """By Chernoff's bound, which holds however few the draws."""
    sides = (count, draws * chance), (draws - count, draws * (1 - chance))
    if any(seen and expected < 1e-9 for seen, expected in sides):
        return False
    return sum(seen * math.log(seen / expected) for seen, expected in sides if seen) < _UNLIKELY


def tenths(rng: np.random.Generator, *shape: int) -> Floats:
    """Numbers that are easy to read: all different, none 0, and now and then all negative."""
    count = math.prod(shape)
    signs = -1 if rng.random() < 0.25 else rng.choice([-1, 1], count)
    return (signs * (1 + rng.permutation(max(count, 90))[:count]) / 10).reshape(shape)


def some_rate(rng: np.random.Generator) -> float:
    """An α or a γ. None passes the fixed cases' 0.9, so no seed asks more sweeps of an evaluation."""
    return int(rng.integers(10, 91)) / 100


def number(value: float) -> str:
    return figure(value, 5)


def numbers(values: Iterable[float]) -> str:
    return f"({', '.join(map(number, values))})"


def listed(facts: Sequence[str]) -> str:
    return f"{', '.join(facts[:-1])} and {facts[-1]}" if len(facts) > 1 else facts[0]
