"""A few aligned lines of coloured text, and how they are fitted under the board."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import take_top
from game.ui.numbers import plain, rounded
from game.ui.theme import BODY, LARGE, mix
from game.ui.typeface import Weight
from game.ui.widgets.scroll import scrolling

_GAP, _MOST_LINES, _MOST_ITEMS = 12, 4, 24


class Word(NamedTuple):
    text: str
    colour: str = "text"  # a theme colour's name
    weight: Weight = ""


Cell = tuple[Word, ...]


class Sheet(NamedTuple):
    caption: str
    lines: list[list[Cell]]
    boxed: frozenset[int] = frozenset()  # columns


Writer = Callable[[int], Sheet]  # is told how many items a line has room for, and sums up the rest


def muted(text: str) -> Word:
    return Word(text, "muted")


def figure(value: float) -> str:
    """To four significant digits."""
    return rounded(value, 5 if 0 < abs(value) < 1 else 4)


def result(value: float, colour: str = "text") -> Word:
    return Word(figure(value), colour, "Semibold")


def operand(text: str) -> str:
    """A negative number after a sign goes in brackets."""
    return f"({text})" if text.startswith("−") else text


def product(weight: float, text: str, colour: str, first: bool = False) -> Cell:
    """One term of a sum."""
    factor = () if weight == 1 else (Word(plain(weight), "accent"), muted(" × "))
    return (
        muted("" if first else "+ "),
        *factor,
        Word(text if first and not factor else operand(text), colour),
    )


def remainder(value: float, first: bool = False) -> Cell:
    """The sum of the terms that there is no room for."""
    return product(1, figure(value), "muted", first)


def _widths(canvas: Canvas, sheet: Sheet, size: float) -> list[float]:
    return [
        max(
            sum(canvas.measure(word.text, size, word.weight) for word in cell if word.text) for cell in column
        )
        + _GAP * size / BODY
        for column in zip_longest(*sheet.lines, fillvalue=())
    ]


def _line_height(sheet: Sheet, rect: FRect) -> float:
    return rect.h / min(max(len(sheet.lines), 3), _MOST_LINES)


def _size(sheet: Sheet, rect: FRect) -> float:
    return min(LARGE - 1, int(0.8 * _line_height(sheet, rect)))


def fitted(canvas: Canvas, rect: FRect, write: Writer) -> Sheet:
    """With as many items as can be read at full size."""
    sheet, low, high = None, 2, _MOST_ITEMS
    while low <= high:
        trial = write(room := (low + high) // 2)
        if sum(_widths(canvas, trial, _size(trial, rect))) <= rect.w:
            sheet, low = trial, room + 1
        else:
            high = room - 1
    return sheet or write(1)


def draw_sheet(gui: Gui, name: str, rect: FRect, sheet: Sheet) -> None:
    canvas, theme, size = gui.canvas, gui.canvas.theme, _size(sheet, rect)
    while sum(widths := _widths(canvas, sheet, size)) > rect.w and size > 4:  # a number is never cut short
        size *= min(rect.w / sum(widths), 0.95)
    lefts = [rect.x + sum(widths[:column]) for column in range(len(widths))]
    for column in sheet.boxed:
        box = FRect(lefts[column] - 5, rect.y - 1, widths[column] - 2, rect.h + 3)
        canvas.box(box, mix(theme.panel, theme.violet, 0.14), 5)
        canvas.box(box, theme.violet, 5, 1.5)
    with scrolling(gui, name, rect, focusable=True) as rest:
        for line in sheet.lines:
            if gui.hides(row := take_top(rest, _line_height(sheet, rect))):
                continue
            for left, cell in zip(lefts, line, strict=False):
                for word in (word for word in cell if word.text):
                    canvas.text(
                        word.text, (left, row.centery), size, getattr(theme, word.colour), word.weight
                    )
                    left += canvas.measure(word.text, size, word.weight)
