"""Keeps the window answering while a student's code holds up the frame."""

from contextlib import AbstractContextManager
from functools import partial

import pygame

from game.play.student.watchdog import offering_to_stop
from game.ui.canvas import Canvas
from game.ui.shell import Shell
from game.ui.theme import THEMES
from game.ui.widgets.tips import toast


def answering_during_stalls(shell: Shell) -> AbstractContextManager[None]:
    return offering_to_stop(partial(_wants_to_stop, shell))


def _wants_to_stop(shell: Shell) -> bool:
    """Any other input waits for the frame to go on."""
    canvas = Canvas(shell.window.surface, THEMES[shell.preferences.theme], zoom=shell.preferences.ui_scale)
    toast(canvas, "Waiting for your code. Esc stops it.")
    shell.window.native.flip()
    shell.stale = shell.stale_controls = True
    events = pygame.event.get()
    escapes = [event for event in events if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE]
    for event in events:
        if event not in escapes:  # which would leave the level as well
            pygame.event.post(event)
    return bool(escapes) or any(event.type in (pygame.QUIT, pygame.WINDOWCLOSE) for event in events)
