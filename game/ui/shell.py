"""Scenes, and what the game does for any of them: a place on the stack, notices, and background errands."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from agents.support.declare import changed
from game.files.preferences import Preferences, save_preferences
from game.play.jobs import Job
from game.play.snapshot import Snapshot
from game.ui.gui import Gui
from game.ui.keys import Command, Press
from game.ui.sounds import Sounds
from game.ui.theme import TOAST_SECONDS
from game.ui.window import Window


class Scene(ABC):
    dialog = False  # drawn over the scene beneath it, which waits

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell
        self.gui = Gui()
        self.snapshot: Snapshot | None = None  # what was last drawn, for recording

    @abstractmethod
    def draw(self) -> None: ...

    def draw_boards_only(self, now: float) -> bool:
        """Redraw just what moves over the last frame, if that is enough. Returns whether it did."""
        return False

    def commands(self) -> list[Command]:
        """What keys do now. The first command for a key wins, and the game's own come after these."""
        return []

    def update(self, seconds: float, deadline: float) -> None:  # noqa: B027
        """Let time pass, using the frame until the `perf_counter` deadline at the latest."""

    @property
    def busy(self) -> bool:
        """Whether it changes without input. If not, the game sleeps."""
        return False

    def key(self, press: Press) -> bool:
        """A first look at a key, before controls and commands. Returns whether it was used."""
        return False

    def typed(self, text: str) -> None:
        """Text from the keyboard."""
        if (control := self.gui.focused) and control.text:
            control.text(text)

    def entered(self) -> None:  # noqa: B027
        """It is now the top scene, for the first time or again."""

    def closed(self) -> None:  # noqa: B027
        """It has left the stack for good."""

    def close(self) -> None:
        self.shell.close(self)


@dataclass(frozen=True)
class Toast:
    text: str
    shown_at: float
    undo: Callable[[], object] | None
    here: bool

    @property
    def ends_at(self) -> float:
        """Longer ones stay longer."""
        return self.shown_at + TOAST_SECONDS * max(0.6, len(self.text) / 70)


class Shell(ABC):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        self.window, self.preferences, self.sounds = window, preferences, Sounds()
        self.sounds.muted = not preferences.sound
        self.scenes: list[Scene] = []
        self.running = True
        self.stale = True  # the screen no longer matches the scenes
        self.stale_controls = True  # input has changed them since they were drawn
        self.toast: Toast | None = None
        self.errands: list[tuple[Job[Any], Callable[[Any], object]]] = []

    @abstractmethod
    def draw(self) -> None: ...

    @abstractmethod
    def commands(self) -> list[Command]:
        """What every key does now."""

    @abstractmethod
    def corner_commands(self) -> list[Command]:
        """Those that every screen shows."""

    @abstractmethod
    def guarded(self) -> AbstractContextManager[None]:
        """Show bad input as a message, and carry on."""

    def key(self, press: Press) -> bool:
        """A look at a key before any scene's. Returns whether it was used."""
        return False

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def screen(self) -> Scene:
        """The top scene that is not a dialog."""
        return next(scene for scene in reversed(self.scenes) if not scene.dialog)

    @property
    def at_home(self) -> bool:
        return self.screen is self.scenes[0]

    def open(self, scene: Scene) -> None:
        self._leave_toast()
        if self.scenes:
            self.scene.gui.let_go()
        self.scenes.append(scene)
        self.stale = self.stale_controls = True
        scene.entered()

    def close(self, scene: Scene) -> None:
        if scene in self.scenes[1:]:
            on_top = scene is self.scene
            if on_top and not scene.dialog:
                self._leave_toast()
            scene.gui.let_go()
            self.scenes.remove(scene)
            self.stale = self.stale_controls = True
            scene.closed()
            if on_top:
                self.scene.entered()

    def say(self, text: str, undo: Callable[[], object] | None = None, here: bool = False) -> None:
        """A passing notice. What it offers must work wherever it shows.

        So the undo key calls `undo` on any screen, and one that names a key of this screen stays `here`.
        """
        self.toast, self.stale = Toast(text, time.perf_counter(), undo, here) if text else None, True

    def _leave_toast(self) -> None:
        if self.toast and self.toast.here:
            self.say("")

    def errand(self, work: Callable[[], Any], then: Callable[[Any], object]) -> Job[Any]:
        """Do something slow in the background, such as writing a file. Quitting waits for it."""
        self.errands.append((job := Job(lambda _: work()), then))
        return job

    def prefer(self, **values: object) -> None:
        self.preferences = changed(self.preferences, **values)
        self.sounds.muted = not self.preferences.sound
        save_preferences(**values)

    def quit(self) -> None:
        self.running = False
