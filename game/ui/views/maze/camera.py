"""Which part of a maze is on screen, and how large."""

import math
from dataclasses import dataclass

from pygame import FRect, Rect, Vector2

from game.worlds.finite.maze.level import Position

_LARGEST_CELL = 150  # layout units
_WHOLE_PIXELS = 5  # cells at least this large are all the same number of pixels


@dataclass(frozen=True)
class Frame:
    """A camera's result for one drawing, in pixels."""

    window: tuple[int, int, int, int]  # the visible part of the board
    origin: tuple[int, int]  # the corner of cell (0, 0)
    size: float
    scale: float  # pixels to a layout unit
    shape: tuple[int, int]

    @property
    def units(self) -> float:
        """A cell's side in layout units."""
        return self.size / self.scale

    @property
    def rows(self) -> slice:
        return self._span(1, self.shape[0])

    @property
    def columns(self) -> slice:
        return self._span(0, self.shape[1])

    def _span(self, axis: int, count: int) -> slice:
        near = self.window[axis] - self.origin[axis]
        first = min(max(int(near / self.size), 0), count - 1)
        return slice(first, min(max(math.ceil((near + self.window[axis + 2]) / self.size), first + 1), count))

    def rect(self, cell: tuple[float, ...]) -> FRect:
        """In layout units."""
        x, y = self.origin[0] + cell[1] * self.size, self.origin[1] + cell[0] * self.size
        return FRect(x / self.scale, y / self.scale, self.units, self.units)

    def centre(self, cell: tuple[float, ...]) -> Vector2:
        return Vector2(self.rect(cell).center)

    def point(self, at: Vector2) -> Vector2:
        """Layout units to (column, row), with fractions."""
        return (at * self.scale - self.origin) / self.size

    def cell(self, at: Vector2) -> Position:
        """The nearest cell."""
        column, row = self.point(at)
        return min(max(int(row), 0), self.shape[0] - 1), min(max(int(column), 0), self.shape[1] - 1)


class Camera:
    def __init__(self) -> None:
        self.zoom = 1.0  # 1 shows the whole maze
        self.centre = Vector2()  # (column, row)

    def frame(self, area: Rect, shape: tuple[int, int], scale: float) -> Frame:
        rows, columns = shape
        largest = _LARGEST_CELL * scale
        fit = min(max(area.w, 1) / columns, max(area.h, 1) / rows, largest)
        self.zoom = min(max(self.zoom, 1.0), largest / fit)
        size = fit * self.zoom
        size = math.floor(size) if size >= _WHOLE_PIXELS else size
        for axis, count in enumerate((columns, rows)):
            half = min(area.size[axis] / size, count) / 2
            self.centre[axis] = min(max(self.centre[axis], half), count - half)
        x, y = Vector2(area.center) - self.centre * size
        board = Rect(round(x), round(y), max(round(columns * size), 1), max(round(rows * size), 1))
        window = board.clip(area)
        return Frame((window.x, window.y, window.w, window.h), board.topleft, size, scale, shape)

    def zoom_by(self, factor: float, frame: Frame, about: Vector2 | None) -> None:
        """Keeps the point `about` (column, row) where it is on screen."""
        factor = max(min(factor, _LARGEST_CELL / frame.units), 1 / self.zoom)
        self.zoom *= factor
        if about is not None:
            self.centre = about + (self.centre - about) / factor

    def reveal(self, cell: tuple[float, ...], frame: Frame) -> None:
        for axis, place in enumerate((cell[1] + 0.5, cell[0] + 0.5)):
            reach = max(frame.window[axis + 2] / frame.size / 2 - 1.5, 0)
            self.centre[axis] = min(max(self.centre[axis], place - reach), place + reach)
