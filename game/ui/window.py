"""The window, and its events in the game's own terms."""

import os
import time
from dataclasses import replace

import pygame
from pygame import Rect, Surface, Vector2

from agents.support.errors import InputError
from game.ui import sprites
from game.ui.keyboard import press_of
from game.ui.keys import DIRECTIONS, Press
from game.ui.theme import DESIGN_SIZE, SMALLEST_WINDOW, THEMES

_REPEAT_AFTER, _REPEAT_EVERY = 0.3, 0.04
_WINDOWS_BARS = 96  # points of the screen's height that a centred window leaves to the title bar and taskbar
_NO_DISPLAY = (
    "there is no display to open a window on; "
    "`qarcade levels`, `qarcade solve LEVEL` and `qarcade train LEVEL` work without one"
)


class Window:
    def __init__(self) -> None:
        os.environ["SDL_VIDEO_X11_WMCLASS"] = "qarcade"  # or the taskbar would say main.py
        # Or Windows would draw small and stretch. Sizes and the mouse stay in points, as on a Mac.
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
        os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # an input method's list of candidates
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
        size, smallest = window_sizes(_room())
        self.native = pygame.Window("Qarcade", size, resizable=True, allow_high_dpi=True)
        self.native.minimum_size = smallest
        self.native.set_icon(sprites.icon("star", 64, THEMES["dark"].gold))
        self.full_screen = False
        self._down: dict[int, str] = {}  # the held keys' names
        self._repeating: tuple[int, Press, float] | None = None  # a held key, and when it next repeats
        self._caret: Rect | None = None
        pygame.key.stop_text_input()

    @property
    def surface(self) -> Surface:
        return self.native.get_surface()

    def close(self) -> None:
        """For a program that goes on. On a Mac the window stays until the display has quit too."""
        self.native.destroy()
        pygame.display.quit()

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
    def typing(self) -> bool:
        """Whether the system turns keys into text, through an input method if one is on."""
        return self._caret is not None

    def type_at(self, caret: Rect | None) -> None:
        """Take text at a caret, given in pixels. With none, the keys are the game's."""
        if caret == self._caret:
            return
        if caret is None:
            pygame.key.stop_text_input()
        else:
            if not self.typing:
                pygame.key.start_text_input()
            points = self.native.size[0] / self.surface.get_width()
            pygame.key.set_text_input_rect([round(part * points) for part in caret])
        self._caret = caret

    @property
    def held(self) -> tuple[int, int]:
        """The direction of the arrow keys that are down."""
        held = [DIRECTIONS[name] for name in self._down.values() if name in DIRECTIONS]
        return sum(right for right, _ in held), sum(up for _, up in held)

    def key_down(self, event: pygame.Event) -> Press:
        press = press_of(event)
        self._down[_identity(event)] = pygame.key.name(event.key)
        self._repeating = _identity(event), replace(press, repeat=True), time.perf_counter() + _REPEAT_AFTER
        return press

    def repeat_due(self, now: float) -> Press | None:
        """pygame's own repeat runs on a timer, and so invents key presses while a frame is slow."""
        if self._repeating is None or self._repeating[0] not in self._down or now < self._repeating[2]:
            return None
        key, press, _ = self._repeating
        self._repeating = key, press, now + _REPEAT_EVERY
        return press

    def key_up(self, event: pygame.Event) -> None:
        self._down.pop(_identity(event), None)

    def release_keys(self) -> None:
        self._down.clear()


def _room() -> tuple[int, int]:
    """What the screen has for a window, in points."""
    width, height = pygame.display.get_desktop_sizes()[0]
    if pygame.display.get_driver() != "windows":
        return width, height
    # There alone SDL gives the screen in pixels, and pygame tells the scaling only through a window.
    probe = pygame.Window(size=(400, 400), hidden=True)
    scaling = probe.get_surface().get_width() / probe.size[0]
    probe.destroy()
    return int(width / scaling), int(height / scaling) - _WINDOWS_BARS


def window_sizes(room: tuple[int, int]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The first size and the smallest. At 200% scaling, a laptop's screen is only 960×540 points."""
    fits = min(have / wanted for have, wanted in zip(room, DESIGN_SIZE, strict=True))
    share = max(0.8 * fits, min(fits, 1.0))
    least = min(SMALLEST_WINDOW[0], room[0]), min(SMALLEST_WINDOW[1], room[1])
    return (max(round(DESIGN_SIZE[0] * share), least[0]), max(round(DESIGN_SIZE[1] * share), least[1])), least


def _identity(event: pygame.Event) -> int:
    """A key's code would change, if the layout were switched while it is held."""
    return getattr(event, "scancode", 0) or event.key
