"""Arrows and wind, as all the physical worlds draw them."""

import math

from pygame import FRect, Vector2

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, mix

_STREAKS = 16
_CALM = 0.04


def arrow(canvas: Canvas, tail: Point, tip: Point, colour: Colour, thickness: float = 4) -> None:
    span = Vector2(tip) - tail
    if span.length() < 2:
        return
    head = span.normalize() * min(3.6 * thickness, 0.7 * span.length())
    neck, barb = Vector2(tip) - head, head.rotate(90) * 0.55
    canvas.line(tail, neck, colour, thickness)
    canvas.polygon([tip, neck + barb, neck - barb], colour)


def streaks(canvas: Canvas, area: FRect, wind: Vector2, drift: Vector2) -> None:
    """`wind` is at most 1 long, with y down. `drift` is how far it has carried the air, in widths."""
    strength = wind.length()
    if strength < _CALM:
        return
    ink = mix(canvas.theme.panel, canvas.theme.muted, 0.2 + 0.5 * strength)
    with canvas.clipped(area):
        for index in range(_STREAKS):
            # Irrational steps scatter them evenly, with no random state to keep.
            across, down, nearness = index * 0.7549, index * 0.5698, 0.6 + index * 0.382 % 0.7
            x, y = (across + drift.x * nearness) % 1, (down + drift.y * nearness) % 1
            middle = Vector2(area.x + x * area.w, area.y + y * area.h)
            half = wind * (0.06 * area.w * nearness * math.sin(math.pi * x) ** 0.5)
            canvas.line(middle - half, middle + half, ink, 1.5)


def breeze(right: float, up: float, strong: float) -> Vector2:
    """A gust's force as a wind for `streaks`. A force of `strong` is about three quarters of the most."""
    force = Vector2(right, -up)
    return (
        force * (math.tanh(force.length() / strong) / force.length()) if force.length() > 1e-9 else Vector2()
    )
