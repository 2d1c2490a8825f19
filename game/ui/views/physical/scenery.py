"""Keeps a world's scenery for a few frames at speed, so that training gets the time."""

from pygame import FRect, Rect, Surface

from game.ui.gui import Gui
from game.ui.theme import BLUR_SECONDS, Theme


class Scenery:
    """It is renewed in frames that draw only the boards, since the others have enough to do."""

    def __init__(self) -> None:
        self._kept: tuple[Surface, Rect, Theme] | None = None
        self._made = 0.0
        self._after_partial = False

    def hurried(self, gui: Gui) -> bool:
        """Whether this frame, or the last one, draws only the boards."""
        return gui.partial or self._after_partial

    def lay(self, gui: Gui, rect: FRect) -> bool:
        """Returns false if it has to be drawn afresh."""
        due = not 0 <= gui.now - self._made < BLUR_SECONDS if gui.partial else not self._after_partial
        self._after_partial = gui.partial
        if due or not self._kept or self._kept[1:] != (gui.canvas.pixels(rect), gui.canvas.theme):
            self._kept = None
            return False
        gui.canvas.lay(self._kept[0], self._kept[1].topleft)
        gui.animating = True
        return True

    def keep(self, gui: Gui, rect: FRect) -> None:
        if gui.partial:
            pixels = gui.canvas.pixels(rect)
            self._kept, self._made = (gui.canvas.keep(pixels), pixels, gui.canvas.theme), gui.now
