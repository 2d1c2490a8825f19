"""Tells skill from luck in a finished round."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from agents.support.arrays import Floats
from game.worlds.env import Move, Observation
from game.worlds.problem import Problem

_ROUNDING, _SOLVER_ERROR = 1e-12, 1e-8  # relative


@dataclass(frozen=True)
class Review:
    """discounted = expected − cost + luck."""

    discounted: float  # the return, with the best possible for whatever time cut off
    expected: float  # of the best play, from this start
    mistakes: tuple[tuple[Observation, int, float], ...]  # (cell, action, cost)

    @property
    def cost(self) -> float:
        return sum(cost for _, _, cost in self.mistakes)

    @property
    def luck(self) -> float | None:
        """None where values are infinite, and so cannot be subtracted."""
        luck = self.discounted - self.expected + self.cost
        size = abs(self.discounted) + abs(self.expected) + self.cost
        return denoised(luck, size, _SOLVER_ERROR) if math.isfinite(luck) else None


def denoised(total: float, size: float, error: float = _ROUNDING) -> float:
    """0 for a total that is only the rounding error of terms whose sizes add up to `size`."""
    return 0.0 if abs(total) <= error * size else total


def discounted_return(moves: Sequence[Move], gamma: float) -> tuple[float, float]:
    """With the sum of its terms' sizes."""
    terms = [gamma**index * move.reward for index, move in enumerate(moves)]
    size = math.fsum(map(abs, terms))
    return denoised(math.fsum(terms), size), size


def review(problem: Problem, exact: Floats, gamma: float, moves: Sequence[Move]) -> Review:
    """A mistake costs what its Q* falls short of the best, discounted to the start of its episode."""

    def row(cell: Observation) -> list[float]:
        return exact[problem.state_of(cell)].tolist()

    mistakes, discounted, expected, first = [], 0.0, 0.0, 0
    for index, move in enumerate(moves):
        values = row(move.state)
        expected += max(values) if index == first else 0.0
        if values[move.action] != max(values):
            cost = gamma ** (index - first) * (max(values) - values[move.action])
            mistakes.append((move.state, move.action, cost))
        if move.terminated or move.truncated or index == len(moves) - 1:
            rest = 0.0 if move.terminated else gamma ** (index + 1 - first) * max(row(move.next_state))
            discounted += discounted_return(moves[first : index + 1], gamma)[0] + rest
            first = index + 1
    return Review(discounted, expected, tuple(mistakes))
