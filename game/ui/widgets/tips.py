"""Small boxes that float over the screen."""

from pygame import FRect

from game.ui.canvas import LINE_SPACING, Canvas
from game.ui.gui import Gui
from game.ui.layout import inset, take_bottom
from game.ui.theme import BODY, HINT_BAR, MARGIN, SMALL, Colour

_TIP_DELAY = 0.6


def floating(canvas: Canvas, rect: FRect, edge: Colour | None = None) -> None:
    canvas.box(rect, canvas.theme.panel, 9)
    canvas.box(rect, edge or canvas.theme.line, 9, 1.5)


def _fitting(canvas: Canvas, text: str, widest: float, size: float) -> FRect:
    lines = canvas.wrap(text, widest, size)
    width = max((canvas.measure(line, size) for line in lines), default=0)
    return FRect(0, 0, width + 28, len(lines[:8]) * size * LINE_SPACING + 16)


def tooltip(gui: Gui) -> None:
    """The hovered control's tip, once the mouse has rested on it."""
    control, canvas = gui.hovered, gui.canvas
    if not control or not control.tip or gui.dragging or gui.aimed != control.name:
        return
    if gui.now - gui.hovered_since < _TIP_DELAY:
        gui.animating = True
        return
    _in_hint_bar(canvas, control.tip, control.rect.centerx, canvas.theme.muted)


def toast(canvas: Canvas, text: str) -> None:
    _in_hint_bar(canvas, text, canvas.area.centerx, canvas.theme.accent)


def _in_hint_bar(canvas: Canvas, text: str, x: float, edge: Colour) -> None:
    """In the hint bar's place, where no screen has a number. Two lines fit there."""
    widest = canvas.area.w - 2 * MARGIN - 28
    size = BODY if len(canvas.wrap(text, widest, BODY)) == 1 else SMALL
    rect = inset(_fitting(canvas, text, widest, size), 0, 0 if size == BODY else 6)
    rect.center = x, canvas.area.bottom - HINT_BAR / 2
    rect.clamp_ip(inset(canvas.area, MARGIN, 0))
    ground = canvas.surface.get_at((0, canvas.surface.height - 1))  # which a dialog darkens
    canvas.fill(take_bottom(inset(canvas.area, 2), HINT_BAR - 4), (ground.r, ground.g, ground.b))
    floating(canvas, rect, edge)
    canvas.paragraph(text, inset(rect, 12, 8 if size == BODY else 2), size, centred=True)
