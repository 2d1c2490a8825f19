"""Seeded mazes. The start is at the bottom left, and the goal at the top right can always be reached."""

import re
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from agents.support.arrays import Bools, Floats, Ints
from agents.support.errors import InputError
from agents.support.jit import kernel
from game.worlds.finite.maze.grid import map_of
from game.worlds.finite.maze.level import FLOOR, START, WALL, MazeLevel, check_size
from game.worlds.finite.maze.reach import walking_distances
from game.worlds.finite.maze.scaling import scaled
from game.worlds.level import LONGEST, Level

Layout = tuple[Bools, Bools | None]  # walls and pits, with a way from the top left to the bottom right
_WINDING = 0.9  # how often a corridor goes on rather than branching; at 1, routes get absurdly long
_ROOM_SIDE = 6
_TITLE = re.compile(r"\w+ \d+×\d+, seed \d+")
_OBSTACLE_SHARE, _PIT_SHARE = 0.25, 0.03


def perfect(rows: int, columns: int, random: Generator) -> Layout:
    """Exactly one way between any two cells."""
    return _stretched(_tree((rows + 1) // 2, (columns + 1) // 2, random), rows, columns), None


def braided(rows: int, columns: int, random: Generator) -> Layout:
    """Loops instead of dead ends."""
    walls = _braid(_tree((rows + 1) // 2, (columns + 1) // 2, random), random)
    return _stretched(walls, rows, columns), None


def rooms(rows: int, columns: int, random: Generator) -> Layout:
    """Open rooms, joined by doors."""
    heights, widths = _room_sizes(rows), _room_sizes(columns)
    plan = _braid(_tree(len(heights[::2]), len(widths[::2]), random), random)
    between = np.logical_or.outer(np.arange(len(heights)) % 2, np.arange(len(widths)) % 2)
    walls = between.repeat(heights, axis=0).repeat(widths, axis=1)
    row, column = np.nonzero(between & ~plan)
    door_rows = heights.cumsum()[row] - 1 - random.integers(heights[row])
    walls[door_rows, widths.cumsum()[column] - 1 - random.integers(widths[column])] = False
    return walls, None


def scattered(rows: int, columns: int, random: Generator) -> Layout:
    """Obstacles and pits, around a hidden way that keeps clear of the pits."""
    downward = random.permutation(np.arange(rows + columns - 2) < rows - 1)
    way = np.zeros((rows, columns), np.bool_)
    way[0, 0] = way[downward.cumsum(), (~downward).cumsum()] = True
    share = max(_PIT_SHARE, min(0.15, 6 / way.size))  # small maps would often get none
    pits = (random.random(way.shape) < share) & (_count_around(way) == 0)
    # A pit in a gap would make the way past it a worse bet than jumping in.
    pits &= _count_around(pits) == 1
    walls = (random.random(way.shape) < _OBSTACLE_SHARE) & ~way & (_count_around(pits) == 0)
    sealed = walking_distances(walls | pits, np.zeros(1, np.intp)).reshape(way.shape) < 0
    return sealed & ~pits, pits


GENERATORS: dict[str, Callable[[int, int, Generator], Layout]] = {
    layout.__name__: layout for layout in (perfect, braided, rooms, scattered)
}


def generate(kind: str, rows: int, columns: int, seed: int) -> MazeLevel:
    if kind not in GENERATORS:
        raise InputError(f"there is no generator called {kind}; choose from {', '.join(GENERATORS)}")
    check_size(rows, columns)
    if rows * columns < 2:
        raise InputError("a generated maze needs at least 2 cells")
    walls, pits = GENERATORS[kind](rows, columns, np.random.default_rng(seed))
    symbols = np.where(walls, ord(WALL), ord(FLOOR))
    if pits is not None:
        symbols[pits] = ord("H")
    symbols[0, 0], symbols[-1, -1] = ord(START), ord("G")
    title = f"{kind.capitalize()} {rows}×{columns}, seed {seed}"
    return scaled(MazeLevel(title=title, map=map_of(symbols[::-1])))


def in_place_of(old: MazeLevel, generated: MazeLevel, original: Level | None = None) -> MazeLevel:
    """A generated maze with the old one's agent and view, and any words that are not `original`'s."""
    words = {
        name: text
        for name in LONGEST
        if (text := getattr(old, name)) and text != getattr(original, name, "") and not _TITLE.fullmatch(text)
    }
    return generated.replace(agent=replace(old.agent, gamma=generated.agent.gamma), view=old.view, **words)


def _tree(rows: int, columns: int, random: Generator) -> Bools:
    """The walls of a perfect maze of rows × columns junctions, which lie on even rows and columns."""
    # An open margin counts as already visited, so the kernel needs no bounds checks.
    walls = np.pad(np.ones((2 * rows - 1, 2 * columns - 1), np.bool_), 2)
    stride, count = walls.shape[1], rows * columns
    _grow(walls.ravel(), stride, random.random((2 * count, 2)), np.full(count, 2 * stride + 2))
    return walls[2:-2, 2:-2]


@kernel
def _grow(walls: Bools, stride: int, draws: Floats, active: Ints) -> None:
    """The growing-tree algorithm, from `active[0]`. Each turn adds a junction or retires one."""
    steps = (-stride, 1, stride, -1)
    walls[active[0]] = False
    count, turn = 1, 0
    while count:
        choice = draws[turn, 0]
        index = count - 1 if choice < _WINDING else int((choice - _WINDING) / (1 - _WINDING) * (count - 1))
        cell, options = active[index], 0
        for step in steps:
            options += walls[cell + 2 * step]
        pick = int(draws[turn, 1] * options)
        turn += 1
        if options == 0:
            count -= 1
            active[index] = active[count]
        for step in steps:
            if walls[cell + 2 * step]:
                if pick == 0:
                    walls[cell + step] = walls[cell + 2 * step] = False
                    active[count] = cell + 2 * step
                    count += 1
                pick -= 1


def _braid(walls: Bools, random: Generator) -> Bools:
    """Knock through one more wall of every dead end."""
    offsets = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
    fenced = np.pad(walls.astype(np.int8), 1, constant_values=2)
    junctions = 2 * np.argwhere(~walls[::2, ::2]) + 1
    sides = fenced[junctions[:, :1] + offsets[:, 0], junctions[:, 1:] + offsets[:, 1]]
    dead = ((sides == 0).sum(axis=1) == 1) & (sides == 1).any(axis=1)
    chosen = np.where(sides[dead] == 1, random.random(sides[dead].shape), -1).argmax(axis=1)
    fenced[tuple((junctions[dead] + offsets[chosen]).T)] = 0
    return fenced[1:-1, 1:-1] > 0


def _stretched(walls: Bools, rows: int, columns: int) -> Bools:
    """Junctions fill only odd sizes. An even size gets one wall of double thickness."""
    for axis, size in enumerate((rows, columns)):
        if size == 2:
            walls = np.insert(walls, 1, True, axis)
            walls[-1, -1] = False
        elif size % 2 == 0:
            middle = (size // 2 - 1) | 1
            walls = np.insert(walls, middle, walls.take(middle, axis), axis)
    if columns == 2:
        walls[-1] = False
    return walls


def _room_sizes(side: int) -> Ints:
    """The lengths of the rooms along one side, with a wall of length 1 between each two."""
    count = max(round(side / (_ROOM_SIDE + 1)), 2 if side >= 5 else 1)
    sizes = np.ones(2 * count - 1, np.intp)
    sizes[::2] = np.diff(np.arange(count + 1) * (side - count + 1) // count)
    return sizes


def _count_around(flags: Bools) -> Ints:
    """How many of the 3×3 cells centred on each cell are set."""
    padded = np.pad(flags.astype(np.int8), 1)
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return across[:-2] + across[1:-1] + across[2:]
