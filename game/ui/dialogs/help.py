"""The list of all keys."""

from itertools import groupby

from pygame import FRect

from game.ui.dialogs.basic import Dialog
from game.ui.keys import Command, Key
from game.ui.layout import columns, take_top
from game.ui.shell import Shell
from game.ui.theme import SMALL
from game.ui.widgets.buttons import key_cap
from game.ui.widgets.scroll import scrolling

_ROW, _HEADING, _COLUMNS = 25, 32, 3


def _in_columns() -> list[list[tuple[str, list[Key]]]]:
    """Each group goes under the shortest column so far."""
    laid: list[list[tuple[str, list[Key]]]] = [[] for _ in range(_COLUMNS)]
    for group, keys in groupby(Key, lambda key: key.group):
        min(laid, key=_height).append((group, list(keys)))
    return laid


def _height(column: list[tuple[str, list[Key]]]) -> float:
    return sum(_HEADING + _ROW * len(keys) for _, keys in column)


class Help(Dialog):
    width = 1040

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Keys")
        self._columns = _in_columns()

    def commands(self) -> list[Command]:
        return [*super().commands(), Command(Key.HELP, self.close)]

    def height(self, width: float) -> float:
        return max(map(_height, self._columns))

    def body(self, rect: FRect) -> None:
        canvas = self.gui.canvas
        self.gui.focus = "keys"
        with scrolling(self.gui, "keys", rect, focusable=True) as rest:
            places = columns(take_top(rest, self.height(rect.w)), _COLUMNS, 20)
            for column, place in zip(self._columns, places, strict=True):
                for group, keys in column:
                    at = place.x, take_top(place, _HEADING).centery + 2
                    canvas.text(group, at, SMALL + 1, canvas.theme.accent, "Semibold")
                    for key in keys:
                        row = take_top(place, _ROW)
                        key_cap(canvas, key.cap, row.x, row.centery)
                        canvas.text(key.does, (row.x + 96, row.centery), SMALL, width=row.w - 96)
