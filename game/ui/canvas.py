"""Drawing in layout units, so that one layout serves every window size."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Self

import numpy as np
import pygame
from pygame import FRect, Rect, Surface, Vector2

from agents.support.arrays import Floats
from game.ui import sprites, typeface
from game.ui.theme import BODY, DESIGN_SIZE, RADIUS, Colour, Theme
from game.ui.typeface import Weight

Point = tuple[float, float] | Vector2
Blank = Callable[[tuple[int, int], Theme, float], "Canvas"]  # `blank`, of one kind of canvas
LINE_SPACING = 1.36
_LARGEST_CACHED_BOX = 24_000  # pixels


class Canvas:
    def __init__(self, surface: Surface, theme: Theme, scale: float | None = None, zoom: float = 1.0) -> None:
        """`scale` is pixels to a unit. By default the design size just fits, times `zoom`."""
        self.surface, self.theme = surface, theme
        width, height = surface.get_size()
        self.scale = scale or min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1]) * zoom
        self.area = FRect(0, 0, width / self.scale, height / self.scale)

    @classmethod
    def blank(cls, size: tuple[int, int], theme: Theme, scale: float | None = None) -> Self:
        """On a new surface of so many pixels."""
        return cls(Surface(size, depth=32), theme, scale)

    def layer(self, size: tuple[int, int]) -> Self:
        """One like this, for what is drawn once and laid on this one many times. Layers work in pixels."""
        return type(self)(Surface(size, 0, self.surface), self.theme, self.scale)

    def keep(self, pixels: Rect) -> Surface:
        """What has been drawn there, as a layer."""
        return self.surface.subsurface(pixels).copy()

    def lay(self, layer: Surface, corner: tuple[int, int]) -> None:
        self.surface.blit(layer, corner)

    def uncover(self, layer: Surface, corner: tuple[int, int], places: Sequence[Rect]) -> None:
        """Bring these places of the last layer back in front of whatever was drawn since."""
        self.surface.blits([(layer, place.move(corner), place) for place in places], False)

    def px(self, units: float) -> int:
        return round(units * self.scale)

    def pixels(self, rect: FRect) -> Rect:
        scale = self.scale
        left, top = round(rect.x * scale), round(rect.y * scale)
        return Rect(left, top, round(rect.right * scale) - left, round(rect.bottom * scale) - top)

    def units(self, rect: Rect | FRect) -> FRect:
        scale = self.scale
        return FRect(rect.x / scale, rect.y / scale, rect.w / scale, rect.h / scale)

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixels(rect).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def fill(self, rect: FRect, colour: Colour) -> None:
        sprites.fill(self.surface, colour, self.pixels(rect))

    def fills(self, rects: Floats, colours: Sequence[Colour]) -> None:
        """Many at once, from rows of x, y, width and height."""
        edges = (np.hstack([rects[:, :2], rects[:, :2] + rects[:, 2:]]) * self.scale).round(6).round()
        edges[:, 2:] -= edges[:, :2]
        clip = self.surface.get_clip().clip
        for area, colour in zip(edges.tolist(), colours, strict=True):
            self.surface.fill(colour, clip(area))

    def veil(self, rect: FRect, colour: Colour, opacity: float) -> None:
        area = self.pixels(rect)
        strip = Surface((max(area.w, 0), 32), pygame.SRCALPHA)
        strip.fill((*colour, round(255 * opacity)))
        with self.clipped(rect):
            self.surface.fblits([(strip, (area.x, y)) for y in range(area.y, area.bottom, 32)])

    def fade(self, rect: FRect, colour: Colour, downward: bool) -> None:
        area = self.pixels(rect)
        if area.w > 0 and area.h > 0:
            self.surface.blit(sprites.fade(area.size, colour, downward), area)

    def box(self, rect: FRect, colour: Colour, radius: float = RADIUS, outline: float = 0) -> None:
        """A rounded rectangle: filled, or an outline of that thickness."""
        area = self.pixels(rect)
        if area.w <= 0 or area.h <= 0:
            return
        corner = min(self.px(radius), area.w // 2, area.h // 2)
        edge = max(self.px(outline), 1) if outline else 0
        if area.w * area.h < _LARGEST_CACHED_BOX:
            self.surface.blit(sprites.box(area.size, colour, corner, edge), area)
        else:
            sprites.paint_box(self.surface, area, colour, corner, edge)

    def panel(self, rect: FRect) -> None:
        self.box(rect, self.theme.panel)

    def sprite(self, sprite: Surface, at: Point, anchor: str = "center", opacity: float = 1.0) -> FRect:
        place = sprite.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self._blit(sprite, place, anchor, opacity)
        return self.units(place)

    def stamp(self, pieces: Sequence[Surface], middles: Floats) -> list[Rect]:
        """Many sprites at once. Returns where they are, in pixels."""
        pixels = (middles * self.scale).round().tolist()
        places = [piece.get_rect(center=at) for piece, at in zip(pieces, pixels, strict=True)]
        self.surface.fblits(list(zip(pieces, places, strict=True)))
        return places

    def _blit(self, sprite: Surface, place: Rect, anchor: str, opacity: float) -> None:
        if opacity < 1:
            sprite = sprite.copy()
            sprite.set_alpha(round(255 * max(opacity, 0)))
        self.surface.blit(sprite, place)

    def disc(
        self, at: Point, radius: float, colour: Colour, outline: float = 0, opacity: float = 1.0
    ) -> None:
        edge = max(self.px(outline), 1) if outline else 0
        self.sprite(sprites.disc(max(self.px(2 * radius), 1), colour, edge), at, opacity=opacity)

    def icon(
        self, name: str, at: Point, size: float, colour: Colour, degrees: int = 0, opacity: float = 1.0
    ) -> None:
        self.sprite(sprites.icon(name, self.px(size), colour, degrees), at, opacity=opacity)

    def text(
        self,
        text: str,
        at: Point,
        size: float = BODY,
        colour: Colour | None = None,
        weight: Weight = "",
        anchor: str = "midleft",
        width: float | None = None,
        opacity: float = 1.0,
    ) -> FRect:
        """One line, placed by a Rect attribute. Given a width, it never exceeds it."""
        pixels = self.px(size)
        if width is not None:
            text, pixels = typeface.fitted(text, pixels, weight, self.px(width))
        return self.sprite(
            typeface.label(text, pixels, colour or self.theme.text, weight), at, anchor, opacity
        )

    def upright(self, text: str, at: Point, size: float, colour: Colour) -> None:
        """Centred, and reading upwards."""
        self.sprite(sprites.turned(typeface.label(text, self.px(size), colour), 90), at)

    def measure(self, text: str, size: float = BODY, weight: Weight = "") -> float:
        return typeface.label(text, self.px(size), self.theme.text, weight).get_width() / self.scale

    def wrap(self, text: str, width: float, size: float = BODY, weight: Weight = "") -> tuple[str, ...]:
        return typeface.wrapped(text, self.px(size), weight, self.px(width))

    def paragraph(
        self, text: str, rect: FRect, size: float = BODY, colour: Colour | None = None, centred: bool = False
    ) -> float:
        """Wrapped text, ending in an ellipsis if it is too long. Returns the height used."""
        lines, pitch = list(self.wrap(text, rect.w, size)), size * LINE_SPACING
        room = max(int(rect.h / pitch + 0.01), 1)
        if len(lines) > room:
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        x, anchor = (rect.centerx, "center") if centred else (rect.x, "midleft")
        for index, line in enumerate(lines):
            self.text(line, (x, rect.y + (index + 0.5) * pitch), size, colour, "", anchor, rect.w + 1)
        return len(lines) * pitch

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.aalines(self.surface, colour, True, scaled)
        pygame.draw.polygon(self.surface, colour, [(round(x), round(y)) for x, y in scaled])

    def facet(self, points: Sequence[tuple[int, int]], colour: Colour) -> None:
        """A quick polygon in pixels, whose rough edges are to be covered."""
        pygame.draw.polygon(self.surface, colour, points)

    def line(self, start: Point, end: Point, colour: Colour, thickness: float = 1) -> None:
        """Smooth, with round ends once it is thick enough to show them."""
        scale, width = self.scale, max(self.px(thickness), 1)
        pygame.draw.aaline(self.surface, colour, Vector2(start) * scale, Vector2(end) * scale, width)
        if width > 3:
            for point in (start, end):
                self.sprite(sprites.disc(width, colour), point)

    def dashed(self, start: Point, end: Point, colour: Colour, thickness: float = 1, dash: float = 5) -> None:
        origin, span = Vector2(start), Vector2(end) - start
        pieces = min(max(round(span.length() / dash), 1), 400) | 1
        marks = [origin + span * (index / pieces) for index in range(pieces + 1)]
        for first, second in list(pairwise(marks))[::2]:
            self.line(first, second, colour, thickness)

    def curve(self, points: Sequence[Point], colour: Colour, thickness: float = 1.6) -> None:
        """A thin smooth line through many points."""
        if len(points) < 2:
            return
        reach = max(thickness * self.scale - 1, 0) / 2
        for right, down in ((0, 0), (0, -reach), (0, reach), (-reach, 0), (reach, 0))[
            : 5 if reach > 0.6 else 3
        ]:
            shifted = [(x * self.scale + right, y * self.scale + down) for x, y in points]
            pygame.draw.aalines(self.surface, colour, False, shifted)
