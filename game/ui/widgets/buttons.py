"""Buttons and their relatives."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Press
from game.ui.layout import columns
from game.ui.theme import BODY, CONTROL_RADIUS, SMALL, TINY, mix

Action = Callable[[], object]


def button(
    gui: Gui,
    rect: FRect,
    label: str,
    action: Action | None,
    *,
    primary: bool = False,
    icon: str = "",
    degrees: int = 0,
    name: str = "",
    tip: str = "",
    size: float = BODY,
) -> None:
    """With no action it is greyed out. One whose label changes needs a `name`."""
    canvas, theme, name = gui.canvas, gui.canvas.theme, name or label
    hovered = action is not None and gui.add(Control(name, rect, action, tip=tip))
    fill = theme.accent if primary and action else theme.raised
    ink = mix(theme.muted, fill, 0.4) if action is None else theme.on_accent if primary else theme.text
    canvas.box(rect, mix(fill, theme.text, 0.12) if hovered else fill, CONTROL_RADIUS)
    glyph = (13 + 7 * bool(label)) * bool(icon)
    width = min(canvas.measure(label, size, "Semibold"), rect.w - 10 - glyph) if label else 0
    left = rect.centerx - (width + glyph) / 2
    if icon:
        canvas.icon(icon, (left + 6.5, rect.centery), 13, ink, degrees)
    if label:
        canvas.text(label, (left + glyph, rect.centery), size, ink, "Semibold", width=width + 1)
    gui.ring(name, rect)


def button_row(gui: Gui, rect: FRect, buttons: Sequence[tuple[str, Action | None]]) -> None:
    for place, (label, action) in zip(columns(rect, len(buttons), 6), buttons, strict=True):
        button(gui, place, label, action)


def tab(
    gui: Gui,
    rect: FRect,
    label: str,
    active: bool,
    action: Action,
    size: float = BODY,
    tip: str = "",
    name: str = "",
) -> None:
    canvas, theme, name = gui.canvas, gui.canvas.theme, f"tab {name or label}"
    hovered = gui.add(Control(name, rect, action, tip=tip))
    if active:
        canvas.box(rect, mix(theme.raised, theme.line, 0.3), CONTROL_RADIUS)
    ink = theme.text if active or hovered else theme.muted
    canvas.text(label, rect.center, size, ink, "Semibold" if active else "", "center", rect.w - 8)
    gui.ring(name, rect)


def chip_width(canvas: Canvas, cap: str, label: str) -> float:
    return canvas.measure(cap, SMALL, "Bold") + canvas.measure(label, BODY) + 36


def chip(gui: Gui, rect: FRect, cap: str, label: str, on: bool, action: Action) -> None:
    """A toggle that shows its key. On is marked by an outline as well as by colour."""
    canvas, theme, name = gui.canvas, gui.canvas.theme, f"chip {cap}"
    hovered = gui.add(Control(name, rect, action))
    fill = mix(theme.panel, theme.accent, 0.26) if on else theme.panel
    canvas.box(rect, mix(fill, theme.text, 0.08) if hovered else fill, rect.h / 2)
    if on:
        canvas.box(rect, mix(theme.panel, theme.accent, 0.6), rect.h / 2, 1)
    left = canvas.text(cap, (rect.x + 13, rect.centery), SMALL, theme.accent, "Bold").right + 8
    canvas.text(
        label, (left, rect.centery), BODY, theme.text if on else theme.muted, width=rect.right - left - 8
    )
    gui.ring(name, rect, rect.h / 2)


def switch(
    gui: Gui, rect: FRect, label: str, on: bool, set_to: Callable[[bool], object], tip: str = ""
) -> None:
    canvas, theme = gui.canvas, gui.canvas.theme
    hovered = gui.add(Control(label, rect, partial(set_to, not on), tip=tip))
    if gui.hides(rect):
        return
    canvas.text(label, rect.midleft, SMALL, theme.text if hovered else theme.muted, width=rect.w - 44)
    track = FRect(rect.right - 34, rect.centery - 9, 34, 18)
    canvas.box(track, theme.accent if on else theme.line, 9)
    canvas.disc(
        (track.right - 9 if on else track.x + 9, track.centery), 6.5, theme.on_accent if on else theme.text
    )
    gui.ring(label, rect.inflate(6, -2))


def picker(
    gui: Gui,
    rect: FRect,
    label: str,
    value: str,
    action: Action,
    turn: Callable[[int], object] | None = None,
    tip: str = "",
) -> None:
    """A label, and a value that opens something. With `turn`, left and right change it in place."""
    canvas, theme = gui.canvas, gui.canvas.theme

    def key(press: Press) -> bool:
        if turn and press.chord in ("left", "right"):
            turn(press.direction[0])
            return True
        return False

    hovered = gui.add(Control(label, rect, action, key=key, tip=tip))
    if gui.hides(rect):
        return
    left = canvas.text(label, rect.midleft, SMALL, theme.muted).right + 10
    ink = theme.accent if hovered else theme.text
    canvas.text(
        value, (rect.right - 18, rect.centery), BODY, ink, "Semibold", "midright", rect.right - 18 - left
    )
    canvas.icon("chevron", (rect.right - 5, rect.centery + 1), 12, ink, 90)
    gui.ring(label, rect.inflate(6, -2))


def cycler(
    gui: Gui, rect: FRect, label: str, options: Sequence[str], index: int, choose: Callable[[int], object]
) -> None:
    """Steps through a few options."""

    def turn(step: int) -> None:
        choose((index + step) % len(options))

    picker(gui, rect, label, options[index], partial(turn, 1), turn)


def key_cap(canvas: Canvas, cap: str, left: float, middle: float) -> FRect:
    rect = FRect(left, middle - 10.5, key_cap_width(canvas, cap), 21)
    canvas.box(rect, mix(canvas.theme.raised, canvas.theme.line, 0.6), 5)
    canvas.text(cap, rect.center, TINY + 0.5, weight="Bold", anchor="center")
    return rect


def key_cap_width(canvas: Canvas, cap: str) -> float:
    return max(22, canvas.measure(cap, TINY + 0.5, "Bold") + 14)
