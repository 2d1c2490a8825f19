"""The arrow keys, for a mouse."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import DIRECTIONS
from game.ui.layout import columns
from game.ui.theme import CONTROL_RADIUS, mix

_DEGREES = {"left": 270, "up": 0, "down": 180, "right": 90}


def arrow_pad(gui: Gui, rect: FRect, held: Callable[[tuple[int, int]], object]) -> None:
    """Tells `held` a direction when a button goes down, and (0, 0) when it comes up."""

    def pointer(name: str, event: Pointer) -> None:
        if event.phase != "drag":
            held(DIRECTIONS[name] if event.phase == "down" else (0, 0))

    if gui.hides(rect):
        return
    canvas, theme = gui.canvas, gui.canvas.theme
    for (name, degrees), place in zip(_DEGREES.items(), columns(rect, 4, 4), strict=True):
        hovered = gui.add(Control(f"pad {name}", place, pointer=partial(pointer, name), focusable=False))
        canvas.box(place, mix(theme.raised, theme.text, 0.12 * hovered), CONTROL_RADIUS)
        canvas.icon("pointer", place.center, 15, theme.gold, degrees)
