"""The game's table as a student's agent sees it: `q[state][action]`, in every world."""

import zlib
from collections import deque
from collections.abc import Callable
from functools import cached_property
from math import inf, isfinite
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import brief_kernel, inline
from agents.values.values import Values

PHYSICAL_STATES = 2**20
_NOT_FINITE = "Q must stay a finite number, but this would make it {}"
_assign = np.ndarray.__setitem__


def _all_finite(value: Any) -> bool:
    return bool(np.isfinite(np.float64(value)).all())


class _Array(np.ndarray[Any, Any]):
    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives ordinary arrays and numbers."""
        return array[()] if return_scalar else array

    def __iter__(self) -> Any:
        """numpy's own ends by raising an IndexError, which takes longer than all the rest of `max(row)`."""
        return self.flat if self.ndim == 1 else super().__iter__()


class CellTable(_Array):
    """A view of a finite world's table that refuses NaN, so that the line at fault is the one reported."""

    is_whole = False  # the very one that the student was given

    def actions(self, state: int) -> list[int]:
        """Those that are feasible there."""
        return list(range(self.shape[-1]))

    def __setitem__(self, key: Any, value: Any) -> None:
        if not (isfinite(value) if isinstance(value, float) else _all_finite(value)) and self._is_shared():
            raise ValueError(_NOT_FINITE.format(value))
        _assign(self, key, value)

    def _track(self) -> Callable[[], Ints]:
        """Returns a way to ask which rows have changed since. numpy has too many ways to write for a log."""
        now, before = np.asarray(self), self._spare
        before[:] = now
        return lambda: np.flatnonzero(now != before) // now.shape[1]

    @cached_property
    def _spare(self) -> Floats:
        """Kept, since fresh memory for a large table costs more than filling it."""
        return np.empty(self.shape)

    def _is_shared(self) -> bool:
        """A copy is the student's own, and may use −∞ to rule moves out."""
        return self.is_whole or (isinstance(self.base, CellTable) and self.base._is_shared())


class _RaggedTable(CellTable):
    """Holds −∞ for each action that is not feasible, whatever is assigned to it."""

    def actions(self, state: int) -> list[int]:
        return (np.asarray(self)[state] > -np.inf).nonzero()[0].tolist()

    def __setitem__(self, key: Any, value: Any) -> None:
        before = self[key]
        lowest = before if isinstance(before, float) else before.min(initial=0)
        if lowest == -inf and self._is_shared():
            ruled_out = before == -np.inf
            CellTable.__setitem__(self, key, np.where(ruled_out, 0.0, value))
            _assign(self, key, np.where(ruled_out, -np.inf, self[key]))
        else:
            CellTable.__setitem__(self, key, value)


def cell_table(table: Values, ragged: bool) -> CellTable:
    view = table.weights.view(_RaggedTable if ragged else CellTable)
    view.is_whole = True
    return view


class Tiles(int):
    """A continuous state as a whole number, which remembers the table rows that stand for it."""

    rows: Ints


class _NoLog(NamedTuple):
    """The agent's own belongs to the loop that is running, so the host reports what has changed."""

    filler: bool = False  # numba cannot pass an empty tuple

    @inline
    def note_row(self, row: int) -> None:
        pass

    @inline
    def note_entry(self, row: int, action: int, before: float, after: float) -> None:
        pass


@inline
def _check_rows(weights: Floats, rows: Ints) -> None:
    """A class in a notebook can remember states of an earlier run."""
    for index in range(len(rows)):
        if rows[index] >= len(weights):
            raise IndexError("this state is from another world")


@brief_kernel
def _read(weights: Floats, rows: Ints, means: Floats) -> None:
    _check_rows(weights, rows)
    for action in range(len(means)):
        total = 0.0
        for index in range(len(rows)):
            total += weights[rows[index], action]
        means[action] = total / len(rows)


@brief_kernel
def _write(table: Values, rows: Ints, values: Floats) -> None:
    for action in range(len(values)):
        if values[action] != table[rows, action]:
            table[rows, action] = values[action]


class TileTable:
    """Reads the mean over a state's tiles and writes to all of them, so that nearby states learn too."""

    def __init__(self, table: Any, handed: Ints, lanes: int) -> None:
        self._table, self._weights = table._replace(log=_NoLog()), table.weights
        self._handed, self._written = tuple(handed), deque[Ints](maxlen=0)
        self._latest: list[tuple[bytes, Any]] = [(b"", None)] * lanes  # a state comes thrice in a row
        self._last_read: tuple[Any, Any] = self, None  # and an update reads one state thrice
        self.shape = PHYSICAL_STATES, len(table.actions)

    def __len__(self) -> int:
        return self.shape[0]

    def actions(self, state: int) -> list[int]:
        return list(range(self.shape[1]))

    def handed_over(self, lane: int, place: int) -> Tiles:
        """To be asked before each call, since the game may have changed the table meanwhile."""
        self._last_read = self, None
        (known, state), seen = self._latest[lane], self._handed[place].tobytes()
        if seen != known:
            state = Tiles(zlib.crc32(seen) % PHYSICAL_STATES)
            state.rows, self._latest[lane] = self._handed[place].copy(), (seen, state)
        return state

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple):
            state, actions = key
            if state is not self._last_read[0]:
                self._last_read = state, self._values(state)
            found = self._last_read[1][actions]
            return found if isinstance(found, float) else found.copy()
        row = self._values(key).view(_TileRow)
        row.source = self, key
        return row

    def __setitem__(self, key: Any, value: Any) -> None:
        state, actions = key if isinstance(key, tuple) else (key, slice(None))
        values = self._last_read[1] if state is self._last_read[0] else self._values(state)
        self._last_read = self, None
        if not (isfinite(value) if isinstance(value, float) else _all_finite(value)):
            raise ValueError(_NOT_FINITE.format(value))
        values[actions] = value
        self._write(self._table, state.rows, values)
        self._written.append(state.rows)

    def _track(self) -> Callable[[], Ints]:
        written = self._written = deque[Ints]()

        def changed_rows() -> Ints:
            self._written = deque(maxlen=0)
            return np.array(written, np.int32)

        return changed_rows

    def _values(self, state: Tiles) -> Floats:
        if not isinstance(state, Tiles):
            raise TypeError(
                "in a world with physics, q takes one state at a time, as act or learn received it"
            )
        values = np.empty(self.shape[1])
        self._read(self._weights, state.rows, values)
        return values

    @cached_property
    def _read(self) -> Callable[[Floats, Ints, Floats], None]:
        return _read.unchecked(self._weights, self._handed[0], np.empty(0))

    @cached_property
    def _write(self) -> Callable[[Values, Ints, Floats], None]:
        return _write.unchecked(self._table, self._handed[0], np.empty(0))


class _TileRow(_Array):
    source: tuple[TileTable, Tiles] | None = None  # copies and slices have none

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.source:
            table, state = self.source
            table[state, key] = value
        _assign(self, key, value)
