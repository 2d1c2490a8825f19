"""Which actions a table offers in each state: A(s) in the book."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Ints
from agents.support.jit import inline, unsigned


class EveryAction(NamedTuple):
    """All of a few. Their number is compiled in, which makes a maze quick."""

    actions: tuple[int, ...]

    @inline
    def feasible_count(self, state: int) -> int:
        return len(self.actions)

    @inline
    def action_at(self, state: int, place: int) -> int:
        return place


class Feasible(NamedTuple):
    """Any, of any number, so that a method compiles once for all such worlds."""

    mask: Bools  # (states, actions)
    listed: Ints  # (states, actions): each row begins with the feasible ones, so the others cost no time
    how_many: Ints  # (states,)

    @inline
    def feasible_count(self, state: int) -> int:
        return int(self.how_many[state])

    @inline
    def action_at(self, state: int, place: int) -> int:
        return self.listed[state, unsigned(place)]

    def become(self, mask: Bools) -> None:
        self.mask[:], self.how_many[:] = mask, np.count_nonzero(mask, axis=1)
        self.listed[:] = np.argsort(~mask, axis=1, kind="stable")


def feasible_of(mask: Bools) -> Feasible:
    made = Feasible(np.empty_like(mask), np.empty(mask.shape, np.uint32), np.empty(len(mask), np.uint32))
    made.become(mask)
    return made
