"""Routes the window's events to the top scene."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Event, Vector2

from game.ui.keys import Press

if TYPE_CHECKING:
    from game.ui.app import App

_POINTED = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL, pygame.KEYDOWN)


class Events:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._key_was_used = False

    def handle_all(self) -> bool:
        """Returns whether there were any."""
        now, events = time.perf_counter(), pygame.event.get()
        for event, following in zip(events, [*events[1:], None], strict=False):
            # Of a run of mouse moves only the last matters: a stroke fills its own gaps.
            if not (following and event.type == following.type == pygame.MOUSEMOTION):
                self.handle(event)
        if repeat := self._app.window.repeat_due(now):
            self._dispatch(partial(self._key, repeat), aimed=True)
        return bool(events or repeat)

    def handle(self, event: Event) -> None:
        self._dispatch(partial(self._route, event), aimed=event.type in _POINTED)
        self._app.stale_controls |= event.type == pygame.MOUSEBUTTONUP

    def _dispatch(self, route: Callable[[], object], aimed: bool) -> None:
        app = self._app
        if aimed and app.stale_controls:
            app.draw()  # input goes to the controls as last drawn, and an earlier event has changed them
        with app.guarded():
            route()
        app.stale_controls |= aimed

    def _route(self, event: Event) -> None:
        app, gui = self._app, self._app.scene.gui
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            app.quit()
        elif event.type == pygame.KEYDOWN:
            self._key_was_used = self._key(app.window.key_down(event))
        elif event.type == pygame.KEYUP:
            app.window.key_up(event)
        elif event.type == pygame.TEXTINPUT:
            # The key that opened a text box should not also type in it.
            if not self._key_was_used:
                app.scene.typed(event.text)
            self._key_was_used = False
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
            app.window.release_keys()
        elif event.type == pygame.DROPFILE:
            app.filing.open_path(Path(event.file))

    def _at(self, event: Event) -> Vector2:
        return self._app.window.pixels(event.pos) / self._app.scene.gui.canvas.scale

    def _key(self, press: Press) -> bool:
        scene = self._app.scene
        if not press.repeat:
            scene.gui.stroke = object()
        if scene.key(press) or scene.gui.key(press):
            return True
        for command in self._app.commands():
            if press.chord in command.key.chords and (command.action or command.on_press):
                if command.key.repeats or not press.repeat:
                    command.run(press)
                return True
        return False
