"""Measures that are read from the agent, where the others are read from its episodes."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.play.evaluation.measures import Optimum
from game.play.evaluation.prediction import errors, exact_values, rms
from game.play.training.run import Run
from game.worlds.policies import Names

PROBED = ("error", "share")


class Probe(Protocol):
    def read(self, run: Run) -> tuple[float, float]: ...
    def by_point(self, readings: Floats) -> Floats:
        """From a reading at the end of each point of a curve, a sum and what to divide it by."""


@dataclass(frozen=True)
class _Error:
    """The RMS error of its values."""

    exact: Optimum

    def read(self, run: Run) -> tuple[float, float]:
        assert run.world.problem
        return rms(errors(run.world.problem, run.estimates(), self.exact)), 1.0

    def by_point(self, readings: Floats) -> Floats:
        return readings


@dataclass(frozen=True)
class _Share:
    """Of its moves from one state, those by one action."""

    state: int
    action: int

    def read(self, run: Run) -> tuple[float, float]:
        tries = run.estimates().tries(self.state).tolist()
        return tries[self.action], sum(tries)

    def by_point(self, readings: Floats) -> Floats:
        return np.diff(readings, axis=0, prepend=0)


def probe_of(measure: str, pair: tuple[str, str] | None, run: Run) -> Probe | None:
    """`pair` names the state and the action of a share. `run` is fresh."""
    if measure not in PROBED:
        return None
    if not (problem := run.world.problem):
        raise InputError(f"--measure {measure} needs a finite world, and {run.level.world} is continuous")
    if pair:
        return _Share(*Names(problem).pair(*pair))
    exact = exact_values(run.world, run.gamma)
    assert exact
    if not np.isfinite(errors(problem, run.estimates(), exact)).all():
        raise InputError("some exact values are infinite, so the error is too; give a --gamma below 1")
    return _Error(exact)
