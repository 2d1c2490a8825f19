"""What every world's view offers."""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

from pygame import FRect, Vector2

from game.play.slides.slide import Viewpoint
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.keys import Command, Press
from game.ui.theme import Colour, Theme
from game.ui.views.picker import Choose, Picker
from game.worlds.env import Move, Observation
from game.worlds.level import Level


class Hands(Protocol):
    """How a view changes the world that it shows. Matches and demos give it none."""

    @property
    def level(self) -> Level: ...
    def edit(self, level: Level, label: str = "edit", stroke: object = None) -> None: ...
    def shove(self, horizontal: float, vertical: float) -> None: ...


class Cells(Protocol):
    """A board of cells as it was last drawn, for a tool to work on."""

    def window(self) -> FRect: ...
    def cell_rect(self, cell: tuple[float, ...]) -> FRect: ...
    def cell_at(self, point: Vector2) -> tuple[int, int]: ...
    def reveal(self, cell: tuple[int, int]) -> None: ...
    def first_cell(self, level: Level) -> tuple[int, int]: ...
    def look(self, level: Level, symbol: str, theme: Theme) -> tuple[str, Colour]:
        """A tile's icon, and its colour."""

    def small_print(self, level: Level) -> list[str]:
        """The rules that no cell shows."""

    def effect(self, level: Level, symbol: str) -> str:
        """What a tile does, in a few words."""


class View(ABC):
    """Draws one pane, from the snapshot alone. It keeps only a camera, animations and caches."""

    overlays: ClassVar[tuple[str, ...]] = ("values", "policy")
    mouse_hint: ClassVar[tuple[str, str]]  # such as ("Click", "Wall")
    painted: ClassVar[bool] = True  # the overlays show on the world itself, and not only beside it
    arena: ClassVar[bool] = False  # a match gives it the whole window, and keeps its score in one line
    picks: ClassVar[bool] = False  # it offers a person the actions itself, in place of `World.steer`

    def __init__(self, name: str, leader: "View | None" = None) -> None:
        """`name` is for its controls. A second pane's view follows the first one's camera."""
        self.name = name
        self.cells: Cells | None = None
        self.choose: Choose | None = None  # set before each drawing, if a person may act in this pane
        self.picker: Picker = leader.picker if leader else Picker()

    @abstractmethod
    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None: ...

    @abstractmethod
    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        """A small picture of the level, using no compiled code."""

    @abstractmethod
    def narrate(self, level: Level, move: Move) -> str:
        """A move in words, such as "chose right from (2, 5), slipped up"."""

    def name_pair(self, level: Level, row: int, action: int) -> str:
        """A row of the table and an action, in words."""
        return "an earlier step"

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        return []

    def choosing(self, choose: Choose, hint: str) -> list[Command]:
        """The keys that choose an action, in a view that `picks`. `hint` is for the arrows."""
        return self.picker.commands(choose, hint)

    def point(self, hands: Hands | None, press: Press) -> None:  # noqa: B027
        """Move the keyboard's cursor, in a view that has one."""

    @property
    def chosen_cell(self) -> Observation | None:
        """The state that the user is pointing at."""
        return None

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint()

    def look_from(self, viewpoint: Viewpoint, level: Level) -> None:  # noqa: B027
        """Before its first drawing."""

    def aspect(self, level: Level) -> float:
        """Width over height, which decides whether two panes stack or stand side by side."""
        return 3.0

    def sound(self, level: Level, move: Move) -> str | None:
        """The name of a sound for a move."""
        return "lose" if move.terminated else None
