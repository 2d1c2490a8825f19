"""The table of a maze's moves, which an edit brings up to date without working it all out again."""

import weakref
from collections import deque
from typing import Any

import numpy as np

from agents.support.arrays import Array
from game.worlds.finite.maze.grid import KIND, Grid
from game.worlds.finite.maze.rules import OFFSETS, affected_states, outcomes_of, prices_of

_COLUMNS: tuple[Any, ...] = np.float64, np.int32, KIND, np.bool_  # widest first, to stay aligned
_ENDS = np.cumsum([np.dtype(column).itemsize for column in _COLUMNS]) * len(OFFSETS)  # in bytes for each cell
_SPARES = 2
_BAND = 16_384  # cells worked out at once, whose arrays then stay in the processor's cache

Spares = deque[tuple[Array, Grid]]  # memory that nobody reads any more, and the grid whose table it holds


class MoveTable:
    """It never changes while anybody holds one of its arrays, as a thread that is solving may.

    After that a later edit takes over its memory, since copying the largest table takes half a frame.
    """

    def __init__(self, grid: Grid, earlier: "MoveTable | None" = None) -> None:
        self.grid, cells = grid, len(grid.kind)
        self._spares: Spares = earlier._spares if earlier else deque(maxlen=_SPARES)
        memory, holds = earlier._writable() if earlier else (np.empty(cells * _ENDS[-1], np.uint8), None)
        # Every array that is made from this one keeps it alive, which a plain view would not ensure.
        self._bytes = np.frombuffer(memory.data, np.uint8)
        self.reward, self.next_state, self._payer, self.ended = (
            part.view(column).reshape(cells, -1)
            for part, column in zip(np.split(self._bytes, cells * _ENDS[:-1]), _COLUMNS, strict=True)
        )
        self._update(holds)
        weakref.finalize(self._bytes, self._spares.append, (memory, grid))

    def add_spare(self) -> None:
        """A drag takes turns with two of them while a solver still holds this table."""
        if len(self._spares) < _SPARES:
            self._spares.append((self._bytes.copy(), self.grid))

    def _writable(self) -> tuple[Array, Grid]:
        try:
            return self._spares.pop()
        except IndexError:
            return self._bytes.copy(), self.grid

    def _update(self, before: Grid | None) -> None:
        grid, prices = self.grid, prices_of(self.grid)
        stale = affected_states(grid, before) if before else np.arange(len(grid.kind), dtype=np.int32)
        for first in range(0, len(stale), _BAND):
            states = stale[first : first + _BAND]
            rows = states if before else slice(first, first + _BAND)
            self.next_state[rows], self._payer[rows], self.ended[rows] = outcomes_of(grid, states)
            self.reward[rows] = prices.take(self._payer[rows])
        if before and repriced(grid, before):
            for first in range(0, len(grid.kind), _BAND):
                band = slice(first, first + _BAND)
                prices.take(self._payer[band], out=self.reward[band], mode="wrap")  # which checks no bounds


def repriced(grid: Grid, earlier: Grid) -> bool:
    """Whether a payer that both have pays differently."""
    ours, theirs = prices_of(grid), prices_of(earlier)
    return ours[: len(theirs)].tobytes() != theirs[: len(ours)].tobytes()
