"""What a press on the board does."""

from typing import Protocol

from game.ui.gui import Gui
from game.ui.views.maze.camera import Frame
from game.ui.views.view import Hands
from game.worlds.finite.maze.edits import toggle_walls
from game.worlds.finite.maze.level import WALL, MazeLevel, Position
from game.worlds.finite.maze.strokes import line


class Tool(Protocol):
    """The mouse gives press, drags and release. The keyboard gives `enter`, and `moved` for its cursor."""

    inspects: bool  # whether the card of a cell's numbers shows while this tool is in use

    @property
    def buttons(self) -> tuple[int, ...]:
        """The mouse buttons that it takes. The others pan."""

    def press(self, hands: Hands, cell: Position, erase: bool = False) -> None: ...
    def drag(self, hands: Hands, cell: Position) -> None: ...
    def release(self, hands: Hands, cell: Position) -> None: ...
    def enter(self, hands: Hands, cell: Position) -> None: ...
    def moved(self, hands: Hands, cell: Position) -> None: ...
    def draw(self, gui: Gui, frame: Frame) -> None: ...


class WallToggle:
    """A stroke builds walls, or if it begins on one, removes them."""

    inspects = True
    buttons = (1,)

    def __init__(self) -> None:
        self._last: Position | None = None
        self._building = True
        self._stroke = object()

    def press(self, hands: Hands, cell: Position, erase: bool = False) -> None:
        assert isinstance(hands.level, MazeLevel)
        self._last, self._stroke = cell, object()
        self._building = hands.level.symbol(cell) != WALL
        self.drag(hands, cell)

    def drag(self, hands: Hands, cell: Position) -> None:
        assert isinstance(hands.level, MazeLevel)
        if self._last is not None:
            hands.edit(
                toggle_walls(hands.level, line(self._last, cell), self._building), "walls", self._stroke
            )
            self._last = cell

    def release(self, hands: Hands, cell: Position) -> None:
        self._last = None

    def enter(self, hands: Hands, cell: Position) -> None:
        self.press(hands, cell)
        self.release(hands, cell)

    def moved(self, hands: Hands, cell: Position) -> None:
        pass

    def draw(self, gui: Gui, frame: Frame) -> None:
        pass
