"""The arrow keys, for a mouse."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import DIRECTIONS
from game.ui.layout import columns
from game.ui.theme import CONTROL_RADIUS, mix
from game.worlds.world import World

Direction = tuple[int, int]
_DEGREES = {"left": 270, "up": 0, "down": 180, "right": 90}


class ArrowPad:
    """Tells `pressed` a direction when a button goes down, and remembers it until the button comes up."""

    def __init__(self, pressed: Callable[[Direction], object]) -> None:
        self._pressed = pressed
        self.held: Direction | None = None

    def draw(self, gui: Gui, rect: FRect, world: World) -> None:
        """Only the arrows that do something there."""
        if gui.hides(rect):
            return
        canvas, theme = gui.canvas, gui.canvas.theme
        names = [name for name in _DEGREES if world.steer(*DIRECTIONS[name]) not in (None, world.steer(0, 0))]
        for name, place in zip(reversed(names), reversed(columns(rect, 4, 4)), strict=False):
            control = Control(f"pad {name}", place, pointer=partial(self._pointer, name), focusable=False)
            hovered = gui.add(control)
            canvas.box(place, mix(theme.raised, theme.text, 0.12 * hovered), CONTROL_RADIUS)
            canvas.icon("pointer", place.center, 15, theme.gold, _DEGREES[name])

    def _pointer(self, name: str, event: Pointer) -> None:
        if event.phase == "down":
            self.held = DIRECTIONS[name]
            self._pressed(self.held)
        elif event.phase == "up":
            self.held = None
