"""A maze as one pixel a cell."""

from functools import cache

import numpy as np
import pygame
from pygame import Surface

from agents.support.arrays import Array, Ints
from game.ui.colour_maps import SHADES, ColourMap
from game.ui.theme import Colour, Theme, mix
from game.ui.views.fill import Fill
from game.ui.views.maze.specials import look_of
from game.worlds.finite.maze.grid import Grid

_CELLS_A_FRAME = 40_000  # a bigger maze is recoloured in bands, over several frames


def _packed(colours: Array) -> Array:
    return np.asarray(colours, np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | np.uint32(255 << 24)


@cache
def _palette(colours: ColourMap, floor: Colour) -> Array:
    """The faint shades, and then the full ones."""
    return _packed(np.array([*colours.faint(floor), *colours.colours]))


class Heat:
    def __init__(self, grid: Grid, theme: Theme, earlier: "Heat | None" = None) -> None:
        self.grid, self.theme = grid, theme
        looks = [
            # A cell that has a value is only tinted until it is visited, or its colour would pass for one.
            mix(
                theme.floor,
                look_of(cell, goal, theme)[1],
                0.25 if cell.on == "leave" or cell.then == "continue" else 1,
            )
            for cell, goal in zip(grid.cells, grid.goal_kinds, strict=True)
            if cell
        ]
        self.repainted = False  # its cells differ from those of the earlier one, whose colours it keeps
        self._by_kind = _packed(np.array([theme.floor, theme.wall, theme.floor, *looks]))
        if earlier and earlier.theme == theme and earlier.grid.shape == grid.shape:
            # Keep the colours, or a big maze would flash blank with every brush stroke.
            self.surface: Surface = earlier.surface
            self._row: int = earlier._row
            edited = np.flatnonzero(grid.kind != earlier.grid.kind)
            self._pixels[np.divmod(edited, grid.shape[1])] = self._by_kind[grid.kind[edited]]
            self.repainted = len(edited) > 0
        else:
            self.surface, self._row = Surface(grid.shape[::-1], depth=32), 0
            self._pixels[:] = self._by_kind.take(grid.kind).reshape(grid.shape)

    @property
    def _pixels(self) -> Array:
        """By row and column. The surface is locked while they are held."""
        return pygame.surfarray.pixels2d(self.surface).T

    def bands(self, rows: slice) -> int:
        """How many calls of `refresh` cover these rows."""
        return -(-(rows.stop - rows.start) * self.grid.shape[1] // _CELLS_A_FRAME)

    def refresh(self, fill: Fill | None, rows: slice, whole: bool) -> int:
        """Recolour the next band of these rows. Returns how many bands there are."""
        columns, bands = self.grid.shape[1], 1 if whole else self.bands(rows)
        first = self._row if bands > 1 and rows.start <= self._row < rows.stop else rows.start
        self._row = min(first - (rows.start - rows.stop) // bands, rows.stop)
        cells = slice(first * columns, self._row * columns)
        colours = self._by_kind.take(self.grid.kind[cells])
        if fill:
            numbers, valued, learned = fill.appraise(cells)
            shades: Ints = fill.scale.shades(numbers)
            # An exit keeps its own tint while its value is a guess, which may well be the highest.
            shown = self.grid.standing[cells] & (learned | (valued & ~self.grid.on_leave[cells]))
            palette = _palette(fill.scale.colours, self.theme.floor)
            colours = np.where(shown, palette.take(shades + SHADES * learned), colours)
        self._pixels[first : self._row] = colours.reshape(-1, columns)
        return bands
