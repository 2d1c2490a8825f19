"""Routes the window's events to the top scene."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, Vector2

from game.ui.keys import Press
from game.ui.shell import Shell

_POINTED = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL, pygame.KEYDOWN)


class Events:
    def __init__(self, shell: Shell, open_path: Callable[[Path], object]) -> None:
        self._shell, self._open_path = shell, open_path
        self._key_is_spent = False  # the last key has had its effect, so its text is to be ignored

    def handle_all(self) -> bool:
        """Returns whether there were any."""
        gui = self._shell.scene.gui
        self._shell.window.type_at(gui.canvas.pixels(gui.caret) if gui.caret else None)
        now, events = time.perf_counter(), pygame.event.get()
        for event, following in zip(events, [*events[1:], None], strict=False):
            # Of a run of mouse moves only the last matters: a stroke fills its own gaps.
            if not (following and event.type == following.type == pygame.MOUSEMOTION):
                self.handle(event)
        if repeat := self._shell.window.repeat_due(now):
            self._dispatch(partial(self._key, repeat), aimed=True)
        return bool(events or repeat)

    def handle(self, event: Event) -> None:
        self._dispatch(partial(self._route, event), aimed=event.type in _POINTED)
        self._shell.stale_controls |= event.type == pygame.MOUSEBUTTONUP

    def _dispatch(self, route: Callable[[], object], aimed: bool) -> None:
        shell = self._shell
        if aimed and shell.stale_controls:
            shell.draw()  # input goes to the controls as last drawn, and an earlier event has changed them
        with shell.guarded():
            route()
        shell.stale_controls |= aimed

    def _route(self, event: Event) -> None:
        shell, gui = self._shell, self._shell.scene.gui
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            shell.quit()
        elif event.type == pygame.KEYDOWN and not gui.composing:  # Enter and Esc are the input method's
            self._key_down(shell.window.key_down(event))
        elif event.type == pygame.KEYUP:
            shell.window.key_up(event)
            self._key_is_spent = False
        elif event.type == pygame.TEXTEDITING:
            self._key_is_spent, gui.composing = False, event.text if gui.caret else ""
        elif event.type == pygame.TEXTINPUT:
            if not self._key_is_spent:
                shell.scene.typed(event.text)
            self._key_is_spent, gui.composing = False, ""
        elif event.type == pygame.MOUSEMOTION and hasattr(gui, "canvas"):
            gui.mouse_moved(self._at(event))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3:
            gui.mouse_down(self._at(event), event.button)
        elif event.type == pygame.MOUSEBUTTONUP and gui.dragging:
            gui.mouse_up(self._at(event), event.button)
        elif event.type == pygame.MOUSEWHEEL:
            gui.mouse_wheel(event.precise_y)
        elif event.type == pygame.WINDOWLEAVE and not gui.dragging:
            gui.mouse_moved(None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            shell.window.release_keys()
            gui.composing = ""
        elif event.type == pygame.DROPFILE:
            self._open_path(Path(event.file))

    def _at(self, event: Event) -> Vector2:
        return self._shell.window.pixels(event.pos) / self._shell.scene.gui.canvas.scale

    def _key_down(self, press: Press) -> None:
        used, typing = self._key(press), self._shell.window.typing
        # No text follows while text input is off: as in a list, or in the frame in which a field opens.
        if press.typed and not (used or typing):
            self._shell.scene.typed(press.typed)
        self._key_is_spent = used or bool(press.typed and not typing)

    def _key(self, press: Press) -> bool:
        scene = self._shell.scene
        if not press.repeat:
            scene.gui.stroke = object()
        if self._shell.key(press) or scene.key(press) or scene.gui.key(press):
            return True
        control = scene.gui.focused
        if control and control.text and (press.typed or len(press.chord.removeprefix("shift+")) == 1):
            return False  # it is text, and no command
        for command in self._shell.commands():
            chords = [chord for chord in (press.chord, press.also) if chord in command.key.chords]
            if chords and (command.action or command.on_press):
                if command.key.repeats or not press.repeat:
                    command.run(replace(press, chord=chords[0]))
                return True
        return False
