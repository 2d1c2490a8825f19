"""Rules that suit the length of a maze's route. With the usual step reward, a pit beats a far goal."""

import numpy as np
from msgspec.structs import replace

from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.level import MazeLevel
from game.worlds.finite.maze.reach import walking_distances

LARGEST_UNSCALED_SIDE = 12


def route_length(level: MazeLevel) -> int:
    """Moves from the farthest start to its nearest goal, around walls and pits; a guess if cut off."""
    grid = Grid(level)
    blocked = ~(grid.standing | grid.goals)
    distances = walking_distances(blocked.reshape(grid.shape), np.flatnonzero(grid.goals))
    length = int(distances[grid.starts].max())
    return length if length > 0 else sum(grid.shape)


def scaled(level: MazeLevel) -> MazeLevel:
    """A big level with a step reward of about −0.5/L and γ of about 1 − 1/(4L), for a route of L moves."""
    if max(level.shape) <= LARGEST_UNSCALED_SIDE:
        return level
    # A goal close to the start must not make the rest of a big map too costly to cross.
    length = max(route_length(level), max(level.shape) - 1)
    gamma = round(1 - _two_digits(1 / (4 * length)), 12)
    return level.replace(step_reward=-_two_digits(0.5 / length), agent=replace(level.agent, gamma=gamma))


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")
