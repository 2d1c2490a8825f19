"""What is wrong with a maze, for the editor to say at once."""

from typing import NamedTuple

import numpy as np

from agents.arrays import Bools
from agents.model import Model
from game.worlds.maze.grid import Grid
from game.worlds.maze.reach import reachable
from game.worlds.maze.rules import landing_of

NO_START = "There is no start."
NO_GOAL = "There is no goal."
NO_WAY = "No goal can be reached from the start."


class Diagnosis(NamedTuple):
    problems: list[str]
    cut_off: Bools  # by cell number: open cells that no run from a start can get to


def diagnose(grid: Grid, model: Model) -> Diagnosis:
    reached = reachable(model, grid.starts)
    teleports = grid.on_enter & (grid.kinds.target >= 0).take(grid.kind)
    if teleports.any():
        reached |= teleports & _entered(grid, model, reached & grid.standing & ~grid.on_leave)
    problems = []
    if grid.level.start_missing or not grid.standing[grid.starts].any():
        problems.append(NO_START)
    if not grid.goals.any():
        problems.append(NO_GOAL)
    elif not problems and not (reached & grid.goals).any():
        problems.append(NO_WAY)
    return Diagnosis(problems, ~(reached | grid.walls))


def _entered(grid: Grid, model: Model, sources: Bools) -> Bools:
    """Cells one move from the sources. The table skips teleports, since nobody stays on one."""
    entered = np.zeros_like(sources)
    states = np.flatnonzero(sources)
    for move in np.flatnonzero(model.probability.any(axis=0)):
        entered[landing_of(grid, states, int(move))[0]] = True
    return entered
