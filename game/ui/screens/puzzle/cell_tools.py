"""Putting tiles down and painting arrows, in a world of cells."""

from functools import partial

from pygame import FRect, Vector2

from game.play.puzzles.attempt import Attempt, Position
from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_top
from game.ui.screens.puzzle.work import Work
from game.ui.theme import BODY, CONTROL_RADIUS, INK, SMALL, WHITE, mix
from game.ui.views.view import Cells
from game.ui.widgets.buttons import key_cap

BOARD = "cells"
_CLOCKWISE = ((0, 1), (1, 0), (0, -1), (-1, 0))  # from up, as (right, up)


class CellTools:
    def __init__(self, gui: Gui, work: Work, cells: Cells) -> None:
        self._gui, self._work, self._cells = gui, work, cells
        attempt = work.attempt
        self._paints = attempt.table.play == "paint"
        self._brushes: list[str | None] = [*attempt.table.place, *[None] * self._paints]  # None paints
        self._brush = self._brushes[0]
        self._actions = [attempt.world.steer(*way) for way in _CLOCKWISE]
        self.cursor = cells.first_cell(attempt.level)
        self._dragged: list[Position] = []
        self._moving = Key.NUDGE if attempt.table.play in ("walk", "teach") else Key.MOVE  # arrows may walk

    def commands(self) -> list[Command]:
        painting = self._brush is None
        return [
            Command(self._moving, hint="Choose a cell", on_press=self._move),
            Command(
                Key.USE,
                lambda: self._use(self.cursor),
                "Turn its arrow" if painting else "Put down or pick up",
            ),
            *([Command(Key.NUDGE, on_press=self._paint_toward)] if painting else []),
            Command(Key.BRUSH, on_press=lambda press: self._take(int(press.chord) - 1)),
            Command(Key.ERASE, lambda: self._erase(self.cursor)),
        ]

    def _take(self, index: int) -> None:
        if index < len(self._brushes):
            self._brush = self._brushes[index]
            if self._gui.focus:
                self._gui.focus = BOARD

    def _move(self, press: Press) -> bool:
        if press.chord not in self._moving.chords:
            return False
        (rows, columns), (right, up) = self._work.attempt.level.shape or (1, 1), press.direction
        self.cursor = (
            min(max(self.cursor[0] - up, 0), rows - 1),
            min(max(self.cursor[1] + right, 0), columns - 1),
        )
        self._gui.focus = BOARD
        self._cells.reveal(self.cursor)
        return True

    def _use(self, cell: Position) -> None:
        self._work.offer(partial(self._used, self._work.attempt, cell))

    def _used(self, attempt: Attempt, cell: Position) -> Attempt:
        if (symbol := self._brush) is None:
            turns = [None, *self._actions, None]
            return attempt.paint(cell, turns[turns.index(attempt.arrow(cell)) + 1])
        if attempt.placed.get(cell) == symbol:
            return attempt.remove(cell)
        if attempt.table.place[symbol] == 1:  # the only one of its kind simply moves
            for position in [position for position, other in attempt.placed.items() if other == symbol]:
                attempt = attempt.remove(position)
        return attempt.place(cell, symbol)

    def _erase(self, cell: Position) -> None:
        attempt = self._work.attempt
        rubs = self._paints and cell not in attempt.placed
        self._work.offer(partial(attempt.paint, cell, None) if rubs else partial(attempt.remove, cell))

    def _paint(self, cell: Position, way: tuple[int, int]) -> None:
        self._work.offer(partial(self._work.attempt.paint, cell, self._work.attempt.world.steer(*way)))

    def _paint_toward(self, press: Press) -> None:
        self._paint(self.cursor, press.direction)

    def _pointer(self, event: Pointer) -> None:
        """A click uses the tool. A drag lays a line of tiles, or paints arrows the way that it goes."""
        self.cursor = cell = self._cells.cell_at(event.at)
        if event.phase == "down":
            self._dragged = [cell]
            if event.button == 3:
                self._erase(cell)
            elif self._brush:
                self._use(cell)
        elif event.button == 3 or not self._dragged:
            return
        elif event.phase == "up":
            if self._brush is None and len(self._dragged) == 1:
                self._use(cell)
        elif cell != (last := self._dragged[-1]):
            self._dragged.append(cell)
            placed, way = self._work.attempt.placed, (cell[1] - last[1], last[0] - cell[0])
            if self._brush is None and way in _CLOCKWISE:
                self._paint(last, way)
            elif self._brush and self._dragged[0] in placed and cell not in placed:
                self._use(cell)

    def draw_over_board(self, usable: bool) -> None:
        gui, canvas, attempt, cells = self._gui, self._gui.canvas, self._work.attempt, self._cells
        window = cells.window()
        control = Control(BOARD, window, lambda: self._use(self.cursor), self._pointer, self._move)
        hovered = usable and gui.add(control)
        with canvas.clipped(window):
            for cell in attempt.placed:
                rect = cells.cell_rect(cell)
                canvas.disc(
                    Vector2(rect.bottomleft) + Vector2(0.15, -0.15) * rect.w, rect.w * 0.05, canvas.theme.gold
                )
            keyed = usable and gui.focus == BOARD
            if hovered and gui.mouse is not None and gui.aimed == BOARD:
                self._mark(cells.cell_at(gui.mouse))
            elif keyed:
                self._mark(self.cursor)

    def _mark(self, cell: Position) -> None:
        canvas, attempt, rect = self._gui.canvas, self._work.attempt, self._cells.cell_rect(cell)
        if self._brush and attempt.level.symbol(cell) == attempt.level.floor:
            icon, colour = self._cells.look(attempt.level, self._brush, canvas.theme)
            canvas.icon(icon, rect.center, rect.w * 0.5, colour, opacity=0.45)
        canvas.box(rect, INK, rect.w * 0.1, 4.5)
        canvas.box(rect, WHITE, rect.w * 0.1, 3)

    def draw_tools(self, rest: FRect) -> None:
        gui, canvas, theme, attempt = self._gui, self._gui.canvas, self._gui.canvas.theme, self._work.attempt
        several = len(self._brushes) > 1
        for index, symbol in enumerate(self._brushes):
            row, name, chosen = take_top(rest, 56, 8), f"tool {symbol or 'arrows'}", symbol == self._brush
            hovered = gui.add(Control(name, row, partial(self._take, index), focusable=several))
            canvas.box(row, mix(theme.raised, theme.text, 0.1 * hovered), CONTROL_RADIUS)
            if chosen:
                canvas.box(row, theme.gold, CONTROL_RADIUS, 2)
            icon, colour = self._cells.look(attempt.level, symbol, theme) if symbol else ("arrow", theme.gold)
            canvas.icon(icon, (row.x + 30, row.centery), 32, colour)
            title = attempt.name_of(symbol).capitalize() if symbol else "Arrows"
            left = attempt.tiles_left[symbol] if symbol else attempt.moves_left
            does = self._cells.effect(attempt.level, symbol) if symbol else "It must follow them"
            canvas.text(
                f"{title} · {left:,} left",
                (row.x + 58, row.centery - 10),
                BODY + 1,
                weight="Semibold",
                width=row.w - 96,
            )
            canvas.text(does, (row.x + 58, row.centery + 11), SMALL, theme.muted, width=row.w - 96)
            if several and index < len(Key.BRUSH.chords):
                key_cap(canvas, str(index + 1), row.right - 34, row.centery)
            gui.ring(name, row)
