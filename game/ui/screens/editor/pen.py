"""Turns presses and cursor moves into strokes. The mouse and the keyboard drive the same three steps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from agents.support.arrays import Ints
from game.ui.gui import Gui
from game.ui.screens.editor.tool import Tool
from game.ui.views.maze.camera import Frame
from game.ui.views.view import Hands
from game.worlds.finite.maze.edits import paint
from game.worlds.finite.maze.level import MazeLevel, Position
from game.worlds.finite.maze.strokes import line, rectangle

NO_CELLS: Ints = np.empty((0, 2), np.intp)
# Finds the area around a cell, perhaps in the background, and hands it on.
FindArea = Callable[[Position, Callable[[Ints], None]], None]


class Pen:
    inspects = False

    def __init__(self, tool: Tool, find_area: FindArea, draw: Callable[[Gui, Frame], None]) -> None:
        self.tool, self._find_area, self._draw = tool, find_area, draw
        self.anchor: Position | None = None  # where a line or rectangle began, or where the paint last was
        self.erasing = False
        self.by_key = False
        self.entrances = NO_CELLS  # teleports that wait for their target
        self._stroke = object()

    @property
    def buttons(self) -> tuple[int, ...]:
        return () if self.tool.shape == "pan" else (1, 3)

    @property
    def aiming(self) -> bool:
        """Whether the next press picks a teleport's target."""
        return self.anchor is None and len(self.entrances) > 0

    @property
    def tracing(self) -> bool:
        """Whether the pen is down, so that the cursor paints as it moves."""
        return self.by_key and self.anchor is not None and self.tool.shape == "paint"

    def cancel(self) -> bool:
        pending = self.anchor is not None or self.aiming
        self.anchor, self.entrances, self.erasing, self.by_key = None, NO_CELLS, False, False
        return pending

    def outline(self, cell: Position) -> Ints:
        """The cells from the anchor to here."""
        if self.anchor is None:
            return np.array([cell])
        if self.tool.shape == "rectangle":
            return rectangle(self.anchor, cell, self.tool.solid or self.erasing)
        return line(self.anchor, cell)

    def press(self, hands: Hands, cell: Position, erase: bool = False) -> None:
        if self.aiming:
            self._aim(hands, None if erase else cell)
            return
        if self.by_key and self.tool.shape != "paint" and not erase:
            self.by_key = False  # a click can finish what Enter began
            return
        self.cancel()
        self.erasing, self._stroke = erase, object()
        if self.tool.shape == "fill" and (erase or not self.tool.moves_start):
            self._find_area(cell, lambda cells: self._apply(hands, cells, erase))
            self.erasing = False
        else:
            self.anchor = cell
            self.drag(hands, cell)

    def drag(self, hands: Hands, cell: Position) -> None:
        if self.anchor is not None and self.tool.shape == "paint":
            cells, self.anchor = self.outline(cell), cell
            self._apply(hands, cells, self.erasing)

    def release(self, hands: Hands, cell: Position) -> None:
        if self.anchor is not None:
            cells, erase = self.outline(cell), self.erasing
            self.anchor, self.erasing, self.by_key = None, False, False
            self._apply(hands, np.array([cell]) if self.tool.moves_start and not erase else cells, erase)

    def enter(self, hands: Hands, cell: Position) -> None:
        if self.anchor is not None:
            self.release(hands, cell)
            return
        self.press(hands, cell)
        if self.tool.shape in ("line", "rectangle") and not self.tool.moves_start:
            self.by_key = self.anchor is not None
        else:
            self.release(hands, cell)

    def trace(self, hands: Hands, cell: Position) -> None:
        """Put the pen down, or lift it."""
        if self.tracing:
            self.release(hands, cell)
        else:
            self.cancel()
            self.tool.shape = "paint"
            self.press(hands, cell)
            self.by_key = True

    def erase(self, hands: Hands, cell: Position) -> None:
        """This cell, or all of the line or rectangle that has been begun."""
        self.erasing = True
        cells = self.outline(cell)
        self.cancel()
        self._stroke = object()
        self._apply(hands, cells, erase=True)

    def moved(self, hands: Hands, cell: Position) -> None:
        if self.tracing:
            self.drag(hands, cell)

    def draw(self, gui: Gui, frame: Frame) -> None:
        self._draw(gui, frame)

    def _apply(self, hands: Hands, cells: Ints, erase: bool) -> None:
        level, tool = hands.level, self.tool
        assert isinstance(level, MazeLevel)
        if erase:
            hands.edit(paint(level, cells, tool.eraser), "erasing", self._stroke)
        elif tool.kind == "teleport":
            self.entrances = np.concatenate([self.entrances, cells])
        else:
            label = "moving the start" if tool.moves_start else tool.noun
            hands.edit(paint(level, cells, tool.brush(level)), label, self._stroke)

    def _aim(self, hands: Hands, target: Position | None) -> None:
        level, cells = hands.level, self.entrances
        assert isinstance(level, MazeLevel)
        self.cancel()
        if target is not None:
            hands.edit(paint(level, cells, replace(self.tool.brush(level), target=target)), self.tool.noun)
