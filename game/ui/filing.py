"""Opening and saving from inside the game. Reading and writing happen off the frame loop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame

from agents.errors import InputError
from game.files import library
from game.files.level_text import level_text
from game.files.levels import Opened, open_file, open_text
from game.files.saved_agents import AGENT_SUFFIX, is_agent, load_agent, save_agent
from game.files.storage import folder, unused_path
from game.play.run import Run
from game.ui.desk import Desk
from game.ui.keys import Command, Key
from game.ui.scenes.browser import Browser
from game.ui.scenes.dialogs import Ask
from game.worlds.maze.edits import new_level

if TYPE_CHECKING:
    from game.ui.app import App

_NEW_MAZE = (7, 12)


def named(title: str) -> str:
    if not title:
        raise InputError("Type a name.")
    return title


class Filing:
    def __init__(self, app: "App") -> None:
        self._app = app

    def commands(self) -> list[Command]:
        return [
            Command(Key.OPEN, self.browse),
            Command(Key.NEW, self.new_maze),
            Command(Key.PASTE, self.paste),
        ]

    def browse(self) -> None:
        self._app.open(Browser(self._app, Path.cwd(), self.open_path))

    def choose_agent(self) -> None:
        self._app.open(Browser(self._app, folder("agents"), self.open_path))

    def open_path(self, path: Path) -> None:
        """A level, a map or a saved agent. A Python file is never run from here."""
        if is_agent(path):
            self._app.errand(partial(load_agent, path), partial(self._show_agent, path))
        elif path.parent == folder("trash"):
            self._open(lambda: open_file(library.restore(path)))
        else:
            self._open(partial(open_file, path))

    def _show_agent(self, path: Path, run: Run) -> None:
        self._app.go.level(Opened(run.level, path.stem), run)
        self._app.say(f"Loaded {path.name}: {run.method.title}, after {run.steps:,} steps")

    def paste(self) -> None:
        text = pygame.scrap.get_text()
        if not text.strip():
            raise InputError("The clipboard holds no text. Copy a level or a map first.")
        self._open(partial(open_text, text, "Pasted map"), saved=False)

    def _open(self, read: Callable[[], Opened], saved: bool = True) -> None:
        def prepare() -> tuple[Opened, Run | None]:
            opened = read()
            return opened, None if saved and self._app.desks.of(opened) else Run(opened.level)

        self._app.errand(prepare, lambda ready: self._app.go.level(ready[0], ready[1], saved=saved))

    def new_maze(self) -> None:
        level = new_level(*_NEW_MAZE)
        self._app.go.level(Opened(level, "New maze"), Run(level))

    def copy(self, desk: Desk) -> None:
        def put(text: str) -> None:
            pygame.scrap.put_text(text)
            self._app.say("Copied the level as text")

        self._app.errand(partial(level_text, desk.live.level), put)

    def save_level(self, desk: Desk) -> None:
        if desk.opened.path is None:
            self.save_level_as(desk)
        else:
            self._save(desk, partial(library.save, desk.opened))

    def save_level_as(self, desk: Desk) -> None:
        def save(title: str) -> None:
            self._save(desk, partial(library.save_as, desk.live.level, named(title)))

        self._app.open(
            Ask(self._app, "Save the level as", desk.title, save, "It will appear on the home screen.")
        )

    def _save(self, desk: Desk, write: Callable[[], Opened]) -> None:
        def saved(opened: Any) -> None:
            desk.saved_as(opened)
            self._app.say(f"Saved {opened.path}")

        self._app.errand(write, saved)

    def save_agent(self, desk: Desk) -> None:
        def save(title: str) -> None:
            path, trained = unused_path(folder("agents"), named(title), AGENT_SUFFIX), desk.live.run.trained()
            self._app.errand(partial(save_agent, path, trained), lambda _: self._app.say(f"Saved {path}"))

        suggestion = f"{desk.title} {desk.live.run.method.title}"[:200]
        self._app.open(
            Ask(self._app, "Save the agent as", suggestion, save, "It is saved together with its level.")
        )
