"""What is wrong with a maze, for the editor to say at once."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools
from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.reach import reachable
from game.worlds.finite.maze.rules import Moves, landing_of

NO_START = "There is no start."
NO_GOAL = "There is no goal."
NO_WAY = "No goal can be reached from the start."


class Diagnosis(NamedTuple):
    problems: list[str]
    cut_off: Bools  # by cell number: open cells that no run from a start can get to


def diagnose(grid: Grid, moves: Moves) -> Diagnosis:
    reached = reachable(moves, grid.starts)
    teleports = grid.on_enter & (grid.kinds.target >= 0).take(grid.kind)
    if teleports.any():
        reached |= teleports & _entered(grid, moves, reached & grid.standing & ~grid.on_leave)
    problems = []
    if grid.level.start_missing or not grid.standing[grid.starts].any():
        problems.append(NO_START)
    if not grid.goals.any():
        problems.append(NO_GOAL)
    elif not problems and not (reached & grid.goals).any():
        problems.append(NO_WAY)
    return Diagnosis(problems, ~(reached | grid.walls))


def _entered(grid: Grid, moves: Moves, sources: Bools) -> Bools:
    """Cells one move from the sources. The table skips teleports, since nobody stays on one."""
    entered = np.zeros_like(sources)
    states = np.flatnonzero(sources)
    for move in np.flatnonzero(moves.probability.any(axis=0)):
        entered[landing_of(grid, states, int(move))[0]] = True
    return entered
