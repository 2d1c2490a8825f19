"""Greedy actions as arrows."""

from collections.abc import Iterable
from functools import cache, lru_cache

from pygame import Surface, Vector2

from game.ui import sprites
from game.ui.canvas import Canvas, Point
from game.ui.keys import DIRECTIONS
from game.ui.theme import Colour

Mark = tuple[Point, float, tuple[str, ...], Colour]  # where, how large, the best actions, and an ink


@cache
def _degrees(action: str) -> int | None:
    """Clockwise from up, for a name such as "up-left". None for one that goes nowhere."""
    way = sum((Vector2(DIRECTIONS.get(word, (0, 0))) for word in action.split("-")), Vector2())
    return round(way.angle_to((0, 1))) % 360 if way else None


@lru_cache(maxsize=1024)
def _sprites(pixels: int, actions: tuple[str, ...], ink: Colour) -> list[Surface]:
    """One arrow, or a thin one for each tied action. Doing nothing is a dot."""
    name, size = ("arrow", round(0.7 * pixels)) if len(actions) == 1 else ("tie", pixels)
    return [
        sprites.disc(max(round(0.34 * pixels), 1), ink)
        if degrees is None
        else sprites.icon(name, size, ink, degrees)
        for degrees in map(_degrees, actions)
    ]


def policy_marks(canvas: Canvas, marks: Iterable[Mark]) -> None:
    scale = canvas.scale
    canvas.surface.fblits(
        [
            (sprite, (round(x * scale) - sprite.width // 2, round(y * scale) - sprite.height // 2))
            for (x, y), size, actions, ink in marks
            for sprite in _sprites(round(size * scale), actions, ink)
        ]
    )
