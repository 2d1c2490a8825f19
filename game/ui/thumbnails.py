"""Small pictures of levels, drawn once."""

from pygame import FRect, Surface

from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.stage import Stage
from game.worlds.level import Level


class Thumbnails:
    """Draws one new picture a frame, so that a long shelf appears without a stall."""

    def __init__(self) -> None:
        self._drawn: dict[str, tuple[object, Surface]] = {}
        self._last_drawn_at: float | None = None

    def draw(self, gui: Gui, rect: FRect, name: str, level: Level) -> None:
        canvas = gui.canvas
        place = canvas.pixels(rect)
        wanted = level, canvas.scale, canvas.theme, round(rect.w), round(rect.h)
        if self._drawn.get(name, (None,))[0] != wanted:
            if self._last_drawn_at == gui.now or min(place.size) < 8:
                gui.animating |= self._last_drawn_at == gui.now
                return
            small = Canvas(Surface(place.size, depth=32), canvas.theme, canvas.scale)
            small.surface.fill(canvas.theme.background)
            Stage().view(level).thumbnail(small, small.area, level)
            self._drawn[name], self._last_drawn_at = (wanted, small.surface), gui.now
        canvas.surface.blit(self._drawn[name][1], place)
