"""The figure that stands for an agent or a person."""

from pygame import FRect, Vector2

from game.play.snapshot import Feeling
from game.ui.canvas import Canvas
from game.ui.theme import INK, THEMES, WHITE

_BRIGHT = THEMES["dark"]  # it may stand on the colour map, which is the same in both themes
_SMALLEST_EYES, _SMALLEST_FACE = 7, 9  # radii
_LOOKING = ("calm", "curious")  # the other faces bring their own eyes


def draw_walker(
    canvas: Canvas, at: Vector2, radius: float, role: str, gaze: Vector2, feeling: Feeling = "calm"
) -> None:
    """The agent is round and a person is square, so that colour is not all that tells them apart."""
    opacity, edge = 0.6 if role == "ghost" else 1.0, max(radius * 0.1, 1.2)
    for colour, reach in ((INK, radius + edge), (WHITE if role == "ghost" else _BRIGHT.role(role), radius)):
        if role == "human":
            half = reach * 0.92
            canvas.box(FRect(at.x - half, at.y - half, 2 * half, 2 * half), colour, half * 0.5)
        else:
            canvas.disc(at, reach, colour, opacity=opacity)
    if radius >= _SMALLEST_EYES and (feeling in _LOOKING or radius < _SMALLEST_FACE):
        for side in (-1, 1):
            eye = at + Vector2(side * 0.36, -0.16) * radius + gaze * radius * 0.1
            canvas.disc(eye, radius * 0.28, WHITE)
            canvas.disc(eye + gaze * radius * 0.11, radius * 0.14, INK)
    if radius >= _SMALLEST_FACE:
        canvas.icon(f"face-{feeling}", at + gaze * radius * 0.06, 2 * radius, INK)
