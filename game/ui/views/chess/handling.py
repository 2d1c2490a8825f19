"""Moving a piece, by dragging, by two clicks, or with a cursor and Enter."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import Vector2

from game.ui.gui import Pointer
from game.ui.keys import Press
from game.ui.views.chess.board import KING, Squares
from game.worlds.finite.chess.board import Position


class Option(NamedTuple):
    """Somewhere that a piece may be put."""

    piece: int
    square: int
    take: Callable[[], object]


class Handling:
    def __init__(self) -> None:
        self.cursor: int | None = None  # the keyboard's, once it has been used
        self.held: int | None = None  # the piece that was picked up
        self.dragged_to: Vector2 | None = None
        self.dropped: tuple[int, int] | None = None  # the piece that was last dragged, and where to
        self.in_doubt = False  # the last choice was of a square that two pieces can reach
        self._position = Position(0, 0, 0)
        self._options: list[Option] = []
        self._careful = False
        self._touch: Callable[[], object] | None = None

    def offer(
        self, position: Position, options: list[Option], touch: Callable[[], object] | None, careful: bool
    ) -> None:
        """At every drawing. `touch` hears of any use of the board. If `careful`, only a held piece moves."""
        if position != self._position:
            self.held, self.in_doubt = None, False
        self._position, self._options, self._touch, self._careful = position, options, touch, careful

    @property
    def options(self) -> list[Option]:
        """Those of the piece in hand, or else all."""
        return [option for option in self._options if self.held in (None, option.piece)]

    def arrow(self, press: Press) -> None:
        """The first press shows the cursor, on a piece that can move."""
        if self.cursor is None:
            self.cursor = self._position[self._options[0].piece if self._options else KING]
        else:
            (rank, file), (right, up) = divmod(self.cursor, 8), press.direction
            self.cursor = 8 * min(max(rank + up, 0), 7) + min(max(file + right, 0), 7)
        self._touched()

    def enter(self) -> None:
        if self.cursor is not None:
            self._use(self.cursor)

    def pointer(self, squares: Squares, pointer: Pointer) -> None:
        square = squares.under(pointer.at)
        if pointer.button != 1:
            return
        if pointer.phase == "down" and square is not None:
            self.cursor = None
            self._use(square)
        elif pointer.phase == "drag" and self.held is not None:
            self.dragged_to = pointer.at
        elif pointer.phase == "up":
            dragged, self.dragged_to = self.dragged_to is not None, None
            if dragged and self.held is not None and any(option.square == square for option in self.options):
                assert square is not None
                self.dropped = self.held, square
                self._use(square)

    def _use(self, square: int) -> None:
        ready = [] if self._careful and self.held is None else self.options
        there = [option for option in ready if option.square == square]
        movable = {self._position[option.piece]: option.piece for option in self._options}
        self.in_doubt = len(there) > 1
        if len(there) == 1:
            self.held = None
            there[0].take()
        else:
            self.held = None if movable.get(square) == self.held else movable.get(square)
            self._touched()

    def _touched(self) -> None:
        if self._touch:
            self._touch()
