"""The game's table as a student's agent sees it: `q[state][action]`, in every world."""

import math
import zlib
from typing import Any

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.values.values import Values

PHYSICAL_STATES = 2**20
_NOT_FINITE = "Q must stay a finite number, but this would make it {}"


def _finite(value: Any) -> bool:
    return math.isfinite(value) if isinstance(value, float) else bool(np.isfinite(np.float64(value)).all())


class _Array(np.ndarray[Any, Any]):
    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives ordinary arrays and numbers."""
        return array[()] if return_scalar else array


class CellTable(_Array):
    """A view of a finite world's table that refuses NaN, so that the line at fault is the one reported."""

    shared: Floats | None  # the real table. A copy is the student's own, and may use −∞ to rule moves out

    def __array_finalize__(self, source: Any) -> None:
        self.shared = getattr(source, "shared", None)

    def actions(self, state: int) -> list[int]:
        """Those that are feasible there."""
        return list(range(self.shape[-1]))

    def __setitem__(self, key: Any, value: Any) -> None:
        if not _finite(value) and self.shared is not None and np.may_share_memory(self, self.shared):
            raise ValueError(_NOT_FINITE.format(value))
        super().__setitem__(key, value)


class _RaggedTable(CellTable):
    """Holds −∞ for each action that is not feasible, whatever is assigned to it."""

    def actions(self, state: int) -> list[int]:
        return np.flatnonzero(self.view(np.ndarray)[state] > -np.inf).tolist()

    def __setitem__(self, key: Any, value: Any) -> None:
        plain = self.view(np.ndarray)
        ruled_out = plain[key] == -np.inf
        if ruled_out.any() and self.shared is not None and np.may_share_memory(self, self.shared):
            super().__setitem__(key, np.where(ruled_out, 0.0, value))
            plain[key] = np.where(ruled_out, -np.inf, plain[key])
        else:
            super().__setitem__(key, value)


def cell_table(table: Values, ragged: bool) -> CellTable:
    view = table.weights.view(_RaggedTable if ragged else CellTable)
    view.shared = table.weights
    return view


class Tiles(int):
    """A continuous state as a whole number, which remembers the table rows that stand for it."""

    rows: Ints


def tiles_of(rows: Ints) -> Tiles:
    own = rows.copy()
    state = Tiles(zlib.crc32(own.data) % PHYSICAL_STATES)
    state.rows = own
    return state


class TileTable:
    """Reads the mean over a state's tiles and writes to all of them, so that nearby states learn too."""

    def __init__(self, table: Values) -> None:
        self._table = table
        self.shape = PHYSICAL_STATES, len(table.actions)

    def __len__(self) -> int:
        return self.shape[0]

    def actions(self, state: int) -> list[int]:
        return list(range(self.shape[1]))

    def __getitem__(self, key: Any) -> Any:
        state, actions = _split(key)
        row = self._values(state).view(_TileRow)
        row.source = self, state
        return row[actions] if isinstance(key, tuple) else row

    def __setitem__(self, key: Any, value: Any) -> None:
        state, actions = _split(key)
        if not _finite(value):
            raise ValueError(_NOT_FINITE.format(value))
        before = self._values(state)
        after = before.copy()
        after[actions] = value
        for action in np.flatnonzero(after != before).tolist():
            self._table[state.rows.tolist(), action] = float(after[action])

    def _values(self, state: Tiles) -> Any:
        return self._table.weights.take(state.rows, axis=0).sum(axis=0) / len(state.rows)


class _TileRow(_Array):
    source: tuple[TileTable, Tiles] | None = None  # copies and slices have none

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.source:
            table, state = self.source
            table[state, key] = value
        super().__setitem__(key, value)


def _split(key: Any) -> tuple[Tiles, Any]:
    state, actions = key if isinstance(key, tuple) else (key, slice(None))
    if not isinstance(state, Tiles):
        raise TypeError("in a world with physics, q takes one state at a time, as act or learn received it")
    return state, actions
