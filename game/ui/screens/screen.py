"""A scene that fills the window, between the top bar and the hint bar."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from pygame import FRect

from agents.support.declare import Knob
from game.ui.dialogs.number import ask_number
from game.ui.keys import Command, Key
from game.ui.layout import inset, take_bottom, take_top
from game.ui.panels.bars import hint_bar, top_bar
from game.ui.shell import Scene
from game.ui.theme import HINT_BAR, MARGIN, TOP_BAR


class Screen(Scene):
    tab: Key | None = None  # which of the tabs it is

    @property
    @abstractmethod
    def subtitle(self) -> str: ...

    @abstractmethod
    def body(self, rect: FRect) -> None: ...

    def tabs(self) -> list[Command]:
        return []

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return ()

    def ask_number(self, knob: Knob, value: float, first: str, set_to: Callable[[float], object]) -> None:
        ask_number(self.shell, knob, value, first, set_to)

    def draw(self) -> None:
        gui = self.gui
        area = inset(gui.canvas.area, MARGIN, 0)
        top, bottom = take_top(area, TOP_BAR, 2), take_bottom(area, HINT_BAR)
        self.body(area)
        top_bar(gui, top, self.subtitle, self.tabs(), self.tab, self.shell.corner_commands())
        hint_bar(gui, bottom, self.commands(), self.mouse_hints())
