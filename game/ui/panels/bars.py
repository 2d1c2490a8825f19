"""The bars along the top and the bottom of every screen."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import centred, columns, take_left
from game.ui.overlays import OVERLAYS, showing
from game.ui.theme import BODY, SMALL, TITLE
from game.ui.widgets.buttons import chip, chip_width, key_cap, key_cap_width, tab

CHIP_HEIGHT = 30
_TAB_WIDTH = 88


def heading(canvas: Canvas, rect: FRect, subtitle: str, right: float) -> None:
    left = canvas.text("Qarcade", (rect.x + 4, rect.centery), TITLE, weight="Semibold").right + 20
    canvas.text(subtitle, (left, rect.centery + 2), BODY + 1, canvas.theme.muted, width=right - left - 12)


def top_bar(
    gui: Gui,
    rect: FRect,
    subtitle: str,
    tabs: Sequence[Command],
    active: Key | None,
    corner: Sequence[Command],
) -> None:
    """`tabs` go in the middle and `corner` on the right, each labelled by its hint."""
    strip = centred(rect, len(tabs) * (_TAB_WIDTH + 6), 32)
    left = (
        rect.right
        - sum(hint_width(gui.canvas, command.key.cap, command.hint) + 16 for command in corner)
        + 12
    )
    strip.right = min(strip.right, left - 12)
    heading(gui.canvas, rect, subtitle, strip.x if tabs else left)
    for command, place in zip(tabs, columns(strip, len(tabs), 6) if tabs else [], strict=True):
        tip = f"{command.key.does} ({command.key.cap})"
        tab(gui, place, command.hint, command.key is active, partial(command.run, Press("")), BODY + 1, tip)
    for command in corner:
        left = _hint(gui, left, rect.centery, command.key.cap, command.hint, command.action) + 16


def _short(cap: str) -> str:
    return cap.rpartition(" or ")[2]


def hint_width(canvas: Canvas, cap: str, label: str) -> float:
    return key_cap_width(canvas, _short(cap)) + 7 + canvas.measure(label, SMALL)


def _hint(
    gui: Gui, left: float, middle: float, cap: str, label: str, action: Callable[[], object] | None
) -> float:
    canvas = gui.canvas
    rect = FRect(left - 4, middle - 14, hint_width(canvas, cap, label) + 8, 28)
    hovered = action and gui.add(Control(f"hint {cap}", rect, action, focusable=False))
    start = key_cap(canvas, _short(cap), left, middle).right + 7
    return canvas.text(
        label, (start, middle), SMALL, canvas.theme.text if hovered else canvas.theme.muted
    ).right


def hint_bar(
    gui: Gui, rect: FRect, commands: Sequence[Command], mouse: Sequence[tuple[str, str]] = ()
) -> None:
    """What can be done now. The last hint always shows; others drop from the end if there is no room."""
    hints = [(command.key.cap, command.hint, command.action) for command in commands if command.hint]
    hints[-1:-1] = [(cap, label, None) for cap, label in mouse]
    widths = [hint_width(gui.canvas, cap, label) + 18 for cap, label, _ in hints]
    while len(hints) > 1 and sum(widths) > rect.w + 14:
        del hints[-2], widths[-2]
    left = rect.x + 4
    for cap, label, action in hints:
        left = _hint(gui, left, rect.centery, cap, label, action) + 18


def overlay_commands(offered: Sequence[str], toggle: Callable[[str], object]) -> list[Command]:
    return [Command(OVERLAYS[name][0], partial(toggle, name)) for name in offered]


def chip_row(gui: Gui, rect: FRect, chips: Sequence[tuple[Key, str, bool, Callable[[], object]]]) -> None:
    """Each is its key, its label, whether it is on, and what it does."""
    rest, widths = rect.copy(), [chip_width(gui.canvas, key.cap, label) for key, label, _, _ in chips]
    squeeze = min(1.0, (rect.w - 7 * (len(chips) - 1)) / max(sum(widths), 1))
    for (key, label, on, action), width in zip(chips, widths, strict=True):
        chip(gui, take_left(rest, width * squeeze, 7), key.cap, label, on, action)


def overlay_chips(
    offered: Sequence[str], overlays: tuple[str, ...], toggle: Callable[[str], object]
) -> list[tuple[Key, str, bool, Callable[[], object]]]:
    return [(*OVERLAYS[name], showing(overlays, name), partial(toggle, name)) for name in offered]
