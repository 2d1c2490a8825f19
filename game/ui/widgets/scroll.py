"""A column that scrolls by wheel, by its bar, and to follow the keyboard's focus."""

from collections.abc import Iterator
from contextlib import contextmanager

from pygame import FRect

from game.ui.gui import Control, Gui, Pointer
from game.ui.theme import mix

_ENDLESS = 100_000.0
_WHEEL_STEP = 48
_FADE = 24
_RING = 7  # room for a focus ring


@contextmanager
def scrolling(
    gui: Gui, name: str, rect: FRect, focusable: bool = False, on_panel: bool = True
) -> Iterator[FRect]:
    """Yields a rectangle to `take_top` from; what is taken is the content's height.

    Content with no controls of its own should be `focusable`, so that the arrows can scroll it.
    """

    def scroll_to(offset: float) -> None:
        height = gui.scrolls.get(name, (0, 0))[1]
        gui.scrolls[name] = min(max(offset, 0), max(height - rect.h, 0)), height

    def wheel(clicks: float) -> bool:
        scroll_to(gui.scrolls[name][0] - clicks * _WHEEL_STEP)
        return bool(clicks)

    offset, height = gui.scrolls.get(name, (0.0, 0.0))
    reachable = focusable and height > rect.h + 1
    gui.add(
        Control(name, rect, wheel=wheel, key=lambda press: wheel(press.direction[1] / 2), focusable=reachable)
    )
    first, rest = len(gui.controls), FRect(rect.x, rect.y - offset, rect.w, _ENDLESS)
    window = rect.inflate(2 * _RING + 4, _RING)
    with gui.clipped(window):
        yield rest
    height = rest.y - (rect.y - offset)
    _fade_edges(gui, window, on_panel, offset > 1, offset + rect.h < height - 1)
    gui.scrolls[name], wanted = (offset, height), offset
    for control in gui.controls[first:]:
        if control.name == gui.focus != gui.revealed:
            gui.revealed = gui.focus
            clear = control.rect.inflate(0, 2 * _FADE + 8)
            wanted += max(clear.bottom - rect.bottom, 0) + min(clear.top - rect.top, 0)
    scroll_to(wanted)
    gui.animating |= gui.scrolls[name][0] != offset
    if height > rect.h + 1:
        gui.ring(name, FRect(rect.x - 6, rect.y, rect.w + 6, rect.h))

        def drag(pointer: Pointer) -> None:
            scroll_to((pointer.at.y - rect.y) / rect.h * height - rect.h / 2)

        theme, track = gui.canvas.theme, FRect(rect.right + 4, rect.y, 11, rect.h)
        hovered = gui.add(Control(f"{name} bar", track, pointer=drag, focusable=False))
        thumb = FRect(track.x + 3, rect.y + rect.h * offset / height, 4, max(rect.h**2 / height, 8))
        gui.canvas.box(thumb, theme.text if hovered else mix(theme.line, theme.muted, 0.7), 2)


def _fade_edges(gui: Gui, window: FRect, on_panel: bool, above: bool, below: bool) -> None:
    """Where there is more to see, the content melts away instead of being cut."""
    colour = gui.canvas.theme.panel if on_panel else gui.canvas.theme.background
    depth = min(_FADE, window.h / 6)
    if above:
        gui.canvas.fade(FRect(window.x, window.y, window.w, depth), colour, downward=False)
    if below:
        gui.canvas.fade(FRect(window.x, window.bottom - depth, window.w, depth), colour, downward=True)
