"""The system's clipboard, which on Windows only one program can have open at a time."""

import pygame

from agents.errors import InputError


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
        return pygame.scrap.get_text()
    except pygame.error:
        raise ClipboardBusy from None
