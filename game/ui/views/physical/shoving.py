"""Shoves by key or mouse, and the marks that show them."""

from pygame import Vector2

from game.ui.gui import Gui, Pointer
from game.ui.theme import mix
from game.ui.views.physical.effects import arrow
from game.ui.views.view import Hands

_SHOW_SECONDS = 0.5
_CLICK, _FIRM_FLICK = 8, 90  # lengths of a drag
_HARDEST = 2.0


class Shoving:
    """Blows are in screen directions, with y down. All panes share one, because a shove hits them all."""

    def __init__(self, sideways_only: bool) -> None:
        self._sideways_only = sideways_only
        self._grip: Vector2 | None = None
        self._blow, self._struck = Vector2(), -1.0
        self._fresh = False

    def shove(self, hands: Hands, blow: Vector2) -> None:
        if blow := self._allowed(blow):
            hands.shove(blow.x, -blow.y)
            self._blow, self._fresh = blow, True

    def pointer(self, hands: Hands, body: Vector2, pointer: Pointer) -> None:
        """A click pokes the body away from the pointer, and a flick sends it the flick's way."""
        if pointer.phase == "down":
            self._grip = pointer.at
        elif pointer.phase == "up" and self._grip is not None:
            flick, self._grip = pointer.at - self._grip, None
            if flick.length() > _CLICK:
                self.shove(hands, flick / _FIRM_FLICK)
            else:
                self.shove(hands, (self._allowed(body - pointer.at) or Vector2(1, 0)).normalize())

    def _allowed(self, blow: Vector2) -> Vector2:
        blow = Vector2(blow.x, 0) if self._sideways_only else blow
        return blow.clamp_magnitude(_HARDEST) if blow else blow

    def draw(self, gui: Gui, body: Vector2) -> None:
        canvas, theme = gui.canvas, gui.canvas.theme
        if self._grip is not None and gui.mouse is not None and self._grip.distance_to(gui.mouse) > _CLICK:
            aim = self._allowed((gui.mouse - self._grip) / _FIRM_FLICK)
            arrow(canvas, self._grip, self._grip + aim * _FIRM_FLICK, theme.violet, 3)
        if self._fresh:  # the clock stands still while the game sleeps, so the time is taken here
            self._fresh, self._struck = False, gui.now
        age = (gui.now - self._struck) / _SHOW_SECONDS
        if self._blow and 0 <= age < 1:
            gui.animating, way = True, self._blow.normalize()
            colour, tip = mix(theme.violet, theme.panel, age**3), body - way * (16 + 30 * (1 - age) ** 6)
            arrow(canvas, tip - way * (26 + 26 * self._blow.length()), tip, colour, 7)
            for degrees in range(30, 360, 60):
                ray = way.rotate(degrees)
                canvas.line(body + ray * (16 + 30 * age), body + ray * (28 + 20 * age), colour, 2)
