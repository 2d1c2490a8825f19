"""The window, and its events in the game's own terms."""

import os
import time

import pygame
from pygame import Surface, Vector2

from agents.errors import InputError
from game.ui import sprites
from game.ui.keys import DIRECTIONS, Press
from game.ui.theme import DESIGN_SIZE, SMALLEST_WINDOW, THEMES

_NAMES = {
    "return": "enter",
    "enter": "enter",
    "[+]": "+",
    "[-]": "-",
    "page up": "pageup",
    "page down": "pagedown",
}
_REPEAT_AFTER, _REPEAT_EVERY = 0.3, 0.04
_NO_DISPLAY = (
    "there is no display to open a window on; "
    "`qarcade levels`, `qarcade solve LEVEL` and `qarcade train LEVEL` work without one"
)


class Window:
    def __init__(self) -> None:
        os.environ["SDL_VIDEO_X11_WMCLASS"] = "qarcade"  # or the taskbar would say main.py
        try:
            pygame.display.init()
        except pygame.error:
            raise InputError(_NO_DISPLAY) from None
        # With no display SDL quietly draws to nowhere, and the game would seem to hang.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
            raise InputError(_NO_DISPLAY)
        if pygame.display.get_driver() == "x11":
            # Shared memory takes 1 ms a frame. Going through OpenGL takes 20 where there is no GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        desktop = pygame.display.get_desktop_sizes()[0]
        fits = min(have / wanted for have, wanted in zip(desktop, DESIGN_SIZE, strict=True))
        share = max(0.8 * fits, min(fits, 1.0))
        width, height = (
            max(round(side * share), least) for side, least in zip(DESIGN_SIZE, SMALLEST_WINDOW, strict=True)
        )
        self.native = pygame.Window("Qarcade", (width, height), resizable=True, allow_high_dpi=True)
        self.native.minimum_size = SMALLEST_WINDOW
        self.native.set_icon(sprites.icon("star", 64, THEMES["dark"].gold))
        self.full_screen = False
        self._down: set[str] = set()
        self._repeating: tuple[str, Press, float] | None = None  # a held key, and when it next repeats

    @property
    def surface(self) -> Surface:
        return self.native.get_surface()

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen
        if self.full_screen:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()

    def pixels(self, position: tuple[int, int]) -> Vector2:
        """Mouse positions are in points, which on some screens are several pixels."""
        return Vector2(position) * self.surface.get_width() / self.native.size[0]

    @property
    def held(self) -> tuple[int, int]:
        """The direction of the arrow keys that are down."""
        held = [DIRECTIONS[name] for name in self._down & DIRECTIONS.keys()]
        return sum(right for right, _ in held), sum(up for _, up in held)

    def key_down(self, event: pygame.Event) -> Press:
        name, press = _name(event), Press(_chord(event))
        self._down.add(name)
        self._repeating = name, Press(press.chord, repeat=True), time.perf_counter() + _REPEAT_AFTER
        return press

    def repeat_due(self, now: float) -> Press | None:
        """pygame's own repeat runs on a timer, and so invents key presses while a frame is slow."""
        if self._repeating is None or self._repeating[0] not in self._down or now < self._repeating[2]:
            return None
        name, press, _ = self._repeating
        self._repeating = name, press, now + _REPEAT_EVERY
        return press

    def key_up(self, event: pygame.Event) -> None:
        self._down.discard(_name(event))

    def release_keys(self) -> None:
        self._down.clear()


def _name(event: pygame.Event) -> str:
    name = pygame.key.name(event.key)
    return _NAMES.get(name, name)


def _chord(event: pygame.Event) -> str:
    name = _name(event)
    typed, shift = getattr(event, "unicode", ""), "shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    # AltGr arrives as Ctrl+Alt on Windows, and types a symbol.
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT:
        return f"ctrl+{shift}{name}"
    if typed.isprintable() and typed.strip() and not typed.isalpha():
        return typed  # symbols go by what they type, whatever the keyboard's layout
    return name if len(name) == 1 else shift + name
