"""The list of all keys."""

from functools import cache
from itertools import groupby

from pygame import FRect

from game.ui.dialogs.basic import Dialog
from game.ui.keys import Command, Key
from game.ui.layout import columns, take_top
from game.ui.shell import Shell
from game.ui.theme import SMALL
from game.ui.widgets.buttons import key_cap
from game.ui.widgets.scroll import scrolling

_ROW, _HEADING, _COLUMN = 25, 32, 295


@cache
def _in_columns(count: int) -> list[list[tuple[str, list[Key]]]]:
    """The longest groups go first, each under the shortest column so far, so that all fit on one screen."""
    laid: list[list[tuple[str, list[Key]]]] = [[] for _ in range(count)]
    groups = [(group, list(keys)) for group, keys in groupby(Key, lambda key: key.group)]
    for group in sorted(groups, key=lambda group: -len(group[1])):
        min(laid, key=_height).append(group)
    return sorted(
        (sorted(column, key=groups.index) for column in laid), key=lambda each: groups.index(each[0])
    )


def _height(column: list[tuple[str, list[Key]]]) -> float:
    return sum(_HEADING + _ROW * len(keys) for _, keys in column)


def _count(width: float) -> int:
    return min(max(int(width // _COLUMN), 1), 4)


class Help(Dialog):
    width = 1248

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Keys")

    def commands(self) -> list[Command]:
        return [*super().commands(), Command(Key.HELP, self.close)]

    def height(self, width: float) -> float:
        return max(map(_height, _in_columns(_count(width))))

    def body(self, rect: FRect) -> None:
        canvas = self.gui.canvas
        self.gui.focus = "keys"
        with scrolling(self.gui, "keys", rect, focusable=True) as rest:
            laid = _in_columns(_count(rect.w))
            places = columns(take_top(rest, self.height(rect.w)), len(laid), 10)
            for column, place in zip(laid, places, strict=True):
                for group, keys in column:
                    at = place.x, take_top(place, _HEADING).centery + 2
                    canvas.text(group, at, SMALL + 1, canvas.theme.accent, "Semibold")
                    for key in keys:
                        row = take_top(place, _ROW)
                        key_cap(canvas, key.cap, row.x, row.centery)
                        canvas.text(key.does, (row.x + 96, row.centery), SMALL, width=row.w - 96)
