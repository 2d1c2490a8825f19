"""A maze's colours where there is no agent."""

import numpy as np

from agents.values.estimates import Estimates
from game.ui.colour_maps import VALUES, Scale, finite_range
from game.ui.views.fill import Fill
from game.worlds.finite.maze.grid import Grid

_SKETCHED_GOALS = 3


def sketch(grid: Grid) -> Fill:
    """Colour for a thumbnail: how near each cell is to a goal as the crow flies. It needs no solver."""
    row, column = np.indices(grid.shape).reshape(2, -1)
    nearness = np.full(len(row), -np.inf)
    for goal in grid.goal_cells[:_SKETCHED_GOALS]:
        nearness = np.maximum(nearness, -np.hypot(row - row[goal], column - column[goal]))
    known = np.broadcast_to(np.int64(len(grid.goal_cells)), (len(row), 1))
    return Fill(
        "values",
        Estimates(nearness[:, None], known),
        None,
        Scale(VALUES, *finite_range(nearness[grid.standing]), ""),
    )
