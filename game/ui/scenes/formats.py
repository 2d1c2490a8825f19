"""Asks which format a map is in, when its contents could be more than one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pygame import FRect

from agents.errors import InputError
from game.files.levels import MAP_FORMATS, Opened
from game.ui.canvas import LINE_SPACING
from game.ui.layout import take_top
from game.ui.scenes.dialogs import Choose, Option
from game.ui.theme import BODY

if TYPE_CHECKING:
    from game.ui.app import App

Read = Callable[[str | None], Opened]  # given a format, or None to tell it from the contents


def readings(read: Read) -> dict[str, Opened]:
    """Every format that makes sense of the map."""
    found = {}
    for name in MAP_FORMATS:
        with suppress(InputError):
            found[name] = read(name)
    return found


class ChooseFormat(Choose):
    width = 680

    def __init__(self, app: "App", doubt: str, options: Sequence[Option]) -> None:
        super().__init__(app, "Which kind of map is it?", options)
        self.doubt = doubt

    def _doubt_height(self, width: float) -> float:
        return len(self.gui.canvas.wrap(self.doubt, width)) * BODY * LINE_SPACING + 14

    def height(self, width: float) -> float:
        return super().height(width) + self._doubt_height(width)

    def body(self, rect: FRect) -> None:
        self.gui.canvas.paragraph(self.doubt, take_top(rect, self._doubt_height(rect.w)))
        super().body(rect)
