"""Remembers each state's best action, so that choosing among hundreds costs no more than among two."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline, prefetch, unsigned

UNKNOWN = -1


class Leaders(NamedTuple):
    """A row is searched only when its leader's value falls below the bound on the others."""

    weights: Floats  # the table's
    leader: Ints  # (states,)
    rival: Floats  # (states,): no other action's value is higher

    @inline
    def any_best(self, state: int) -> int:
        prefetch(self.weights, state * self.weights.shape[1])
        prefetch(self.weights, (state + 1) * self.weights.shape[1] - 1)
        if not self.weights[state, self.leader[state]] >= self.rival[state]:
            _search(self, state)
        return self.leader[state]

    @inline
    def sole_best(self, state: int) -> int:
        """Unknown, if another may tie with it."""
        leader = self.any_best(state)
        return leader if self.weights[state, leader] > self.rival[state] else UNKNOWN

    @inline
    def note_value(self, state: int, action: int, value: float) -> None:
        if action != self.leader[state]:
            self.rival[state] = max(self.rival[state], value)

    def forget(self) -> None:
        """After anything but a rule may have changed the table."""
        self.rival[:] = np.inf


class NoLeaders(NamedTuple):
    """For tiles, and for the few actions of a maze, which are quicker to search."""

    filler: bool = False  # numba cannot pass an empty tuple

    @inline
    def any_best(self, state: int) -> int:
        return UNKNOWN

    @inline
    def sole_best(self, state: int) -> int:
        return UNKNOWN

    @inline
    def note_value(self, state: int, action: int, value: float) -> None:
        pass


@inline
def _search(leaders: Leaders, state: int) -> None:
    leader, best, second = 0, -np.inf, -np.inf
    for action in range(leaders.weights.shape[1]):
        value = leaders.weights[state, unsigned(action)]
        leader = action if value > best else leader
        second, best = max(second, min(best, value)), max(best, value)
    leaders.leader[state], leaders.rival[state] = leader, second


def leaders_of(weights: Floats) -> Leaders:
    return Leaders(weights, np.zeros(len(weights), np.uint32), np.full(len(weights), np.inf))
