"""pygame and pygame-ce install into one folder, so installing or removing the first breaks the second."""

import os

from agents.support.errors import InputError


def require_pygame_ce() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # the banner would spoil --json
    try:
        import pygame
    except ImportError as error:
        cause = f"pygame-ce cannot be loaded ({error})"
    else:
        if getattr(pygame, "IS_CE", False):
            return
        cause = "the pygame package has replaced pygame-ce"
    raise InputError(
        f"{cause}; mend it with `pip uninstall -y pygame pygame-ce` and then `pip install pygame-ce`"
    )
