"""The system's clipboard, which on Windows only one program can have open at a time."""

import ctypes
import sys

import pygame

from agents.support.errors import InputError

_UNICODE_TEXT = 13  # CF_UNICODETEXT


class ClipboardBusy(InputError):
    """It passes in a moment, so the game says so in a toast."""

    def __init__(self) -> None:
        super().__init__("The clipboard is busy in another program. Try again.")


def copy(text: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except pygame.error:
        raise ClipboardBusy from None


def paste() -> str:
    try:
        text = pygame.scrap.get_text()
    except pygame.error:
        raise ClipboardBusy from None
    if not text and _windows_has_text():  # there SDL reads a busy clipboard as an empty one
        raise ClipboardBusy
    return text


def _windows_has_text() -> bool:
    if sys.platform == "win32" and pygame.display.get_driver() == "windows":
        return bool(ctypes.windll.user32.IsClipboardFormatAvailable(_UNICODE_TEXT))
    return False
