"""Draws a maze's cells and overlays. Detail follows zoom: numbers, then arrows, then colour alone."""

from collections.abc import Iterator

import numpy as np
from pygame import Rect, Surface

from agents.support.arrays import Bools, Floats, Ints, row_max, row_sum
from agents.values.estimates import Estimates, softmax
from game.play.evaluation.measures import mistaken
from game.ui import sprites, typeface
from game.ui.canvas import Canvas
from game.ui.colour_maps import SHADES
from game.ui.theme import INK, WHITE, Colour, Theme, mix
from game.ui.views.fill import Fill, per_action
from game.ui.views.maze.camera import Frame
from game.ui.views.maze.heat import Heat
from game.ui.views.maze.specials import Style, diagonals, gap_for, mortar, special_tile
from game.ui.widgets.figures import digits_in, fitted_label
from game.worlds.finite.maze.grid import FIRST_SPECIAL, START_KIND
from game.worlds.finite.maze.rules import OFFSETS

# The smallest cell, in layout units, that shows each thing.
ARROWS, TRIANGLES, NUMBERS, Q_NUMBERS = 8.5, 20, 29, 60
_AIR = (110, 195, 250)
_MOST_BEACONS = 40


class Board:
    """One drawing of the visible cells, onto a layer the size of the frame's window."""

    def __init__(
        self,
        layer: Canvas,
        frame: Frame,
        heat: Heat,
        fill: Fill | None,
        names: tuple[str, ...],
        numbers: bool = True,
        plain: bool = False,
        broken: tuple[int, ...] = (),
    ) -> None:
        """A `plain` board gives rewards, but no values. `broken` cells show their shards."""
        self._layer, self._surface = layer, layer.surface
        self._frame, self._heat, self._fill = frame, heat, fill
        self._grid, self._valued = heat.grid, numbers and not plain
        self._names, self._plain, self._broken = names, plain, broken
        self._theme: Theme = heat.theme
        self._size = round(frame.size)
        self._corner = frame.origin[0] - frame.window[0], frame.origin[1] - frame.window[1]
        self._numbered = numbers and frame.units >= NUMBERS
        self._guess_ink = mix(self._theme.muted, self._theme.text, 0.3)
        self.figures: list[Rect] = []  # where its numbers are, once it is drawn

    def draw(self, estimates: Estimates | None, arrows: bool, behind: Colour, walked: bool = False) -> None:
        """On a board that is `walked`, numbers leave the middle of each cell free."""
        frame, grid, fill = self._frame, self._grid, self._fill
        self._colours()
        if frame.units < ARROWS:
            self._beacons()
            return
        rows, columns = np.ogrid[frame.rows, frame.columns]
        cells = (rows * grid.shape[1] + columns).ravel()
        standing, triangles = cells[grid.standing[cells]], fill is not None and fill.name == "q"
        valued = standing[estimates.appraise(standing).shown] if estimates else cells[:0]
        if fill and triangles:
            self._triangles(fill, standing)
        self._tiles(cells, behind)
        self._wind(cells)
        if self._plain:  # where they are solid, and would hide their arrows
            self._specials(cells)
        if estimates and arrows:
            choosing = valued[~grid.on_leave[valued]]  # elsewhere every action does the same
            # Where it has never been, a tie of every action is no opinion.
            choosing = choosing[estimates.known(choosing) | ~estimates.greedy(choosing).all(axis=1)]
            badged = grid.kind[choosing] >= FIRST_SPECIAL
            for group, badge in ((choosing[~badged], False), (choosing[badged], True)):
                self._arrows(estimates, group, *self._arrow_place(triangles, badge))
        if fill and fill.name == "error" and fill.exact is not None:
            self._mistakes(valued[mistaken(fill.estimates.q[valued], fill.exact[valued])])
        if self._plain:
            return
        self._specials(cells)
        if fill and self.four_numbers:
            self._q_numbers(fill, standing)
        elif fill and self._numbered and not triangles:
            self._numbers(fill, standing, lowered=arrows or walked)

    @property
    def four_numbers(self) -> bool:
        return self._fill is not None and self._fill.name == "q" and self._frame.units >= Q_NUMBERS

    def _places(self, cells: Ints, sprite: Surface, x: float, y: float) -> Iterator[tuple[int, int]]:
        """Where a sprite goes so that its middle is at (x, y), as shares of each cell."""
        row, column = np.divmod(cells, self._grid.shape[1])
        size, (left, top) = self._frame.size, self._corner
        left += round(x * size - sprite.get_width() / 2)
        top += round(y * size - sprite.get_height() / 2)
        return zip(
            (column * size + left).astype(int).tolist(), (row * size + top).astype(int).tolist(), strict=True
        )

    def _stamp(self, sprite: Surface, cells: Ints, x: float = 0.5, y: float = 0.5) -> None:
        if len(cells):
            self._surface.fblits([(sprite, place) for place in self._places(cells, sprite, x, y)])

    def _write(self, labels: list[Surface], cells: Ints, x: float, y: float) -> None:
        middles = self._places(cells, Surface((0, 0)), x, y)
        places = [label.get_rect(center=at) for label, at in zip(labels, middles, strict=True)]
        self._surface.fblits(list(zip(labels, places, strict=True)))
        self.figures += digits_in(places)

    def _labels(
        self, texts: list[str], inks: list[Colour], share: float, room: float = 0.92
    ) -> list[Surface]:
        """`share` and `room` are of a cell: the wanted height, and the most width."""
        points = round(min(max(self._size * share, 10.5 * self._frame.scale), 26 * self._frame.scale))
        width = self._size * room
        return [fitted_label(text, points, ink, "", width) for text, ink in zip(texts, inks, strict=True)]

    def _colours(self) -> None:
        frame, size = self._frame, self._frame.size
        rows, columns = frame.rows, frame.columns
        part = Rect(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
        scaled = sprites.stretched(
            self._heat.surface.subsurface(part), (max(round(part.w * size), 1), max(round(part.h * size), 1))
        )
        self._surface.blit(
            scaled, (self._corner[0] + round(part.x * size), self._corner[1] + round(part.y * size))
        )

    def _tiles(self, cells: Ints, behind: Colour) -> None:
        frame, size = self._frame, self._size
        if not gap_for(size):
            return
        if frame.units >= TRIANGLES:
            (shade := Surface((1, 1), depth=32)).fill(mix(self._theme.wall, INK, 0.3))
            shadow = sprites.stretched(shade, (size, round(size * 0.11)))
            self._stamp(shadow, cells[self._grid.walls[cells]], y=0.945)
        strip = mortar(size, frame.window[2] // size + 2, behind)
        left, top = self._corner[0] + frame.columns.start * size, self._corner[1]
        self._surface.fblits(
            [(strip, (left, top + row * size)) for row in range(frame.rows.start, frame.rows.stop)]
        )

    def _bright(self, cells: Ints) -> Bools:
        fill, light_floor = self._fill, self._theme.floor[0] > 128
        if fill is None:
            return np.full(len(cells), light_floor)
        numbers, _, coloured = fill.appraise(cells)
        numbers = row_max(per_action(fill.estimates, cells)) if fill.name == "q" else numbers
        if self._plain:
            coloured = coloured & (self._grid.kind[cells] < FIRST_SPECIAL)
        return np.where(coloured, fill.scale.colours.bright[fill.scale.shades(numbers)], light_floor)

    def _arrow_place(self, triangles: bool, badge: bool) -> tuple[float, float, float]:
        """Its size and its middle, as shares of a cell, clear of the cell's badge and numbers."""
        if self._plain:
            return (0.26, 0.83, 0.18) if badge else (0.42, 0.5, 0.5)
        if badge and not self._numbered:
            return 0.4, 0.76, 0.76
        if triangles:
            return (0.24, 0.5, 0.54) if badge else (0.3, 0.5, 0.5)
        if badge:
            return 0.36, 0.5, 0.5
        return (0.5, 0.5, 0.39) if self._numbered and self._fill else (0.85, 0.5, 0.5)

    def _arrows(self, estimates: Estimates, cells: Ints, share: float, x: float, y: float) -> None:
        if not len(cells):
            return
        side, greedy, bright = self._size * share, estimates.greedy(cells), self._bright(cells)
        # Lengths run from 0, for no arrow, to 4. A lone best action gets a bolder shape.
        lengths = (
            np.ceil(np.sqrt(softmax(estimates.q[cells])) * 4 - 0.8) if estimates.stochastic else greedy * 4
        )
        lone = row_sum((lengths > 0).astype(int)) == 1
        for ink, inked in ((INK, bright), (WHITE, ~bright)):
            for action in range(4):
                bold = sprites.icon("arrow", round(side * 0.72), ink, 90 * action)
                self._stamp(bold, cells[inked & lone & (lengths[:, action] > 0)], x, y)
                for length in np.unique(lengths[~lone, action]):
                    if length > 0:
                        thin = sprites.icon("tie", round(side * length / 4), ink, 90 * action)
                        self._stamp(thin, cells[inked & ~lone & (lengths[:, action] == length)], x, y)

    def _numbers(self, fill: Fill, cells: Ints, lowered: bool) -> None:
        numbers, valued, learned = fill.appraise(cells)
        unknown = self._labels(["?"], [mix(self._theme.floor, self._theme.muted, 0.45)], 0.26)
        self._stamp(unknown[0], cells[~valued])
        cells, inks = cells[valued], (self._guess_ink, WHITE, INK)
        chosen = [inks[ink] for ink in (learned[valued] * (1 + self._bright(cells))).tolist()]
        labels = self._labels(fill.texts(numbers[valued]), chosen, 0.21)
        self._write(labels, cells, 0.5, 0.78 if lowered else 0.5)

    def _q_shades(self, fill: Fill, cells: Ints) -> tuple[Floats, Ints]:
        """Each action's number, and its place among the full shades, the faint ones and then the floor."""
        estimates, values = fill.estimates, per_action(fill.estimates, cells)
        if estimates.stochastic:
            tried = guessed = estimates.known(cells)[:, None]
        else:
            tried, guessed = estimates.learned(cells), values != 0
        shades = fill.scale.shades(values)
        return values, np.where(tried, shades, np.where(guessed, shades + SHADES, -1))

    def _triangles(self, fill: Fill, cells: Ints) -> None:
        colours, floor, size = fill.scale.colours, self._theme.floor, self._size
        paints, seams = [*colours.colours, *colours.faint(floor), floor], diagonals(size)
        places = self._places(cells, seams, 0.5, 0.5)
        for (x, y), four in zip(places, self._q_shades(fill, cells)[1].tolist(), strict=True):
            far, middle = size - 1, (x + size // 2, y + size // 2)
            corners = (x, y), (x + far, y), (x + far, y + far), (x, y + far), (x, y)
            for action, shade in enumerate(four if max(four) >= 0 else ()):
                self._layer.facet((*corners[action : action + 2], middle), paints[shade])
        self._stamp(seams, cells)

    def _q_numbers(self, fill: Fill, cells: Ints) -> None:
        values, shades = self._q_shades(fill, cells)
        inks = [*map(fill.scale.colours.ink, range(SHADES)), *[self._guess_ink] * (SHADES + 1)]
        for action, (down, right) in enumerate(OFFSETS[:4]):
            chosen = [inks[shade] for shade in shades[:, action].tolist()]
            labels = self._labels(fill.texts(values[:, action]), chosen, 0.125, 0.38 if right else 0.46)
            self._write(labels, cells, 0.5 + 0.29 * right, 0.5 + 0.35 * down)

    def _wind(self, cells: Ints) -> None:
        wind = self._grid.wind[cells % self._grid.shape[1]] * ~self._grid.walls[cells]
        for strength in np.unique(wind[wind != 0]).tolist():
            # With a shadow, as it lies on every colour of the scale.
            for colour, shift in ((INK, 0.015), (_AIR, 0.0)):
                gust = sprites.icon("gust", round(self._size * 0.42), colour, 0 if strength > 0 else 180)
                for index in range(min(abs(strength), 4)):
                    self._stamp(gust, cells[wind == strength], 0.87 - 0.1 * index + shift, 0.25 + shift)

    def _mistakes(self, cells: Ints) -> None:
        x, y, share = (0.82, 0.18, 0.24) if self._frame.units >= TRIANGLES else (0.5, 0.5, 0.9)
        self._stamp(sprites.disc(round(self._size * share), (214, 56, 42)), cells, x, y)
        self._stamp(sprites.icon("cross", round(self._size * share * 0.6), WHITE), cells, x, y)

    def _specials(self, cells: Ints) -> None:
        grid, theme, kinds = self._grid, self._theme, self._grid.kind[cells]
        for kind in np.unique(kinds[kinds >= FIRST_SPECIAL]).tolist():
            cell, chosen = grid.cells[kind], cells[kinds == kind]
            assert cell is not None
            solid = self._fill is None or not self._valued or not grid.standing[chosen[0]]
            style: Style = "solid" if solid else "band" if self.four_numbers else "corner"
            labelled = self._numbered and not (self._plain and cell.reward == 0)
            looks = cell, grid.goal_kinds[kind], self._size, labelled, style, theme, self._names[kind]
            tile, figure = special_tile(*looks)
            broken = np.isin(chosen, self._broken)
            self._stamp(tile, chosen[~broken])
            if broken.any():
                self._stamp(special_tile(*looks, broken=True)[0], chosen[broken])
            if figure:
                self.figures += map(figure.move, self._places(chosen, tile, 0.5, 0.5))
        if grid.level.start == "marked":
            x, share = (0.15, 0.2) if self.four_numbers else (0.17, 0.24) if self._numbered else (0.5, 0.8)
            starts = cells[kinds == START_KIND]
            self._stamp(sprites.disc(round(self._size * share), theme.panel), starts, x, x)
            self._stamp(
                typeface.label("S", round(self._size * share * 0.72), theme.text, "Bold"), starts, x, x
            )

    def _beacons(self) -> None:
        """Starts and goals stay findable however small the cells are."""
        grid, theme, side = (
            self._grid,
            self._theme,
            round(min(17 * self._frame.scale, self._frame.window[2] / 8)),
        )
        marks = (
            (grid.goal_cells, sprites.icon("star", round(side * 0.8), theme.gold)),
            (grid.starts, typeface.label("S", round(side * 0.72), theme.text, "Bold")),
        )
        for cells, glyph in marks:
            if len(cells) <= _MOST_BEACONS:
                for place in self._places(cells, backing := sprites.disc(side, theme.panel), 0.5, 0.5):
                    spot = backing.get_rect(topleft=place).clamp(self._surface.get_rect())
                    self._surface.fblits([(backing, spot), (glyph, glyph.get_rect(center=spot.center))])
