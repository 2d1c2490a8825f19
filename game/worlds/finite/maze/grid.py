"""A maze level's map as arrays. A cell's number is row × columns + column, walls included."""

from copy import copy
from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.errors import InputError
from game.worlds.finite.maze.level import FLOOR, START, WALL, Cell, MazeLevel

FLOOR_KIND, WALL_KIND, START_KIND, FIRST_SPECIAL = range(4)
KIND = np.uint16


class Kinds(NamedTuple):
    """What each kind of cell does when it fires."""

    reward: Floats
    ends: Bools
    target: Ints  # the cell that it moves the agent to, or −1


def symbols_of(level: MazeLevel) -> Ints:
    """The map as code points, shaped (rows, columns). They are single bytes if it is all ASCII."""
    (rows, columns), narrow = level.shape, level.map.isascii()
    codes = np.frombuffer(level.map.encode("ascii" if narrow else "utf-32-le"), "u1" if narrow else "<u4")
    return codes.reshape(rows, columns + 1)[:, :-1]


def map_of(symbols: Ints) -> str:
    """The inverse of `symbols_of`."""
    narrow = symbols.itemsize == 1
    lines = np.full((symbols.shape[0], symbols.shape[1] + 1), ord("\n"), "u1" if narrow else "<u4")
    lines[:, :-1] = symbols
    return str(lines.data, "latin-1" if narrow else "utf-32-le")


class Grid:
    """Needs no compiled code, so that a level can be drawn at once."""

    def __init__(self, level: MazeLevel) -> None:
        self.level = level
        self.shape = level.shape
        self.symbols = symbols_of(level).ravel()
        legend = level.legend
        # What each kind is: None for floor, wall and start.
        self.cells: list[Cell | None] = [None, None, None, *legend.values()]
        codes = [ord(symbol) for symbol in (FLOOR, WALL, START, *legend)]
        kind_of = np.zeros(max(codes) + 1, KIND)
        kind_of[codes] = np.arange(len(codes))
        self.walls: Bools = self.symbols == ord(WALL)
        # Looking up only what is neither floor nor wall is quicker, and this runs at every edit.
        self._others = np.flatnonzero((self.symbols != ord(FLOOR)) & ~self.walls)
        self.kind: Ints = self.walls * KIND(WALL_KIND)
        self.kind[self._others] = kind_of.take(self.symbols[self._others])
        self.wind: Ints = np.array(level.wind or [0] * self.shape[1], np.int32)

    @cached_property
    def special_cells(self) -> Ints:
        return self._others[self.kind[self._others] >= FIRST_SPECIAL]

    def _where(self, flags: list[bool]) -> Bools:
        """The special cells whose kind is flagged."""
        found = np.zeros(len(self.kind), np.bool_)
        found[self.special_cells] = np.array(flags).take(self.kind[self.special_cells])
        return found

    @cached_property
    def kinds(self) -> Kinds:
        cells = [cell or Cell(then="continue") for cell in self.cells]
        for cell in cells:  # a level that was made in Python has not been checked, and kernels check nothing
            if isinstance(cell.then, tuple) and not all(
                0 <= at < side for at, side in zip(cell.then, self.shape, strict=True)
            ):
                raise InputError(f"a teleport leads to {list(cell.then)}, outside the map")
        targets = [self.number(cell.then) if isinstance(cell.then, tuple) else -1 for cell in cells]
        return Kinds(
            np.array([cell.reward for cell in cells], np.float64),
            np.array([cell.then == "end" for cell in cells]),
            np.array(targets, np.int32),
        )

    @cached_property
    def on_enter(self) -> Bools:
        return self._where([cell is not None and cell.on == "enter" for cell in self.cells])

    @cached_property
    def on_leave(self) -> Bools:
        return self._where([cell is not None and cell.on == "leave" for cell in self.cells])

    @cached_property
    def standing(self) -> Bools:
        """Cells that an agent can be on, and which therefore have a value."""
        passing = [cell is not None and cell.on == "enter" and cell.then != "continue" for cell in self.cells]
        return ~(self.walls | self._where(passing))

    @cached_property
    def goal_kinds(self) -> list[bool]:
        """Special cells that pay or, on a map with none, the exits that are no worse than a step."""
        paying = [cell is not None and cell.reward > 0 for cell in self.cells]
        if np.take(paying, self.kind[self.special_cells]).any():
            return paying
        fair = min(self.level.step_reward, 0.0)
        return [cell is not None and cell.then == "end" and cell.reward >= fair for cell in self.cells]

    @cached_property
    def goals(self) -> Bools:
        return self._where(self.goal_kinds)

    @cached_property
    def goal_cells(self) -> Ints:
        return np.flatnonzero(self.goals)

    @cached_property
    def teleports(self) -> list[tuple[Cell, Ints]]:
        """Each kind of teleport on the map, and the cells that hold it."""
        moving = np.flatnonzero(self._where((self.kinds.target >= 0).tolist()))
        kinds = self.kind[moving]
        return [(cell, moving[kinds == kind]) for kind in np.unique(kinds) if (cell := self.cells[kind])]

    @cached_property
    def starts(self) -> Ints:
        """Where episodes begin. Never empty: mid-edit, anywhere will do."""
        marked = self._others[self.kind[self._others] == START_KIND]
        if self.level.start == "marked" and len(marked):
            return marked
        for candidates in ((self.kind == START_KIND) | (self.kind == FLOOR_KIND), self.standing):
            if candidates.any():
                return np.flatnonzero(candidates)
        return np.zeros(1, np.intp)

    def headroom(self, cells: Ints) -> tuple[Ints, Ints]:
        """How many open cells lie straight above, and straight below, each of some cells."""
        rows, columns = np.divmod(cells, self.shape[1])
        # Each column in turn, from the fence above it to the fence below.
        places = (columns + 1) * (self.shape[0] + 2) + rows + 1
        walls = self._walls_by_column
        next_wall = np.searchsorted(walls, places)
        return places - walls[next_wall - 1] - 1, np.maximum(walls[next_wall] - places - 1, 0)

    @cached_property
    def _walls_by_column(self) -> Ints:
        return np.flatnonzero(self._fenced.T).astype(np.int32)

    @cached_property
    def _fenced(self) -> Bools:
        return np.pad(self.walls.reshape(self.shape), 1, constant_values=True)

    def blocked(self, cells: Ints, down: int, right: int) -> Bools:
        """For each of some cells, whether that neighbour is a wall or beyond the edge."""
        stride = self.shape[1] + 2
        return self._fenced.take(cells + 2 * (cells // self.shape[1]) + (1 + down) * stride + 1 + right)

    def with_numbers(self, level: MazeLevel) -> "Grid":
        """For a level that differs only in its slip and the rewards of its steps. They share their arrays."""
        grid = _in_use[id(level)] = copy(self)
        grid.level = level
        for of_rewards in ("goal_kinds", "goals", "goal_cells"):
            vars(grid).pop(of_rewards, None)
        return grid

    def number(self, position: tuple[float, ...]) -> int:
        return int(position[0]) * self.shape[1] + int(position[1])

    def position(self, number: int) -> tuple[int, int]:
        return divmod(int(number), self.shape[1])


_in_use: WeakValueDictionary[int, Grid] = WeakValueDictionary()


def grid_of(level: MazeLevel) -> Grid:
    """One grid for each level, so that the learner and the view do not both build it after an edit."""
    grid = _in_use.get(id(level))  # a grid keeps its level alive, so the id cannot have been reused
    if grid is None:
        grid = _in_use[id(level)] = Grid(level)
    return grid
