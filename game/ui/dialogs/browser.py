"""The file browser."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.support.errors import InputError
from game.files.slides import is_presented, natural_order
from game.files.storage import blaming, folder
from game.ui.dialogs.basic import Ask, Dialog, Option, option_row
from game.ui.gui import Control
from game.ui.keys import Command, Key
from game.ui.layout import take_bottom, take_left, take_right, take_top
from game.ui.shell import Shell
from game.ui.theme import BODY, SMALL
from game.ui.widgets.buttons import cycler, tab
from game.ui.widgets.scroll import scrolling

_ROW = 34
_MOST_LISTED = 1500


def _entries(parent: Path) -> list[tuple[bool, str]]:
    """(is a file, name), folders first."""
    found = []
    with blaming(parent), suppress(FileNotFoundError), os.scandir(parent) as listing:
        for entry in listing:
            with suppress(OSError):
                if not entry.name.startswith(".") and (entry.is_file() or entry.is_dir()):
                    found.append((entry.is_file(), entry.name))
    return sorted(found, key=lambda entry: (entry[0], natural_order(entry[1])))


class Browser(Dialog):
    width = 780

    def __init__(
        self,
        shell: Shell,
        start: Path,
        choose: Callable[[Path], object],
        title: str = "Open",
        formats: Sequence[str] = (),
        presents: bool = False,
    ) -> None:
        """If it `presents`, a folder can be chosen too."""
        super().__init__(shell, title)
        self._presents = presents
        self._choose, self._formats = choose, (None, *formats)
        self.map_format: str | None = None  # None tells it from the contents
        self._places = {
            "This folder": Path.cwd(),
            "Home": Path.home(),
            "Your levels": folder("levels"),
            "Your agents": folder("agents"),
            "Your demos": folder("demos"),
            **({"Your slides": folder("slides")} if presents else {}),
            "Deleted": folder("trash"),
        }
        self._enter(start)

    def _enter(self, parent: Path) -> None:
        self._entries, self._parent = _entries(parent), parent
        self.gui.focus, self.gui.revealed = "entry 0" if self._entries else "up", None
        self.gui.scrolls.clear()
        self._presentable = self._presents * sum(
            is_file and is_presented(name) for is_file, name in self._entries
        )

    def _pick(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
            self._enter(path)
        else:
            self.finish(partial(self._choose, path))

    def _type_path(self) -> None:
        def go(text: str) -> None:
            path = self._parent / os.path.expanduser(text.strip("\"'"))  # noqa: PTH111
            if not os.path.exists(path):  # noqa: PTH110
                raise InputError(f"There is no {path}")
            self._pick(path)

        self.shell.open(Ask(self.shell, "Go to", "", go, "A file's or a folder's path.", limit=500))

    def commands(self) -> list[Command]:
        return [*super().commands(), Command(Key.DELETE, lambda: self._enter(self._parent.parent))]

    def typed(self, text: str) -> None:
        """A letter jumps to the next name that begins with it."""
        names = [
            f"entry {i}"
            for i, (_, name) in enumerate(self._entries[:_MOST_LISTED])
            if name.casefold().startswith(text.casefold())
        ]
        if names:
            self.gui.focus = names[
                (names.index(self.gui.focus) + 1) % len(names) if self.gui.focus in names else 0
            ]

    def height(self, width: float) -> float:
        return 440

    def body(self, rect: FRect) -> None:
        gui, theme = self.gui, self.gui.canvas.theme
        side = take_left(rect, 130, 18)
        if len(self._formats) > 1:
            names, row = [name or "Automatic" for name in self._formats], take_bottom(rect, _ROW, 8)
            index = self._formats.index(self.map_format)
            cycler(gui, take_right(row, 210), "Map format", names, index, self._set_format)
        for label, place in self._places.items():
            tab(gui, take_top(side, _ROW, 2), label, place == self._parent, partial(self._enter, place))
        tab(gui, take_top(side, _ROW), "Type a path…", False, self._type_path)
        where = str(self._parent)
        gui.canvas.text(
            where if len(where) < 80 else f"…{where[-78:]}",
            take_top(rect, 24, 6).midleft,
            SMALL,
            theme.muted,
            width=rect.w,
        )
        with scrolling(gui, "entries", rect) as rest:
            up = partial(self._enter, self._parent.parent)
            option_row(gui, take_top(rest, _ROW), "up", Option("↑  Up one folder", up), up)
            if self._presentable:
                present = partial(self.finish, partial(self._choose, self._parent))
                option = Option(
                    "Present this folder", present, note=f"{self._presentable:,} to show, in order"
                )
                option_row(gui, take_top(rest, _ROW), "present", option, present)
            for index, (is_file, name) in enumerate(self._entries[:_MOST_LISTED]):
                row, pick = take_top(rest, _ROW), partial(self._pick_name, name)
                if row.colliderect(rect):
                    option_row(
                        gui, row, f"entry {index}", Option(name, pick, note="" if is_file else "folder"), pick
                    )
                else:
                    gui.add(Control(f"entry {index}", row, pick))
            if not self._entries or len(self._entries) > _MOST_LISTED:
                note = (
                    "More files are here than can be listed: type a path."
                    if self._entries
                    else "Nothing here yet."
                )
                gui.canvas.text(note, take_top(rest, 2 * _ROW).center, BODY, theme.muted, anchor="center")

    def _pick_name(self, name: str) -> None:
        self._pick(self._parent / name)

    def _set_format(self, index: int) -> None:
        self.map_format = self._formats[index]
