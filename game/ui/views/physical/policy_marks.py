"""Greedy actions as arrows."""

from collections.abc import Sequence
from functools import cache

from pygame import Vector2

from game.ui.canvas import Canvas, Point
from game.ui.keys import DIRECTIONS
from game.ui.theme import Colour


@cache
def _degrees(action: str) -> int | None:
    """Clockwise from up, for a name such as "up-left". None for one that goes nowhere."""
    way = sum((Vector2(DIRECTIONS.get(word, (0, 0))) for word in action.split("-")), Vector2())
    return round(way.angle_to((0, 1))) % 360 if way else None


def policy_mark(canvas: Canvas, at: Point, size: float, actions: Sequence[str], ink: Colour) -> None:
    """One arrow, or a thin one for each tied action. Doing nothing is a dot."""
    for action in actions:
        if (degrees := _degrees(action)) is None:
            canvas.disc(at, 0.17 * size, ink)
        elif len(actions) == 1:
            canvas.icon("arrow", at, 0.7 * size, ink, degrees)
        else:
            canvas.icon("tie", at, size, ink, degrees)
