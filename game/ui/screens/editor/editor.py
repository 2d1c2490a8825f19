"""What can be edited in any world: its declared numbers and switches, its words and its file."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pygame import FRect

from agents.support.declare import changed, choices, helps, knobs
from game.ui.keys import Command
from game.ui.layout import take_top
from game.ui.screens.editor.level_page import LevelPage
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import ROW_HEIGHT, SLIDER_HEIGHT
from game.ui.widgets.buttons import cycler, switch
from game.worlds.level import Level

Page = Callable[[FRect], object]  # draws itself with `take_top`


class Remark(NamedTuple):
    text: str
    serious: bool


class Editor:
    """A world with tools of its own adds pages, a tray under the board, and keys."""

    def __init__(self, screen: LevelScreen) -> None:
        self.screen, self.live, self.gui = screen, screen.live, screen.gui
        self.level_page = LevelPage(screen)
        self.pages: dict[str, Page] = {"Rules": self._declared, "Level": self.level_page.draw}
        self.page = "Rules"

    @property
    def busy(self) -> bool:
        return False

    def opened(self) -> None:
        """The editor is on screen."""

    def closed(self) -> None:
        """It has left the screen, perhaps to come back."""

    def update(self) -> None:
        """Take in the results of background work."""

    def cancel(self) -> bool:
        """Drop whatever is half done. Returns whether anything was."""
        return False

    def commands(self) -> list[Command]:
        return []

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return (self.screen.view.mouse_hint,)

    def tray(self, rect: FRect) -> None:
        """Draw tools in a piece taken from the board's area."""

    def stocked(self, level: Level) -> Level:
        """With the kinds of tile that any puzzle in this world may want to offer."""
        return level

    def remark(self) -> Remark | None:
        """What is wrong with the level."""
        return None

    def _declared(self, rest: FRect) -> None:
        level = self.live.level
        for knob in knobs(type(level)).values():
            self.screen.world_slider(take_top(rest, SLIDER_HEIGHT), knob)
        for name, about in helps(type(level)).items():
            if isinstance(on := getattr(level, name), bool):
                title, tip = name.replace("_", " ").capitalize(), about[:1].upper() + about[1:]
                switch(self.gui, take_top(rest, ROW_HEIGHT), title, on, partial(self._set, name), tip)
        for name, words in choices(type(level)).items():
            title, chosen = name.replace("_", " ").capitalize(), words.index(getattr(level, name))
            cycler(self.gui, take_top(rest, ROW_HEIGHT), title, words, chosen, partial(self._pick, name))

    def _pick(self, name: str, index: int) -> None:
        self._set(name, choices(type(self.live.level))[name][index])

    def _set(self, name: str, value: bool | str) -> None:
        self.live.edit(changed(self.live.level, **{name: value}), name.replace("_", " "))
