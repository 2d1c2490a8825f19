"""Tile coding (Sutton & Barto, 2nd ed., section 9.5.4): a continuous state as a few rows of a table.

Saved agents and demos store tables by row, so the numbering here is part of their formats.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline

Range = tuple[float, float]
_BLOCK = 500  # observations at a time: numpy is several times slower with larger temporary arrays


class Grids(NamedTuple):
    """Some equal grids over a few of the variables, each shifted a little from the last."""

    number: int
    tiles: dict[int, int]  # how many lie along each variable. The outermost reach to infinity
    span: float = 1.0  # the share of each range that they cover, about its middle


class Tiling(NamedTuple):
    """Every grid of a world. All but `first_row` are (variables, grids)."""

    scale: Floats  # tiles to a unit
    shift: Floats
    last: Floats  # the highest tile number
    stride: Floats  # rows from one tile to the next; 0 where a grid ignores the variable
    first_row: Floats  # (grids + 1,): the last is the number of rows

    def encode(self, observations: Floats) -> Ints:
        """`encode_into` for a whole array, with nothing to compile."""
        blocks = np.array_split(observations, 1 + len(observations) // _BLOCK)
        return np.concatenate([self._encode_block(block) for block in blocks])

    def _encode_block(self, observations: Floats) -> Ints:
        if len(observations) == 1:  # a policy asks for one at a time, where the loop below is all overhead
            offsets = _row_offset(self, observations.T, slice(None), slice(None))
            return (self.first_row[:-1] + offsets.sum(axis=0))[None].astype(np.int32)
        rows = np.repeat(self.first_row[:-1, None], len(observations), axis=1)
        for variable, values in enumerate(np.ascontiguousarray(observations.T)):
            grids = np.flatnonzero(self.stride[variable])
            rows[grids] += _row_offset(self, values, variable, grids[:, None])
        return rows.T.astype(np.int32, order="C")


def new_tiling(layout: Sequence[Grids], ranges: Sequence[Range]) -> Tiling:
    grids = [(group, index) for group in layout for index in range(group.number)]
    scale, shift, last, stride = np.zeros((4, len(ranges), len(grids)))
    first_row = np.zeros(len(grids) + 1)
    for grid, (group, index) in enumerate(grids):
        rows = 1
        for axis, (variable, tiles) in enumerate(group.tiles.items()):
            low, high = ranges[variable]
            margin = (high - low) * (1 - group.span) / 2
            low, high = low + margin, high - margin
            # Shifts by odd multiples keep the grids from lining up along the diagonal.
            nudge = ((2 * axis + 1) * index % group.number + 0.5) / group.number
            scale[variable, grid] = (tiles - 1) / (high - low)
            shift[variable, grid] = nudge - low * scale[variable, grid]
            last[variable, grid], stride[variable, grid] = tiles - 1, rows
            rows *= tiles
        first_row[grid + 1] = first_row[grid] + rows
    return Tiling(scale, shift, last, stride, first_row)


@inline
def _row_offset(tiling: Tiling, value: Any, variable: Any, grid: Any) -> Any:
    tile = np.floor(value * tiling.scale[variable, grid] + tiling.shift[variable, grid])
    # Unlike clip, fmax turns even a NaN into a row that exists.
    return np.fmin(np.fmax(tile, 0.0), tiling.last[variable, grid]) * tiling.stride[variable, grid]


@inline
def encode_into(rows: Ints, tiling: Tiling, observation: Floats) -> None:
    """Write the row of the one tile in each grid that holds `observation`."""
    for grid in range(len(rows)):
        row = tiling.first_row[grid]
        for variable in range(len(observation)):
            row += _row_offset(tiling, observation[variable], variable, grid)
        rows[grid] = row
