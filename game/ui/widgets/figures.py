"""Numbers in tight places. A number cut short is another number, so it shrinks instead."""

from functools import lru_cache

from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.typeface import Weight, label


def size_to_fit(canvas: Canvas, text: str, size: float, width: float, weight: Weight = "") -> float:
    needed = canvas.measure(text, size, weight)
    return size if needed <= width else size * max(width, 0) / needed - 0.25


@lru_cache(maxsize=3000)
def fitted_label(text: str, size: int, colour: Colour, weight: Weight, width: float) -> Surface:
    """In pixels."""
    while size > 1 and label(text, size, colour, weight).width > width:
        size -= 1
    return label(text, size, colour, weight)


def digits_in(lines: list[Rect]) -> list[Rect]:
    """The part that digits fill of each of some lines of about one size."""
    blank = round(min((line.h for line in lines), default=0) * 0.17)
    return [line.inflate(2, -2 * blank) for line in lines]
