"""A canvas that keeps what is drawn on it as shapes and text. It is laid out in pixels, like any other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pygame
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from pygame import FRect, Rect, Surface, Vector2

from agents.support.arrays import Array, Floats
from game.ui.canvas import Canvas, Point
from game.ui.shapes import Cells, Label, Markup, Mortar, Pasted, Turned, shapes_of
from game.ui.theme import RADIUS, Colour, Theme
from game.ui.vector.outlines import Outline, cell_outlines, markup_outlines, paint_of, polygon

MOST_CELLS = 10_000  # a heat map of more is an image
_BLENDED_SIDE = 45  # cells
_BLEED = 6  # pixels


class Words(NamedTuple):
    label: Label
    width: int
    align: str  # the part that stays put, if a reader's font is not ours


class Bitmap(NamedTuple):
    pixels: Array  # (rows, columns, 4)
    size: tuple[int, int]


Item = Outline | Words | Bitmap


@dataclass(frozen=True)
class Mark:
    item: Item
    transform: Transform  # to the sheet's pixels
    bounds: Rect
    clip: Rect
    opacity: float = 1.0
    bleeds: bool = False  # past the edge of its layer, to hide the soft edges of what lies under it
    holes: tuple[Rect, ...] = ()


class Sheet(Surface):
    """A surface whose pixels stay blank."""

    def __init__(self, size: Sequence[int]) -> None:
        super().__init__(size, depth=8)
        self.marks: list[Mark] = []

    def add(self, outline: Outline) -> None:
        low, high = np.min(outline.path.vertices, axis=0), np.max(outline.path.vertices, axis=0)
        bounds = Rect(*low, *(high - low)).inflate(outline.width + 2, outline.width + 2)
        self._keep(Mark(outline, Affine2D(), bounds, self.get_clip()))

    def put(
        self, sprite: Surface, corner: Sequence[float], opacity: float = 1, align: str = "center"
    ) -> Rect:
        place, clip = sprite.get_rect(topleft=(corner[0], corner[1])), self.get_clip()
        shift = Affine2D().translate(*place.topleft)
        if isinstance(sprite, Sheet):
            for mark in sprite.marks:
                own = mark.clip.move(place.topleft)
                if mark.bleeds:
                    own.inflate_ip(2 * _BLEED, 2 * _BLEED)
                moved = mark.bounds.move(place.topleft), own.clip(clip)
                self._keep(Mark(mark.item, mark.transform + shift, *moved, mark.opacity))
        else:
            bleeds = any(isinstance(shape, Mortar) for shape in shapes_of(sprite))
            for item, transform in _items(sprite, shift, align):
                self._keep(Mark(item, transform, place, clip, opacity, bleeds))
        return place.clip(clip)

    def _keep(self, mark: Mark) -> None:
        if mark.opacity > 0 and mark.bounds.colliderect(mark.clip):
            self.marks.append(mark)

    def blit(self, source: Surface, dest: Any = (0, 0)) -> Rect:  # type: ignore[override]
        return self.put(source, dest)

    def fblits(self, sprites: Iterable[tuple[Surface, Any]]) -> None:  # type: ignore[override]
        for sprite, corner in sprites:
            self.put(sprite, corner)

    def fill(self, colour: Colour, rect: Rect | None = None) -> Rect:  # type: ignore[override]
        if area := self.get_clip().clip(self.get_rect() if rect is None else rect):
            self.add(Outline(rectangle(area), paint_of(colour)))
        return area


def rectangle(area: Rect) -> Path:
    return polygon([area.topleft, area.topright, area.bottomright, area.bottomleft])


def _items(sprite: Surface, transform: Transform, align: str) -> Iterator[tuple[Item, Transform]]:
    if not (shapes := shapes_of(sprite)):
        yield Bitmap(_pixels(sprite), sprite.size), transform
    for shape in shapes:
        match shape:
            case Markup(source):
                yield from ((outline, transform) for outline in markup_outlines(source, sprite.width))
            case Label() if shape.text.strip():
                yield Words(shape, sprite.width, align), transform
            case Cells():
                yield from ((item, transform) for item in _cells(shape, sprite.size))
            case Mortar():
                yield _mortar(shape, sprite.get_rect()), transform
            case Pasted(inner, corner):
                yield from _items(inner, Affine2D().translate(*corner) + transform, align)
            case Turned(inner, degrees):
                turn = Affine2D().translate(-inner.width / 2, -inner.height / 2).rotate_deg(-degrees)
                yield from _items(
                    inner, turn.translate(sprite.width / 2, sprite.height / 2) + transform, align
                )


def _rounded(area: Rect | FRect, radius: float) -> Path:
    """It runs the same way round as a `rectangle`."""
    return BoxStyle.Round(0, max(min(radius, area.w / 2, area.h / 2), 0.01))(
        area.x, area.y, area.w, area.h, 1
    )


def _mortar(mortar: Mortar, row: Rect) -> Outline:
    """It reaches as far as the faces of the next rows, or hairlines would show between them."""
    faces = [_rounded(mortar.face.move(x, 0), mortar.radius) for x in range(0, row.w, row.h)]
    top, bottom = mortar.face.bottom - row.h, row.h + mortar.face.top
    around = polygon([(-_BLEED, top), (-_BLEED, bottom), (row.w, bottom), (row.w, top)])
    return Outline(Path.make_compound_path(around, *faces), paint_of(mortar.colour))


def _cells(cells: Cells, size: tuple[int, int]) -> Iterable[Item]:
    picture = cells.picture
    if cells.blended and picture.width > 1:
        picture = pygame.transform.smoothscale(picture, (_BLENDED_SIDE, _BLENDED_SIDE))
    if picture.width * picture.height > MOST_CELLS:
        return [Bitmap(_pixels(picture), size)]
    place = cells.place or (lambda across, down: Vector2(across * size[0], down * size[1]))
    return cell_outlines(_pixels(picture), place)


def _pixels(surface: Surface) -> Array:
    pixels = np.dstack([pygame.surfarray.array3d(surface), pygame.surfarray.array_alpha(surface)])
    return pixels.swapaxes(0, 1)


class Tracing(Canvas):
    surface: Sheet
    _still = 0  # how many marks were there when the last layer was laid or kept

    @classmethod
    def blank(cls, size: tuple[int, int], theme: Theme, scale: float | None = None) -> Self:
        return cls(Sheet(size), theme, scale)

    def layer(self, size: tuple[int, int]) -> Self:
        return self.blank(size, self.theme, self.scale)

    def lay(self, layer: Surface, corner: tuple[int, int]) -> None:
        super().lay(layer, corner)
        self._still = len(self.surface.marks)

    def keep(self, pixels: Rect) -> Surface:
        """A figure is drawn once, so nothing is ever laid again."""
        self._still = len(self.surface.marks)
        return Sheet((1, 1))

    def uncover(self, layer: Surface, corner: tuple[int, int], places: Sequence[Rect]) -> None:
        """By holes in what came after, since drawing the layer again would give each number twice."""
        marks, holes = self.surface.marks, [place.move(corner) for place in places]
        for index in range(self._still, len(marks)):
            marks[index] = replace(marks[index], holes=tuple(marks[index].bounds.collideobjectsall(holes)))

    def _blit(self, sprite: Surface, place: Rect, anchor: str, opacity: float) -> None:
        align = next((side for side in ("left", "right") if side in anchor), "center")
        self.surface.put(sprite, place.topleft, min(opacity, 1), align)

    def fill(self, rect: FRect, colour: Colour) -> None:
        """All but a thin rule is a little larger, or hairlines would show between the cells of a map."""
        area = self.pixels(rect)
        self.surface.fill(colour, area.inflate(2, 2) if min(area.size) > 4 * self.scale else area)

    def fills(self, rects: Floats, colours: Sequence[Colour]) -> None:
        for rect, colour in zip(rects.tolist(), colours, strict=True):
            self.fill(FRect(rect), colour)

    def veil(self, rect: FRect, colour: Colour, opacity: float) -> None:
        self.surface.add(Outline(rectangle(self.pixels(rect)), paint_of(colour, opacity)))

    def box(self, rect: FRect, colour: Colour, radius: float = RADIUS, outline: float = 0) -> None:
        edge, paint = outline * self.scale, paint_of(colour)
        area = FRect(self.pixels(rect)).inflate(-edge, -edge)
        if area.w > 0 and area.h > 0:
            path = _rounded(area, radius * self.scale - edge / 2)
            self.surface.add(Outline(path, None, paint, edge) if edge else Outline(path, paint))

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        paint = paint_of(colour)
        self.surface.add(Outline(polygon([Vector2(point) * self.scale for point in points]), paint, paint, 1))

    def facet(self, points: Sequence[tuple[int, int]], colour: Colour) -> None:
        self.surface.add(Outline(polygon(points), paint_of(colour)))

    def line(self, start: Point, end: Point, colour: Colour, thickness: float = 1) -> None:
        self.curve((start, end), colour, thickness)

    def curve(self, points: Sequence[Point], colour: Colour, thickness: float = 1.6) -> None:
        if len(points) > 1:
            path, cap = Path(np.array(points) * self.scale), "round" if thickness > 2 else "butt"
            self.surface.add(Outline(path, None, paint_of(colour), max(thickness * self.scale, 1), cap))
