"""Plays the game in this process, through the same events that a window sends."""

import time

import pygame

from game.files.levels import Opened, open_level
from game.play.training.run import Run
from game.ui.app import App

_NAMED = {"enter": pygame.K_RETURN, "pagedown": pygame.K_PAGEDOWN, "pageup": pygame.K_PAGEUP}
_MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}


class Player:
    def __init__(self, size=(1280, 720)):
        self.app = App()
        pygame.event.clear()
        self.resize(size)

    @property
    def scene(self):
        return self.app.scene

    @property
    def live(self):
        return self.app.documents.all[0].live

    def close(self):
        problems = self.app.shut_down()
        self.app.window.native.destroy()
        return problems

    def resize(self, size):
        self.app.window.native.size = size
        self.app.stale = True
        self.frames()

    def open(self, level, seed=0, paused=True):
        """A level or its name, in Watch, once the learner is ready."""
        opened = open_level(level) if isinstance(level, str) else Opened(level, "test")
        document = self.app.go.level(opened, Run(opened.level, seed))
        document.live.pacer.paused = paused
        self.until(lambda: document.live.ready)
        return document

    def frames(self, count=1):
        for _ in range(count):
            self.app.frame()

    def until(self, condition, seconds=120):
        """Play on until something holds. The limit only keeps a broken test from hanging."""
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, f"gave up waiting, in {type(self.scene).__name__}"
            self.frames()
            time.sleep(0.005)
        self.frames()

    def settle(self):
        """Until files have been read and written."""
        self.until(lambda: not self.app.errands)

    def send(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def key(self, chord, down=True):
        *modifiers, name = ["+"] if chord == "+" else chord.split("+")
        code = _NAMED.get(name) or pygame.key.key_code(name)
        typed = {"space": " "}.get(name, name if len(name) == 1 else "") * ("ctrl" not in modifiers)
        mod = sum(_MODIFIERS[modifier] for modifier in modifiers)
        self.send(pygame.KEYDOWN if down else pygame.KEYUP, key=code, mod=mod, unicode=typed)
        if down and typed:
            self.send(pygame.TEXTINPUT, text=typed)

    def press(self, *chords):
        for chord in chords:
            self.key(chord)
            self.key(chord, down=False)
            self.frames()
        self.frames()

    def type(self, text):
        self.send(pygame.KEYDOWN, key=pygame.K_UNKNOWN, mod=0, unicode="")
        self.send(pygame.TEXTINPUT, text=text)
        self.frames()

    def control(self, name):
        self.app.draw()
        return next(control for control in self.scene.gui.controls if control.name == name)

    def cell(self, row, column):
        """The middle of a maze cell, in layout units."""
        self.app.draw()
        return self.scene.view.handling.frame.centre((row, column))

    def drag(self, *points, button=1):
        scale = self.scene.gui.canvas.scale
        pixels = [(round(x * scale), round(y * scale)) for x, y in points]
        self.send(pygame.MOUSEMOTION, pos=pixels[0])
        self.send(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button)
        for point in pixels[1:]:
            self.send(pygame.MOUSEMOTION, pos=point)
            self.frames()
        self.send(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button)
        self.frames(2)

    def click(self, name):
        self.drag(self.control(name).rect.center)

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))
        self.frames()
        self.settle()
