"""The frame loop."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agents.support.errors import InputError
from game.files.preferences import load_preferences
from game.play.student.watchdog import give_up_sooner
from game.ui.canvas import Canvas
from game.ui.clipboard import ClipboardBusy
from game.ui.dialogs.basic import Message
from game.ui.dialogs.help import Help
from game.ui.dialogs.menu import Menu
from game.ui.events import Events
from game.ui.garbage import seldom_collecting
from game.ui.keys import Command, Key, Press
from game.ui.library.autosave import Autosave
from game.ui.library.document import Document, Documents
from game.ui.routes import Routes
from game.ui.shell import Shell
from game.ui.stalls import answering_during_stalls
from game.ui.theme import BLUR_SECONDS, FRAME_SECONDS, THEMES
from game.ui.typeface import fonts_arrived, without_waiting
from game.ui.widgets.tips import toast, tooltip
from game.ui.window import Window

_SPARE = 0.0007  # seconds of each frame that training leaves, for its own overrun
_LEAST_WORK = 0.002  # training still gets this much when drawing fills the frame
_LONGEST_STEP = 0.1  # after a stall, time is dropped and not caught up
_IDLE_NAP = 0.025


class App(Shell):
    """Puts the parts together. They know it only as a `Shell`."""

    def __init__(self) -> None:
        preferences, problem = load_preferences()
        super().__init__(Window(), preferences)
        give_up_sooner()
        self.documents = Documents()
        self.autosave = Autosave(self, self.documents)
        self.go = Routes(self, self.documents, self.autosave)
        self.recording, self.resuming, self.filing = self.go.recording, self.go.resuming, self.go.filing
        self.presenting = self.go.presenting
        self.events = Events(self, self.filing.open_path)
        self._last_frame = time.perf_counter()
        self._drawn_at = 0.0
        self.go.home()
        if problem:
            self.say(problem)

    @property
    def shown_document(self) -> Document | None:
        """The open level, unless the home screen is showing."""
        return None if self.at_home else self.documents.front

    def _undo_overtaken(self) -> bool:
        """Whether the undo key that the toast offers now belongs to a later edit."""
        shown = self.toast
        return bool(
            shown and shown.undo and any(d.live.undo.noted_at > shown.shown_at for d in self.documents.all)
        )

    def _toast_commands(self) -> list[Command]:
        if not (self.toast and (undo := self.toast.undo)) or self._undo_overtaken():
            return []

        def take_up() -> None:
            self.say("")
            undo()

        return [Command(Key.UNDO, take_up)]

    def key(self, press: Press) -> bool:
        return self.presenting.key(press)

    def corner_commands(self) -> list[Command]:
        return [
            *self.presenting.commands(),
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
        with without_waiting(), seldom_collecting() as collector, answering_during_stalls(self):
            while self.running:
                began = time.perf_counter()
                drew = self.frame()
                collector.after_frame(resting=not drew)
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
        copying = self.autosave.holding or self.recording.copying
        if self.scene.dialog or not (copying or self.resuming.holds(self.shown_document)):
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
        if self.toast:
            toast(canvas, self.toast.text)
        else:
            tooltip(self.scene.gui)
        self.recording.draw(canvas)
        self.stale = self.stale_controls = False
        self._drawn_at = now
        self.recording.see(screen.snapshot)

    @contextmanager
    def guarded(self) -> Iterator[None]:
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
        yield from [document.close for document in self.documents.all]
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
        if news := self.documents.tend():
            self.say(news)
        self.autosave.tend(self.shown_document)
        self.resuming.tend()
        self.presenting.tend()

    def _screenshot(self) -> None:
        from game.ui.picture import save_screenshot

        self.draw()
        picture = self.window.surface.copy()
        self.errand(lambda: save_screenshot(picture), lambda path: self.say(f"Saved {path}"))
