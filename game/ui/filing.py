"""Opening and saving from inside the game. Reading and writing happen off the frame loop."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.errors import InputError
from game.files import library
from game.files.demos.collection import is_demo
from game.files.level_text import level_text
from game.files.levels import MAP_FORMATS, Opened, open_file, read_file, read_text
from game.files.maps.drawing import Drawing
from game.files.saved_agents import is_agent, load_agent, save_own_agent
from game.files.storage import folder, readable
from game.play.run import Run
from game.ui import clipboard
from game.ui.desk import Desk
from game.ui.keys import Command, Key
from game.ui.own_demos import OwnDemos
from game.ui.own_levels import OwnLevels, named
from game.ui.scenes.browser import Browser
from game.ui.scenes.dialogs import Ask
from game.ui.scenes.map_key import MapKey
from game.worlds.maze.edits import new_level

if TYPE_CHECKING:
    from game.ui.app import App

_NEW_MAZE = (7, 12)


class Filing:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.own, self.demos = OwnLevels(app), OwnDemos(app)
        self._browsed = Path.home()  # where the last file was picked
        with suppress(OSError):  # the current folder may have been deleted
            self._browsed = Path.cwd()

    def commands(self) -> list[Command]:
        return [
            Command(Key.OPEN, self.browse),
            Command(Key.NEW, self.new_maze),
            Command(Key.PASTE, self.paste),
        ]

    def browse(self) -> None:
        def choose(path: Path) -> None:
            self._browsed = path.parent
            self.open_path(path, browser.map_format)

        browser = Browser(self._app, self._browsed, choose, formats=MAP_FORMATS)
        self._app.open(browser)

    def choose_agent(self) -> None:
        self._app.open(Browser(self._app, folder("agents"), self.open_path))

    def open_path(self, path: Path, map_format: str | None = None) -> None:
        """A level, a map, a demo or a saved agent. A Python file is never run from here."""
        if is_agent(path):
            self._app.errand(partial(load_agent, path), partial(self._show_agent, path))
        elif is_demo(path):
            self.demos.play(path)
        elif path.parent == folder("trash"):
            self._open(lambda: open_file(library.restore(path)))
        else:
            self._open(partial(read_file, path, map_format))

    def _show_agent(self, path: Path, run: Run) -> None:
        self._app.go.level(Opened(run.level, readable(path.stem)), run, afresh=True)
        self._app.say(f"Loaded {path.name}: {run.method.title}, after {run.steps:,} steps")

    def paste(self) -> None:
        text = clipboard.paste()
        if not text.strip():
            raise InputError("The clipboard holds no text. Copy a level or a map first.")
        self._open(partial(read_text, text, "Pasted map"), saved=False)

    def _open(self, read: Callable[[], Opened | Drawing], saved: bool = True) -> None:
        def prepare() -> Callable[[], object]:
            found = read()
            if isinstance(found, Drawing):
                return partial(self.show_key, found, lambda chosen: self._open(lambda: chosen, saved))
            run = None if saved and self._app.desks.of(found) else Run(found.level)
            return partial(self._app.go.level, found, run, saved=saved)

        self._app.errand(prepare, lambda show: show())

    def show_key(self, drawing: Drawing, accept: Callable[[Opened], object]) -> None:
        """Every map is shown with its key before it opens, so that a wrong guess is seen."""
        self._app.open(MapKey(self._app, drawing, accept))

    def new_maze(self) -> None:
        level = new_level(*_NEW_MAZE)
        self._app.go.edit(Desk(Opened(level, "New maze"), Run(level)))

    def copy(self, desk: Desk) -> None:
        def put(text: str) -> None:
            clipboard.copy(text)
            self._app.say("Copied the level as text")

        self._app.errand(partial(level_text, desk.live.level), put)

    def save_level(self, desk: Desk) -> None:
        if desk.opened.path is None:
            self.save_level_as(desk)
        else:
            self._save(desk, partial(library.save, desk.opened, desk.on_disk))

    def save_level_as(self, desk: Desk) -> None:
        def save(title: str) -> None:
            self._save(desk, partial(library.save_as, desk.live.level, named(title)))

        self._app.open(
            Ask(self._app, "Save the level as", desk.title, save, "It will appear on the home screen.")
        )

    def _save(self, desk: Desk, write: Callable[[], Opened]) -> None:
        def saved(opened: Any) -> None:
            desk.saved_as(opened)
            self._app.say(". ".join([f"Saved {opened.path}", *opened.notes]))

        self._app.errand(write, saved)

    def save_agent(self, desk: Desk) -> None:
        def save(title: str) -> None:
            write = partial(save_own_agent, named(title), desk.live.run.trained())
            self._app.errand(write, lambda path: self._app.say(f"Saved {path}"))

        suggestion = f"{desk.title} {desk.live.run.method.title}"[:200]
        self._app.open(
            Ask(self._app, "Save the agent as", suggestion, save, "It is saved together with its level.")
        )
