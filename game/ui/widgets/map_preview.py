"""A map that is being imported: each cell drawn as what it is taken to mean, with the file's own symbol."""

import numpy as np
import pygame
from pygame import FRect, Surface

from game.files.maps.drawing import Drawing
from game.files.maps.symbols import GOAL, PIT, START, WALL, Meaning
from game.ui.canvas import Canvas
from game.ui.layout import centred
from game.ui.theme import WHITE, Colour, Theme, miniature, mix
from game.worlds.finite.maze.grid import symbols_of
from game.worlds.finite.maze.level import MazeLevel

_LARGEST_CELL, _SMALLEST_LABELLED, _SMALLEST_MARK = 64, 20, 14
_MOST_MARKS = 200


def _look(meaning: Meaning, theme: Theme) -> tuple[str, Colour]:
    if not isinstance(meaning, str):
        meaning = GOAL if meaning > 0 else PIT
    icons = {START: ("start", theme.accent), GOAL: ("star", theme.gold), PIT: ("pit", theme.bad)}
    return icons.get(meaning, ("", theme.wall if meaning == WALL else theme.floor))


def draw_cell(canvas: Canvas, rect: FRect, meaning: Meaning, symbol: str, pointed: bool = False) -> None:
    theme = canvas.theme
    icon, colour = _look(meaning, theme)
    canvas.box(rect, mix(theme.floor, colour, 0.2) if icon else colour, rect.w * 0.1)
    if pointed or meaning != WALL:
        canvas.box(rect, theme.text if pointed else theme.line, rect.w * 0.1, 1.5 if pointed else 1)
    has_room = bool(symbol.strip()) and (rect.w > 2 * _SMALLEST_LABELLED or not icon)
    if icon:
        lift, share = (0.16, 0.45) if has_room else (0, 0.62)
        canvas.icon(icon, (rect.centerx, rect.centery - lift * rect.h), share * rect.w, colour)
    if has_room:
        ink = WHITE if meaning == WALL else theme.text if icon else theme.muted
        at = (rect.centerx, rect.centery + 0.28 * rect.h * bool(icon))
        canvas.text(
            symbol, at, min(rect.w * (0.3 if icon else 0.55), 20), ink, "Semibold", "center", rect.w - 4
        )


class MapPreview:
    def __init__(self) -> None:
        self._shown: object = None  # what the picture and the marks are of
        self._picture = Surface((0, 0))
        self._marks: list[tuple[int, int, Meaning]] = []

    def draw(
        self, canvas: Canvas, rect: FRect, drawing: Drawing, level: MazeLevel | None, pointed: str | None
    ) -> None:
        """`level` adds a start and a goal that the map lacks. The cells of the `pointed` symbol stand out."""
        grid = drawing.grid
        rows, columns = grid.codes.shape
        size = min(rect.w / columns, rect.h / rows, _LARGEST_CELL)
        board = centred(rect, size * columns, size * rows)
        if (shown := (drawing, level, pointed, canvas.theme, canvas.pixels(board))) != self._shown:
            self._shown, self._marks = shown, _marks(level)
            if size < _SMALLEST_LABELLED:
                self._picture = _picture(canvas, board, drawing, pointed)

        def cell(row: int, column: int, meaning: Meaning | None, side: float) -> None:
            place = FRect(board.x + column * size, board.y + row * size, size, size)
            symbol = grid.symbols[grid.codes[row, column]]
            meaning = drawing.key.meanings[symbol] if meaning is None else meaning
            label = symbol if size >= _SMALLEST_LABELLED else ""
            draw_cell(canvas, centred(place, side, side), meaning, label, symbol == pointed)

        if size < _SMALLEST_LABELLED:
            canvas.sprite(self._picture, board.center)
        else:
            for row, column in np.ndindex(rows, columns):
                cell(row, column, None, 0.96 * size)
        for mark in self._marks:
            cell(*mark, max(0.96 * size, _SMALLEST_MARK))


def _marks(level: MazeLevel | None) -> list[tuple[int, int, Meaning]]:
    """Starts and goals, unless there are so many that they would hide the map."""
    found: list[tuple[int, int, Meaning]] = []
    for meaning, ours in ((START, "S"), (GOAL, "G")):
        if level and np.count_nonzero(cells := symbols_of(level) == ord(ours)) <= _MOST_MARKS:
            found += [(row, column, meaning) for row, column in np.argwhere(cells).tolist()]
    return found


def _picture(canvas: Canvas, board: FRect, drawing: Drawing, pointed: str | None) -> Surface:
    theme, grid = miniature(canvas.theme), drawing.grid
    colours = [
        mix(_look(drawing.key.meanings[symbol], theme)[1], theme.accent, 0.4 * (symbol == pointed))
        for symbol in grid.symbols
    ]
    cells = pygame.surfarray.make_surface(np.array(colours, np.uint8).take(grid.codes.T, axis=0))
    width, height = (max(side, 1) for side in canvas.pixels(board).size)
    scale = pygame.transform.scale if width >= cells.width else pygame.transform.smoothscale
    return scale(cells, (width, height))
