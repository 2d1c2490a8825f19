"""Opening and saving from inside the game. Reading and writing happen off the frame loop."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.support.errors import InputError
from game.files import library
from game.files.demos.collection import is_demo
from game.files.levels import MAP_FORMATS, Opened, open_file, read_file, read_text
from game.files.saved_agents import is_agent, load_agent, save_own_agent
from game.files.slides import is_slide
from game.files.storage import folder, readable
from game.play.jobs import Job
from game.play.training.run import Run
from game.ui import clipboard
from game.ui.dialogs.basic import Ask
from game.ui.dialogs.browser import Browser
from game.ui.keys import Command, Key
from game.ui.library.document import Document, Documents
from game.ui.library.navigator import Navigator
from game.ui.library.own_demos import OwnDemos
from game.ui.library.own_levels import OwnLevels, named
from game.ui.library.presenting import Presenting
from game.ui.library.receiving import receive
from game.ui.library.slides import opened_slide
from game.ui.shell import Shell
from game.worlds.catalogue import blank_level, blank_mdp

if TYPE_CHECKING:
    from game.files.maps.drawing import Drawing


class Filing:
    def __init__(
        self,
        shell: Shell,
        go: Navigator,
        documents: Documents,
        own: OwnLevels,
        demos: OwnDemos,
        presenting: Presenting,
    ) -> None:
        self._go, self._documents = go, documents
        self._shell = shell
        self.own, self.demos, self._presenting = own, demos, presenting
        self._browsed = Path.home()  # where the last file was picked
        with suppress(OSError):  # the current folder may have been deleted
            self._browsed = Path.cwd()

    def commands(self) -> list[Command]:
        return [
            Command(Key.OPEN, self.browse),
            Command(Key.NEW, self.new_maze),
            Command(Key.NEW_MDP, self.new_mdp),
            Command(Key.PASTE, self.paste),
        ]

    def browse(self) -> None:
        def choose(path: Path) -> None:
            self._browsed = path.parent
            self.open_path(path, browser.map_format)

        browser = Browser(self._shell, self._browsed, choose, formats=MAP_FORMATS, presents=True)
        self._shell.open(browser)

    def choose_agent(self) -> None:
        self._shell.open(Browser(self._shell, folder("agents"), self.open_path))

    def open_path(self, path: Path, map_format: str | None = None) -> None:
        """A level, a map, a demo, a saved agent, a slide or a folder to present. Python is never run."""
        if os.path.isdir(path):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
            self._presenting.start(path)
        elif is_slide(path):
            self._shell.errand(partial(opened_slide, path), lambda ready: self._go.watch(*ready))
        elif is_agent(path):
            self._shell.errand(partial(load_agent, path), partial(self._show_agent, path))
        elif is_demo(path):
            self.demos.play(path)
        elif path.parent == folder("trash"):
            self._open(lambda: open_file(library.restore(path)))
        else:
            self._open(partial(read_file, path, map_format))

    def _show_agent(self, path: Path, run: Run) -> None:
        self._go.level(Opened(run.level, readable(path.stem)), run, afresh=True).live.pacer.paused = True
        self._shell.say(
            f"Loaded {path.name}: {run.method.title}, after {run.steps:,} steps. {Key.RUN.cap} runs it.",
            here=True,
        )

    def paste(self) -> None:
        text = clipboard.paste()
        if not text.strip():
            raise InputError("The clipboard holds no text. Copy a level or a map first.")
        self._open(partial(read_text, text, "Pasted map"), saved=False)

    def _open(self, read: Callable[[], "Opened | Drawing"], saved: bool = True) -> None:
        def prepare() -> Callable[[], object]:
            found = read()
            if not isinstance(found, Opened):
                return partial(self.show_key, found, lambda chosen: self._open(lambda: chosen, saved))
            if found.level.puzzle:
                return receive(self._shell, self._go, found)
            run = None if saved and self._documents.of(found) else Run(found.level)
            return partial(self._go.level, found, run, saved=saved)

        self._shell.errand(prepare, lambda show: show())

    def show_key(self, drawing: "Drawing", accept: Callable[[Opened], object]) -> None:
        """Every map is shown with its key before it opens, so that a wrong guess is seen."""
        from game.ui.dialogs.map_key import MapKey

        self._shell.open(MapKey(self._shell, drawing, accept))

    def new_maze(self) -> None:
        level = blank_level()
        self._go.edit(Document(Opened(level, "New maze"), Run(level)))

    def new_mdp(self) -> None:
        level = blank_mdp()
        self._go.edit(Document(Opened(level, "New MDP"), Run(level)))

    def save_level(self, document: Document) -> None:
        if document.opened.path is None:
            self.save_level_as(document)
        else:
            self._save(document, partial(library.save, document.opened, document.on_disk))

    def save_level_as(self, document: Document) -> None:
        def save(title: str) -> None:
            self._save(document, partial(library.save_as, document.live.level, named(title)))

        self._shell.open(
            Ask(self._shell, "Save the level as", document.title, save, "It will appear on the home screen.")
        )

    def _save(self, document: Document, write: Callable[[], Opened]) -> None:
        def saved(opened: Any) -> None:
            document.saved_as(opened)
            self._shell.say(". ".join([f"Saved {opened.path}", *opened.notes]))

        self._shell.errand(write, saved)

    def save_agent(self, document: Document) -> None:
        run = document.live.run
        copying = Job(lambda job: run.checkpoint())  # while it stands still behind the dialog

        def save(title: str) -> None:
            write = partial(save_own_agent, named(title), copying.result())
            self._shell.errand(write, lambda path: self._shell.say(f"Saved {path}"))

        suggestion = f"{document.title} {run.method.title}"[:200]
        self._shell.open(
            Ask(self._shell, "Save the agent as", suggestion, save, "It is saved together with its level.")
        )
