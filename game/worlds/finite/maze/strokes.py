"""The cells that a drawing tool covers, as (count, 2) arrays of rows and columns."""

import numpy as np

from agents.support.arrays import Ints
from game.worlds.finite.maze.grid import symbols_of
from game.worlds.finite.maze.level import MazeLevel, Position
from game.worlds.finite.maze.reach import connected


def line(start: Position, end: Position) -> Ints:
    """In order from `start` to `end`. Each cell shares a side with the last, so a corridor can be walked."""
    down, right = end[0] - start[0], end[1] - start[1]
    length = abs(down) + abs(right)
    steps = np.arange(length + 1)
    vertical = (steps * abs(down) + length // 2) // max(length, 1)
    return np.column_stack([vertical * np.sign(down), (steps - vertical) * np.sign(right)]) + start


def rectangle(corner: Position, opposite: Position, filled: bool = False) -> Ints:
    covered = np.ones(np.abs(np.subtract(corner, opposite)) + 1, np.bool_)
    covered[1:-1, 1:-1] = filled
    return np.argwhere(covered) + np.minimum(corner, opposite)


def flood(level: MazeLevel, origin: Position) -> Ints:
    """The connected area of cells that have the same symbol as `origin`."""
    rows, columns = level.shape
    if not (0 <= origin[0] < rows and 0 <= origin[1] < columns):
        return np.empty((0, 2), np.intp)
    symbols = symbols_of(level)
    return np.argwhere(connected(symbols != symbols[origin], np.array([origin[0] * columns + origin[1]])))
