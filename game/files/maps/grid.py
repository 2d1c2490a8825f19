"""A grid of symbols whose meaning is still open. Every kind of file is read into one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from agents.support.arrays import Bools, Ints
from agents.support.errors import InputError
from game.files.maps.rows import Row, rectangular
from game.files.maps.symbols import symbol_in
from game.worlds.finite.maze.level import BUILT_IN_CELLS, MAX_SYMBOLS

_MOST_SYMBOLS = MAX_SYMBOLS - len(BUILT_IN_CELLS)


class Doubt(NamedTuple):
    """An edge that was left out as labels, but could be cells."""

    place: str
    labels: str  # "row numbers" or "column numbers"
    keeping: str  # the format that reads it as cells
    kept: "SymbolGrid"  # with that edge


@dataclass(frozen=True, eq=False)
class SymbolGrid:
    symbols: tuple[str, ...]  # in order of first appearance
    codes: Ints  # (rows, columns): each cell's index in `symbols`
    origins: Sequence[tuple[int, int]] = ()  # each row's line and first column in the file, if it has lines
    delimited: bool = True  # as against one character a cell
    notes: tuple[str, ...] = ()
    doubt: Doubt | None = None
    map_format: str | None = None  # if the file itself says
    prose: str = ""  # titles and comments, which may give a legend
    rules: dict[str, Any] = field(default_factory=dict)  # level keys that the file gives

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.symbols, np.bincount(self.codes.ravel()).tolist(), strict=True))

    def where(self, symbols: Collection[str]) -> Bools:
        return np.array([symbol in symbols for symbol in self.symbols]).take(self.codes)

    def place(self, row: int, column: int) -> str:
        if not self.origins:
            return f"row {row + 1}, column {column + 1}"
        return f"line {self.origins[row][0]}, column {self.origins[row][1] + column}"

    def place_of(self, symbol: str) -> str:
        return self.place(*divmod(int(self.where([symbol]).argmax()), self.codes.shape[1]))

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def cropped(self, rows: slice, columns: slice) -> Self:
        if (codes := self.codes[rows, columns]).shape == self.codes.shape:
            return self
        kept = coded(self.symbols, codes)
        origins = [(line, first + (columns.start or 0)) for line, first in self.origins[rows]]
        return replace(self, symbols=kept.symbols, codes=kept.codes, origins=origins)


def check_variety(symbols: int) -> None:
    if symbols > _MOST_SYMBOLS:
        raise InputError(f"has too many different numbers or symbols; the limit is {_MOST_SYMBOLS:,}")


def coded(spellings: Sequence[str], codes: Ints) -> SymbolGrid:
    """From indices into `spellings`, some of which may be unused or the same symbol."""
    first = np.full(len(spellings), codes.size)
    np.minimum.at(first, codes.ravel(), np.arange(codes.size))
    used = np.flatnonzero(first < codes.size)
    check_variety(len(used))
    symbols: dict[str, int] = {}
    renumbered = np.zeros(len(spellings), np.intp)
    for code in used[first[used].argsort()]:
        renumbered[code] = symbols.setdefault(symbol_in(spellings[code]), len(symbols))
    return SymbolGrid(tuple(symbols), renumbered.take(codes))


def grid_of(rows: list[Row]) -> SymbolGrid:
    """Rows that are strings have one character a cell."""
    cells = [row.cells for row in rectangular(rows)]
    delimited = not isinstance(cells[0], str)
    if delimited:
        spellings: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(spellings.__getitem__, chain.from_iterable(cells)), np.intp)
        found = list(spellings)
    else:
        points = np.frombuffer("".join(map(str, cells)).encode("utf-32-le", "replace"), "<u4")
        present = np.bincount(points) > 0
        codes, found = (present.cumsum() - 1).take(points), list(map(chr, np.flatnonzero(present)))
    origins = [(row.line, row.first_column) for row in rows]
    return replace(coded(found, codes.reshape(len(rows), -1)), origins=origins, delimited=delimited)


def border_of(cells: Bools) -> Bools:
    """The outermost cells, each once. Empty if they have no inside."""
    if min(cells.shape) < 3:
        return np.zeros(0, np.bool_)
    return np.concatenate([cells[0], cells[-1], cells[1:-1, 0], cells[1:-1, -1]])
