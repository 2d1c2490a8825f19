"""A slider that can also be stepped by key, or given a typed number."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from agents.support.declare import Knob
from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import Press
from game.ui.numbers import plain, setting
from game.ui.theme import SMALL, WHITE

# Opens a box in which to type a knob's number: (knob, present value, first typed character, setter).
AskNumber = Callable[[Knob, float, str, Callable[[float], object]], object]
_STEPS = {"left": -1, "right": 1, "shift+left": -10, "shift+right": 10}


def knob_text(knob: Knob, value: float) -> str:
    exact = plain(value) if knob.whole else setting(value)
    return f"{exact} {knob.unit}".strip()


def slider(
    gui: Gui,
    rect: FRect,
    knob: Knob,
    value: float,
    set_to: Callable[[float], object],
    ask: AskNumber | None = None,
    text: str | None = None,
) -> None:
    canvas, theme, (low, high) = gui.canvas, gui.canvas.theme, knob.slider
    track = FRect(rect.x, rect.y + 25, rect.w, 4)

    def snapped(wanted: float) -> float:
        stepped = min(max(round(round(wanted / knob.step) * knob.step, 10), knob.low), knob.high)
        return int(stepped) if knob.whole else float(stepped)

    def drag(pointer: Pointer) -> None:
        if pointer.button == 1 and pointer.phase != "up":
            share = (pointer.at.x - track.x - 7) / (track.w - 14)
            set_to(snapped(low + (high - low) * min(max(share, 0), 1)))

    def begin_number(press: Press) -> bool:
        first = press.also or press.chord
        if not ask or first not in tuple("0123456789" + "-" * (knob.low < 0)):
            return False
        ask(knob, value, first, set_to)
        return True

    def key(press: Press) -> bool:
        if press.chord not in _STEPS:
            return begin_number(press)
        set_to(snapped(value + _STEPS[press.chord] * knob.step))
        return True

    typed = partial(ask, knob, value, "", set_to) if ask else None
    tip = knob.help[:1].upper() + knob.help[1:]
    grip = FRect(rect.x - 4, rect.y + 17, rect.w + 8, 21)
    hovered = gui.add(Control(knob.title, grip, typed, drag, key, tip=tip, typing=begin_number))
    if gui.hides(rect):
        return
    title = canvas.text(knob.title, (rect.x, rect.y + 9), SMALL, theme.muted, width=rect.w * 0.6)
    number = FRect(title.right + 8, rect.y, rect.right - title.right - 8, 17)
    typing = typed and gui.add(
        Control(
            f"type {knob.title}", number, typed, focusable=False, tip="Type a number", typing=begin_number
        )
    )
    ink = theme.accent if typing else theme.text
    canvas.text(
        text or knob_text(knob, value), (rect.right, rect.y + 9), SMALL, ink, "Semibold", "midright", number.w
    )
    handle = track.x + 7 + (track.w - 14) * min(max((value - low) / (high - low), 0), 1)
    canvas.box(track, theme.line, 2)
    canvas.box(FRect(track.x, track.y, handle - track.x, track.h), theme.accent, 2)
    canvas.disc(
        (handle, track.centery), 8.5 if hovered else 7.5, theme.accent if theme.panel == WHITE else theme.text
    )
    gui.ring(knob.title, FRect(rect.x - 5, rect.y - 1, rect.w + 10, 38))


def progress_bar(gui: Gui, rect: FRect, share: float) -> None:
    gui.canvas.box(rect, gui.canvas.theme.line, rect.h / 2)
    filled = FRect(rect.x, rect.y, rect.w * min(max(share, 0), 1), rect.h)
    gui.canvas.box(filled, gui.canvas.theme.accent, rect.h / 2)
