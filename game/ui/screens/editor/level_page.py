"""The page for a level's words and its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.support.declare import changed
from game.files.storage import folder
from game.ui.dialogs.basic import Ask
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key
from game.ui.layout import inset, take_top
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BUTTON_HEIGHT, CONTROL_RADIUS, SMALL
from game.ui.widgets.buttons import Action, button_row
from game.worlds.level import LONGEST

# Each text's height in lines, and where it shows.
_WORDS = {
    "title": (1, "Shown at the top, and on the home screen."),
    "summary": (2, "A line for the level's card on the home screen."),
    "lesson": (3, "What to watch and what to try. Shown under the board."),
}


def text_box(gui: Gui, rest: FRect, title: str, text: str, lines: int, edit: Callable[[], object]) -> None:
    canvas, theme = gui.canvas, gui.canvas.theme
    canvas.text(title, take_top(rest, 20, 2).midleft, SMALL, theme.muted)
    box = take_top(rest, 20 * lines + 10, 8)
    hovered = gui.add(Control(title, box, edit))
    canvas.box(box, theme.background, CONTROL_RADIUS)
    canvas.box(box, theme.accent if hovered else theme.line, CONTROL_RADIUS, 1)
    canvas.paragraph(text or "None yet", inset(box, 9, 5), SMALL, theme.text if text else theme.muted)
    gui.ring(title, box)


class LevelPage:
    def __init__(self, screen: LevelScreen) -> None:
        self._filing = screen.filing
        self._shell, self._document, self._gui = screen.shell, screen.document, screen.gui

    @property
    def _own_path(self) -> Path | None:
        """Files from elsewhere can be saved back, but are not ours to move."""
        path = self._document.opened.path
        return path if path and path.parent == folder("levels") else None

    def commands(self) -> list[Command]:
        return [Command(Key.RENAME, self._rename), Command(Key.DUPLICATE, self._duplicate)]

    def draw(self, rest: FRect) -> None:
        for name, (lines, _) in _WORDS.items():
            text = getattr(self._document.live.level, name)
            text_box(self._gui, rest, name.capitalize(), text, lines, partial(self._ask, name))
        path, filing = self._own_path, self._filing
        save_as = partial(filing.save_level_as, self._document)
        copying: list[tuple[str, Action]] = [("Save as…", save_as), ("Duplicate", self._duplicate)]
        button_row(self._gui, take_top(rest, BUTTON_HEIGHT, 6), copying)
        if path:
            moving: list[tuple[str, Action]] = [
                ("Rename…", self._rename),
                ("Delete", partial(self._delete, path)),
            ]
            button_row(self._gui, take_top(rest, BUTTON_HEIGHT), moving)

    def _ask(self, name: str) -> None:
        live = self._document.live

        def accept(text: str) -> None:
            live.edit(changed(live.level, **{name: text}), name)

        dialog = Ask(
            self._shell, name.capitalize(), getattr(live.level, name), accept, _WORDS[name][1], LONGEST[name]
        )
        dialog.field.selected &= name == "title"  # longer texts are more often mended than replaced
        self._shell.open(dialog)

    def _rename(self) -> None:
        if path := self._own_path:
            self._filing.own.rename(path, self._document.title)
        else:
            self._ask("title")

    def _duplicate(self) -> None:
        self._filing.own.duplicate(self._document.opened)

    def _delete(self, path: Path) -> None:
        self._filing.own.delete(path, self._document.title, self._shell.scene.close)
