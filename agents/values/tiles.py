"""Q for a continuous world: the mean over the tiles that cover a state (Sutton & Barto, 2nd ed., 9.5.4).

It is read and written like a table, so each rule is written once for all worlds.
"""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline
from agents.values.leaders import NoLeaders
from agents.values.step_log import StepLog

_ROUNDING = 1e-8  # what is left of a change below this is not worth sharing out


class Bounds:
    """No state is worth less, or more."""

    lowest: float
    highest: float


class Tiles(NamedTuple):
    weights: Floats  # (tiles, actions)
    visits: Ints  # (tiles, actions), since α was last raised
    actions: Ints  # 0, 1, ...; an array, so that worlds share compiled code whatever their number of actions
    log: StepLog
    bounds: Bounds
    leaders: NoLeaders = NoLeaders()

    @inline
    def __getitem__(self, pair: tuple[Ints, int]) -> float:  # type: ignore[override]
        return self.mean_of(pair[0], pair[1])

    @inline
    def mean_of(self, tiles: Ints, action: int) -> float:
        total = 0.0
        for index in range(len(tiles)):
            total += self.weights[tiles[index], action]
        return total / len(tiles)

    @inline
    def __setitem__(self, pair: tuple[Ints, int], value: float) -> None:
        """The change is shared out so that no tile passes the bounds while another has room.

        Equal shares would also lift neighbours that are worth the most already, and the max would then
        bootstrap on that excess until Q was far beyond any return.
        """
        (tiles, action), before = pair, self.mean_of(pair[0], pair[1])
        owed, with_room = (value - before) * len(tiles), len(tiles)
        while with_room and abs(owed) > _ROUNDING:
            share, with_room = owed / with_room, 0
            for index in range(len(tiles)):
                taken = _part_that_fits(self, tiles[index], action, share)
                self.weights[tiles[index], action] += taken
                owed -= taken
                with_room += taken == share
        rest = owed / len(tiles) if abs(owed) > _ROUNDING else 0.0
        for index in range(len(tiles)):
            self.weights[tiles[index], action] += rest
            self.log.note_row(tiles[index])
        self.log.note_entry(tiles[0], action, before, value)

    @inline
    def feasible_count(self, state: Ints) -> int:
        return len(self.actions)

    @inline
    def action_at(self, state: Ints, place: int) -> int:
        return place

    @inline
    def add_to_row(self, row: int, action: int, change: float) -> None:
        self.weights[row, action] += _part_that_fits(self, row, action, change)
        self.log.note_row(row)

    @inline
    def rows_of(self, state: Ints) -> Ints:
        return state

    @inline
    def state_of(self, rows: Ints) -> Ints:
        return rows

    @inline
    def states_recur(self) -> bool:
        return False

    @inline
    def possible(self, value: float) -> float:
        """Tiles that were filled from elsewhere may hold values that no return can reach."""
        return min(max(value, self.bounds.lowest), self.bounds.highest)

    def stretch(self, before: tuple[float, float]) -> None:
        """From the values that were possible under another γ to those that are now.

        The greedy policy stays as it is, and going back to that γ undoes it.
        """
        (was_lowest, was_highest), lowest, highest = before, self.bounds.lowest, self.bounds.highest
        if np.isinf(was_highest):
            was_highest = max(self.weights.max(), highest)
        if np.isfinite(highest) and before != (lowest, highest):
            factor = (highest - lowest) / (was_highest - was_lowest)
            self.weights[:] = lowest + factor * (self.weights - was_lowest)


@inline
def _part_that_fits(tiles: Tiles, row: int, action: int, change: float) -> float:
    """As much of `change` as one tile can take without leaving the bounds, or straying further."""
    value, bounds = tiles.weights[row, action], tiles.bounds
    return min(max(change, min(bounds.lowest - value, 0.0)), max(bounds.highest - value, 0.0))
