"""A few switches or sliders that take effect at once."""

from collections.abc import Callable

from pygame import FRect

from game.ui.dialogs.basic import Dialog
from game.ui.gui import Gui
from game.ui.layout import take_top
from game.ui.shell import Shell
from game.ui.theme import BUTTON_HEIGHT, SMALL
from game.ui.widgets.scroll import scrolling


class Form(Dialog):
    def __init__(self, shell: Shell, title: str, note: str, rows: Callable[[Gui, FRect], object]) -> None:
        """`rows` draws with `take_top`."""
        super().__init__(shell, title)
        self._note, self._rows = note, rows

    def height(self, width: float) -> float:
        return min(self.gui.scrolls.get("form", (0, 0))[1], 440) + BUTTON_HEIGHT + 18

    def body(self, rect: FRect) -> None:
        gui, measured = self.gui, self.height(rect.w)
        rows = FRect(rect.x, rect.y, rect.w, rect.h - BUTTON_HEIGHT - 14)
        with scrolling(gui, "form", rows) as rest:
            take_top(rest, gui.canvas.paragraph(self._note, rest, SMALL, gui.canvas.theme.muted) + 10)
            self._rows(gui, rest)
        self.footer(rect, "Done", self.close, cancel=False)
        gui.animating |= abs(self.height(rect.w) - measured) > 1
