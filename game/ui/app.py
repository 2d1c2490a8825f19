"""The frame loop and the stack of scenes."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from agents.declare import Knob, changed
from agents.errors import InputError
from game.files.preferences import load_preferences, save_preferences
from game.play.jobs import Job
from game.play.watchdog import keep_window_responsive
from game.ui.autosave import Autosave
from game.ui.canvas import Canvas
from game.ui.clipboard import ClipboardBusy
from game.ui.desk import Desk, Desks
from game.ui.events import Events
from game.ui.filing import Filing
from game.ui.keys import Command, Key
from game.ui.picture import save_screenshot
from game.ui.recording import Recording
from game.ui.resuming import Resuming
from game.ui.routes import Routes
from game.ui.scenes.dialogs import Message
from game.ui.scenes.help import Help
from game.ui.scenes.menu import Menu
from game.ui.scenes.number import number_dialog
from game.ui.scenes.scene import Scene
from game.ui.sounds import Sounds
from game.ui.theme import BLUR_SECONDS, FRAME_SECONDS, THEMES, TOAST_SECONDS
from game.ui.typeface import fonts_arrived, without_waiting
from game.ui.widgets.tips import toast, tooltip
from game.ui.window import Window

_SPARE = 0.0007  # seconds of each frame that training leaves, for its own overrun
_LEAST_WORK = 0.002  # training still gets this much when drawing fills the frame
_LONGEST_STEP = 0.1  # after a stall, time is dropped and not caught up
_IDLE_NAP = 0.025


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


class App:
    def __init__(self) -> None:
        self.window = Window()
        keep_window_responsive()
        self.preferences, problem = load_preferences()
        self.sounds = Sounds()
        self.sounds.muted = not self.preferences.sound
        self.scenes: list[Scene] = []
        self.desks, self.go, self.filing, self.events = Desks(), Routes(self), Filing(self), Events(self)
        self.recording, self.autosave, self.resuming = Recording(self), Autosave(self), Resuming(self)
        self.running = True
        self.stale = True  # the screen no longer matches the scenes
        self.stale_controls = True  # input has changed them since they were drawn
        self.toast: Toast | None = None
        self.errands: list[tuple[Job[Any], Callable[[Any], object]]] = []
        self._last_frame = time.perf_counter()
        self._drawn_at = 0.0
        self.go.home()
        if problem:
            self.say(problem)

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def screen(self) -> Scene:
        """The top scene that is not a dialog."""
        return next(scene for scene in reversed(self.scenes) if not scene.dialog)

    @property
    def shown_desk(self) -> Desk | None:
        """The open level, unless the home screen is showing."""
        return self.desks.all[0] if self.desks.all and self.screen is not self.scenes[0] else None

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

    def _undo_overtaken(self) -> bool:
        """Whether the undo key that the toast offers now belongs to a later edit."""
        shown = self.toast
        return bool(
            shown and shown.undo and any(d.live.undo.noted_at > shown.shown_at for d in self.desks.all)
        )

    def _toast_commands(self) -> list[Command]:
        if not (self.toast and (undo := self.toast.undo)) or self._undo_overtaken():
            return []

        def take_up() -> None:
            self.say("")
            undo()

        return [Command(Key.UNDO, take_up)]

    def ask_number(self, knob: Knob, value: float, first: str, set_to: Callable[[float], object]) -> None:
        self.open(number_dialog(self, knob, value, first, set_to))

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

    def corner_commands(self) -> list[Command]:
        return [
            Command(Key.MENU, lambda: self.open(Menu(self, self.commands())), "Menu"),
            Command(Key.HELP, lambda: self.open(Help(self)), "Keys"),
        ]

    def commands(self) -> list[Command]:
        always = [
            Command(Key.FULL_SCREEN, self.window.toggle_full_screen),
            self.recording.command(),
            Command(Key.SCREENSHOT, self._screenshot),
            Command(Key.QUIT, self.quit),
        ]
        on_screens = [] if self.scene.dialog else [*self.corner_commands(), *self.filing.commands()]
        return [*self._toast_commands(), *self.scene.commands(), *on_screens, *always]

    def run(self) -> None:
        # Drawing lets go of the GIL often, and must get it back promptly from a thread that is compiling.
        sys.setswitchinterval(0.0003)
        gc.freeze()
        with without_waiting():
            while self.running:
                began = time.perf_counter()
                drew = self.frame()
                time.sleep(max(began + FRAME_SECONDS - time.perf_counter(), 0) if drew else _IDLE_NAP)

    def frame(self) -> bool:
        """Input, drawing, and then training in what is left. Returns false if there was nothing to draw."""
        began = time.perf_counter()
        seconds, self._last_frame = min(began - self._last_frame, _LONGEST_STEP), began
        handled = self.events.handle_all()
        with self.guarded():
            self._chores(began)
        if not (handled or self.stale or self.scene.busy or self.scene.gui.animating):
            self.recording.see(self.screen.snapshot)
            return False
        quiet = not (handled or self.stale_controls or self.toast) and began - self._drawn_at < BLUR_SECONDS
        if quiet and self.scene.draw_boards_only(began):
            self.recording.see(self.scene.snapshot)
        else:
            self.draw()
        self.window.native.flip()
        self.stale = self.scene.busy  # whatever it does now still has to be shown
        if self.scene.dialog or not (self.autosave.holding or self.resuming.holds(self.shown_desk)):
            deadline = max(began + FRAME_SECONDS - _SPARE, time.perf_counter() + _LEAST_WORK)
            with self.guarded():
                self.scene.update(seconds, deadline)
        return True

    def draw(self) -> None:
        surface = self.window.surface
        canvas = Canvas(surface, THEMES[self.preferences.theme], zoom=self.preferences.ui_scale)
        surface.fill(canvas.theme.background)
        now, screen = time.perf_counter(), self.screen
        for scene in dict.fromkeys((screen, self.scene)):
            if scene.dialog:
                canvas.veil(canvas.area, (0, 0, 0), 0.55)
            scene.gui.begin(canvas, now)
            scene.draw()
            scene.gui.end()
        tooltip(self.scene.gui)
        if self.toast:
            toast(canvas, self.toast.text)
        self.recording.draw(canvas)
        self.stale = self.stale_controls = False
        self._drawn_at = now
        self.recording.see(screen.snapshot)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Show bad input as a message, and carry on."""
        try:
            yield
        except ClipboardBusy as error:
            self.say(str(error))
        except InputError as error:
            self.open(Message(self, "That did not work", str(error)))

    def shut_down(self) -> list[Exception]:
        """Finish every write. Returns what went wrong; no step's failure stops the steps after it."""
        problems = []
        for step in self._closing_steps():
            try:
                step()
            except Exception as error:
                problems.append(error)
        return problems

    def _closing_steps(self) -> Iterator[Callable[[], object]]:
        yield self.recording.close
        yield from [scene.closed for scene in reversed(self.scenes)]
        yield from [desk.close for desk in self.desks.all]
        yield from self.autosave.closing_steps()
        yield from [job.result for job, _ in self.errands]  # listed last, since closing adds to them

    def _chores(self, now: float) -> None:
        self.stale |= fonts_arrived()
        if self.toast and (now > self.toast.ends_at or self._undo_overtaken()):
            self.say("")
        for errand in [errand for errand in self.errands if errand[0].done]:
            self.errands.remove(errand)
            self.stale = True
            errand[1](errand[0].result())
        if news := self.desks.tend():
            self.say(news)
        self.autosave.tend(self.shown_desk)
        self.resuming.tend()

    def _screenshot(self) -> None:
        self.draw()
        picture = self.window.surface.copy()
        self.errand(lambda: save_screenshot(picture), lambda path: self.say(f"Saved {path}"))
