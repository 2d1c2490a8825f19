"""Which of two symbols is the floor, going by the map's shape: its border, and what is connected."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from agents.support.arrays import Bools
from game.files.maps.grid import SymbolGrid, border_of
from game.files.maps.symbols import GOAL, PIT, START, WALL, Meaning
from game.worlds.finite.maze.reach import largest_area, walking_distances

_MOST_DOORS = 2
_FEW = 4  # cells, which can be in one piece by chance
_WHOLE = 0.8  # of a floor lies in one piece


def encloses(cells: Bools, marks: Bools) -> bool:
    """Whether they run all round the map, but for a way in and a way out."""
    border = border_of(cells)
    corners = cells[:: max(len(cells) - 1, 1), :: max(cells.shape[1] - 1, 1)]
    doors = _MOST_DOORS if min(cells.shape) > 4 else np.count_nonzero(border_of(marks))
    return len(border) > 0 and bool(corners.all()) and bool(np.count_nonzero(~border) <= doors)


def out_of_reach(cells: Bools, floor: Bools) -> bool:
    """Whether any of them has no floor beside it."""
    around = np.pad(floor, 1)
    beside = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
    return bool((cells & ~beside).any())


def find_floor(
    grid: SymbolGrid, usual: str, other: str, known: Mapping[str, Meaning], by_custom: bool
) -> tuple[str, bool]:
    """The likelier floor of two symbols, and whether that is sure.

    `by_custom` says that `usual` is what most people write for floor, so it stands unless the map objects.
    """
    layout = _Layout(grid, known)
    objection = layout.objects(usual, other)
    if objection is False and by_custom:
        return usual, True
    reverse = layout.objects(other, usual)
    if objection is True:
        return other, reverse is False or (reverse is None and not by_custom)
    if objection is False:
        return usual, reverse is True
    return (other if reverse is False else usual), False


class _Layout:
    def __init__(self, grid: SymbolGrid, known: Mapping[str, Meaning]) -> None:
        def where(*meanings: str) -> Bools:
            return grid.where([symbol for symbol, meaning in known.items() if meaning in meanings])

        self._grid = grid
        self._starts, self._goals, self._pits = where(START), where(GOAL), where(PIT)
        self._marks = grid.where([symbol for symbol, meaning in known.items() if meaning != WALL])
        self._is_marked = bool(self._starts.any() and self._goals.any())
        self._whole, self._leads = cache(self._find_whole), cache(self._find_leads)

    def _open(self, floor: str) -> Bools:
        return self._grid.where([floor]) | self._marks

    def _find_whole(self, floor: str) -> float:
        """The share of it that is in one piece."""
        area = largest_area(~self._open(floor)) & ~self._marks.ravel()
        return int(np.count_nonzero(area)) / self._grid.counts[floor]

    def _find_leads(self, floor: str) -> bool:
        """Whether it joins a start to a goal."""
        if not self._is_marked:
            return False
        distances = walking_distances(~self._open(floor) | self._pits, np.flatnonzero(self._starts))
        return bool((distances[self._goals.ravel()] >= 0).any())

    def objects(self, floor: str, wall: str) -> bool | None:
        """Whether the map tells against this reading; None if it does so only faintly."""
        if encloses(self._grid.where([wall]), self._marks):
            return self._walled_in(floor, wall)
        if encloses(self._grid.where([floor]), self._marks):
            return self._open_all_round(floor, wall)
        return self._unfenced(floor, wall)

    def _walled_in(self, floor: str, wall: str) -> bool | None:
        """Sealed rooms in solid rock could be a few obstacles in an open field."""
        is_solid = self._grid.where([wall])[1:-1, 1:-1].mean() > 2 / 3
        # A way in that leads nowhere is more likely a piece of wall.
        has_doors = bool(border_of(self._grid.where([floor])).any())
        enough = 1 if has_doors else _WHOLE / 2 if self._is_marked else _WHOLE
        if self._leads(floor) or (not is_solid and self._whole(floor) >= enough):
            return False
        return None if self._whole(wall) >= _WHOLE else False

    def _open_all_round(self, floor: str, wall: str) -> bool | None:
        """An open field with obstacles could be a maze inside its wall."""
        if self._whole(wall) < _WHOLE or (self._is_marked and not self._leads(wall)):
            return False
        is_cut = not self._leads(floor) if self._is_marked else self._whole(floor) < _WHOLE
        if is_cut or _is_lattice(self._open(wall)):
            return True
        inside = self._open(wall)[1:-1, 1:-1]
        spans = all(side.any() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
        return None if spans and inside.mean() > 0.5 and inside.size > 6 else False

    def _unfenced(self, floor: str, wall: str) -> bool | None:
        if self._is_marked and not self._leads(wall):
            return False
        ours, theirs, counts = self._whole(floor), self._whole(wall), self._grid.counts
        if self._is_marked and not self._leads(floor):
            # A goal that is walled off on purpose looks the same, so the marks alone prove nothing.
            return True if theirs == 1 and ours < _WHOLE and counts[wall] >= counts[floor] / 2 else None
        if ours < _WHOLE and theirs > ours and counts[wall] > _FEW:
            return True if theirs == 1 and not self._is_marked else None
        is_plausible = ours >= _WHOLE and counts[wall] < counts[floor]
        if not self._is_marked and self._holds_corners(wall, must_join=is_plausible):
            return None
        return None if theirs >= ours and counts[wall] > 1.5 * counts[floor] else False

    def _holds_corners(self, symbol: str, must_join: bool) -> bool:
        """A maze without marks usually runs from one corner to the opposite one."""
        cells = self._open(symbol)
        return any(
            not must_join or walking_distances(~side, np.zeros(1, np.intp))[-1] >= 0
            for side in (cells, cells[::-1])
            if side[0, 0] and side[-1, -1]
        )


def _is_lattice(floor: Bools) -> bool:
    """Maze generators make a room of every second cell of every second row, and leave a post between four."""
    rows, columns = floor.shape
    is_odd = rows % 2 == columns % 2 == 1 and min(rows, columns) > 5
    return is_odd and bool(floor[1::2, 1::2].all()) and not floor[::2, ::2].any()
