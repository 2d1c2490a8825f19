"""Plays a folder of slides, levels, puzzles, agents and demos, a click at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agents.support.errors import InputError
from game.files.demos.collection import is_demo
from game.files.levels import Opened, open_file
from game.files.saved_agents import is_agent, load_agent
from game.files.slides import is_slide, presented_in
from game.files.storage import blaming, readable
from game.play.jobs import Job
from game.play.puzzles.attempt import Attempt
from game.play.training.run import Run
from game.ui.keys import Command, Key, Press
from game.ui.layout import inset
from game.ui.library.document import Document
from game.ui.library.navigator import Navigator
from game.ui.library.own_demos import cued
from game.ui.library.slides import opened_slide
from game.ui.shell import Scene, Shell
from game.ui.theme import LARGE, MARGIN


class _Ready(NamedTuple):
    """It is shown once, so that coming back finds the file as it was saved."""

    show: Callable[[], object]
    document: Document | None = None


class _Curtain(Scene):
    def __init__(self, shell: Shell, folder: Path, give_up: Callable[[], object]) -> None:
        super().__init__(shell)
        self._words, self._give_up = f"Opening {readable(folder.absolute().name)}…", give_up

    def draw(self) -> None:
        canvas = self.gui.canvas
        area = inset(canvas.area, MARGIN)
        canvas.text(self._words, area.center, LARGE, canvas.theme.muted, anchor="center", width=area.w)

    def commands(self) -> list[Command]:
        return [Command(Key.BACK, self._give_up)]


class Presenting:
    """It only reads. Its levels are not among the open ones, so they push none of those out."""

    def __init__(self, shell: Shell, go: Navigator) -> None:
        self._shell, self._go = shell, go
        self.paths: list[Path] = []
        self.place = -1  # of the one on show
        self._wanted: int | None = None
        self._direction = 1
        self._loading: dict[int, Job[_Ready]] = {}
        self._document: Document | None = None
        self._skipped: list[str] = []
        self._went_home = False
        self._curtain: _Curtain | None = None

    @property
    def waiting(self) -> bool:
        return self._wanted is not None

    def start(self, parent: Path) -> None:
        paths = presented_in(parent)
        self._stop()
        self.paths = paths
        self.turn(1)

    def cover(self) -> None:
        """Hide the home screen from the audience until the first item is on show."""
        if self.waiting:
            self._curtain = _Curtain(self._shell, self.paths[0].parent, self._stop)
            self._shell.open(self._curtain)

    def _stop(self) -> None:
        self.paths, self.place, self._wanted, self._loading = [], -1, None, {}
        self._document, self._skipped, self._went_home = None, [], False
        self._shell.stale = True
        if self._curtain:
            self._curtain.close()

    def commands(self) -> list[Command]:
        """None in a dialog, nor in an editor that has its own use for the keys."""
        scene = self._shell.scene
        if not self.paths or scene.dialog or any(command.key is Key.EDGE for command in scene.commands()):
            return []
        place = self.place if self._wanted is None else self._wanted
        counter = f"{place + 1} of {len(self.paths)}{'…' * self.waiting}"
        return [
            Command(Key.BACKWARD, partial(self.turn, -1), "Back"),
            Command(Key.ONWARD, partial(self.turn, 1), counter),
        ]

    def key(self, press: Press) -> bool:
        """A clicker's keys come before those of any control."""
        command = next((each for each in self.commands() if press.chord in each.key.chords), None)
        if command and not press.repeat:
            command.run(press)
        return command is not None

    def turn(self, direction: int) -> None:
        wanted = (self.place if self._wanted is None else self._wanted) + direction
        if self._went_home and not self.waiting:
            wanted = self.place
        if 0 <= wanted < len(self.paths):
            self._wanted, self._direction, self._shell.stale = wanted, direction, True
            self.tend()
        elif not self.waiting:
            self._say_end(direction)

    def tend(self) -> None:
        """Once a frame."""
        shell = self._shell
        if self._wanted is None:
            self._follow()
        while self._wanted is not None and not shell.scene.dialog and self._load(self._wanted).done:
            place, self._wanted, shell.stale = self._wanted, None, True
            try:
                ready = self._loading.pop(place).result()
            except (InputError, MemoryError) as error:
                self._skip(place, str(error) or f"{self.paths[place]}: there is not enough free memory")
            else:
                self._show(place, ready)

    def _follow(self) -> None:
        """A stray Esc only interrupts. Opening something else from the home screen ends it."""
        if self.paths and self._shell.at_home and not self._went_home:
            self._went_home = True
            self._shell.say(f"{Key.ONWARD.cap} goes back to the slides.", here=True)
        elif self._went_home and not self._shell.at_home:
            self._stop()

    def _skip(self, place: int, reason: str) -> None:
        """It is dropped from the list, so that the count and the ends stay true."""
        path = self.paths.pop(place)
        self._skipped.append(f"Skipped {readable(path.name + reason.removeprefix(str(path)))[:200]}.")
        self._loading = {at - (at > place): job for at, job in self._loading.items()}
        was_shown, self.place = place == self.place, self.place - (place <= self.place)
        nearest = min(max(place - (self._direction < 0), 0), len(self.paths) - 1)
        if not self.paths:
            self._say("Nothing in the folder can be shown.")
            self._stop()
        elif was_shown or nearest != self.place:
            self._wanted = nearest
        else:
            self._say_end(self._direction)

    def _show(self, place: int, ready: _Ready) -> None:
        left, left_at, self._document = self._document, self.paths[self.place], ready.document
        self.place, self._went_home = place, False
        self._shell.say("")
        ready.show()
        if left and left.passing and left.on_disk and not left.live.level.same_world(left.on_disk):
            self._say(f"{Key.UNDO.cap} goes back to your changes.", partial(self._go_back, left, left_at))
        elif self._skipped:
            self._say("")
        around = [at for at in (place + 1, place - 1) if 0 <= at < len(self.paths)]
        self._loading = {at: self._load(at) for at in around}

    def _go_back(self, document: Document, path: Path) -> None:
        self._go.watch(document)
        if path in self.paths:
            self._document, self.place, self._went_home = document, self.paths.index(path), False

    def _say_end(self, direction: int) -> None:
        self._say(f"This is the {'last' if direction > 0 else 'first'} slide.")

    def _say(self, text: str, undo: Callable[[], object] | None = None) -> None:
        skipped, self._skipped = self._skipped, []
        more = [f"Skipped {len(skipped) - 1:,} more."] * (len(skipped) > 1)
        self._shell.say(" ".join([*skipped[:1], *more, text]).strip(), undo)

    def _load(self, place: int) -> Job[_Ready]:
        if place not in self._loading:
            path = self.paths[place]
            self._loading[place] = Job(lambda job: self._prepare(path))
        return self._loading[place]

    def _prepare(self, path: Path) -> _Ready:
        go, look = self._go, None
        with blaming(path):
            if is_demo(path):
                return _Ready(partial(go.player, *cued(path), alone=True))
            if is_slide(path):
                document, look = opened_slide(path)
            elif is_agent(path):
                run = load_agent(path)
                document = Document(Opened(run.level, readable(path.stem)), run)
                document.live.pacer.paused = True
            else:
                opened = replace(open_file(path, "level"), path=None)  # so that Ctrl+S asks for a new name
                if opened.level.puzzle:
                    onward = partial(self.turn, 1)
                    return _Ready(partial(go.present_puzzle, opened, Attempt.resume(opened.level), onward))
                document = Document(opened, Run(opened.level))
        document.passing = True
        return _Ready(partial(go.watch, document, look), document)
