"""Measures that are read from the agent, where the others are read from its episodes."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from agents.support.arrays import Floats, Ints, row_max
from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.play.evaluation.prediction import exact_values, rms
from game.play.training.run import Run
from game.worlds.policies import Names

PROBED = ("error", "share")


class Probe(Protocol):
    def read(self, estimates: Estimates) -> tuple[float, float]: ...
    def by_point(self, readings: Floats) -> Floats:
        """From a reading at the end of each point of a curve, a sum and what to divide it by."""


@dataclass(frozen=True)
class _Error:
    """The RMS error of its values."""

    states: Ints
    exact: Floats  # for each of those

    def read(self, estimates: Estimates) -> tuple[float, float]:
        return rms(estimates.values(self.states) - self.exact), 1.0

    def by_point(self, readings: Floats) -> Floats:
        return readings


@dataclass(frozen=True)
class _Share:
    """Of its moves from one state, those by one action."""

    state: int
    action: int

    def read(self, estimates: Estimates) -> tuple[float, float]:
        tries = estimates.tries(self.state).tolist()
        return tries[self.action], sum(tries)

    def by_point(self, readings: Floats) -> Floats:
        return np.diff(readings, axis=0, prepend=0)


def probe_of(measure: str, pair: tuple[str, str] | None, run: Run) -> Probe:
    """`pair` names the state and the action of a share."""
    if not (problem := run.world.problem):
        raise InputError(f"--measure {measure} needs a finite world, and {run.level.world} is continuous")
    if pair:
        return _Share(*Names(problem).pair(*pair))
    exact = exact_values(run.world, run.gamma)
    assert exact
    states = problem.practice_starts
    if not np.isfinite(values := row_max(exact.q[states])).all():
        raise InputError("some exact values are infinite, so the error is too; give a --gamma below 1")
    return _Error(states, values)
