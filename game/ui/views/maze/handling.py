"""Mouse and keys on a maze: the cursor, the camera and the tool in hand."""

from functools import partial

from pygame import Vector2

from game.ui.gui import Gui, Pointer
from game.ui.keys import Command, Key, Press
from game.ui.views.maze.camera import Camera, Frame
from game.ui.views.maze.tools import Tool, WallToggle
from game.ui.views.view import Hands
from game.worlds.finite.maze.level import Position

_ZOOM_STEP = 1.25


class Handling:
    """Shared by the panes of a split view."""

    def __init__(self) -> None:
        self.camera = Camera()
        self.tool: Tool = WallToggle()
        self.cursor: Position | None = None  # the keyboard's
        self.hovered: Position | None = None
        self.frame: Frame | None = None  # the first pane's, as last drawn
        self.home: Position = (0, 0)  # where the cursor first appears
        self._mouse = Vector2()

    @property
    def chosen(self) -> Position | None:
        """The cell that the user is pointing at, with whichever device moved last."""
        return self.cursor or self.hovered

    def fit(self, frame: Frame, home: Position) -> None:
        self.frame, self.home, self.hovered = frame, home, None
        if self.cursor:
            self._place_cursor(*self.cursor)

    def hover(self, frame: Frame, at: Vector2) -> None:
        self.hovered = frame.cell(at)
        if at != self._mouse:
            self._mouse, self.cursor = Vector2(at), None

    def pointer(self, hands: Hands | None, frame: Frame, pointer: Pointer) -> None:
        if hands is None or pointer.button not in self.tool.buttons:
            self.camera.centre -= pointer.moved / frame.units
        elif hands.level.shape == frame.shape:
            self.cursor, self.hovered = None, (cell := frame.cell(pointer.at))
            if pointer.phase == "down":
                self.tool.press(hands, cell, erase=pointer.button == 3)
            else:
                (self.tool.drag if pointer.phase == "drag" else self.tool.release)(hands, cell)

    def wheel(self, gui: Gui, frame: Frame, clicks: float) -> None:
        about = None if gui.mouse is None else frame.point(gui.mouse)
        self.camera.zoom_by(_ZOOM_STEP ** min(max(clicks, -8), 8), frame, about)

    def key(self, hands: Hands | None, press: Press) -> bool:
        """While the board has the focus, plain arrows move the cursor."""
        if press.chord not in Key.MOVE.chords:
            return False
        self.move_cursor(hands, press)
        return True

    def move_cursor(self, hands: Hands | None, press: Press, cells: int = 1) -> None:
        if self.frame is None:
            return
        right, up = press.direction if self.cursor else (0, 0)
        row, column = self.cursor or self.hovered or self.home
        cell = self._place_cursor(row - up * cells, column + right * cells)
        self.camera.reveal(cell, self.frame)
        if hands:
            self.tool.moved(hands, cell)

    def commands(self, hands: Hands | None) -> list[Command]:
        commands = [
            Command(Key.NUDGE, on_press=partial(self.move_cursor, hands)),
            Command(Key.ZOOM_IN, partial(self.zoom, 1)),
            Command(Key.ZOOM_OUT, partial(self.zoom, -1)),
            Command(Key.PAN, on_press=self._pan),
        ]
        if hands and self.cursor and self.frame and hands.level.shape == self.frame.shape:
            commands.append(Command(Key.USE, partial(self.tool.enter, hands, self.cursor)))
        return commands

    def zoom(self, steps: int) -> None:
        if self.frame:
            about = Vector2(self.cursor[1] + 0.5, self.cursor[0] + 0.5) if self.cursor else None
            self.camera.zoom_by(_ZOOM_STEP ** (2 * steps), self.frame, about)

    def _pan(self, press: Press) -> None:
        if self.frame:
            self.camera.centre += Vector2(press.direction[0], -press.direction[1]) * 80 / self.frame.units

    def _place_cursor(self, row: int, column: int) -> Position:
        assert self.frame
        rows, columns = self.frame.shape
        self.cursor = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        return self.cursor
