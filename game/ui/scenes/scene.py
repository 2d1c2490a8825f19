"""What every screen and dialog has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from agents.declare import Knob
from game.play.snapshot import Snapshot
from game.ui.gui import Gui
from game.ui.keys import Command, Press

if TYPE_CHECKING:
    from game.ui.app import App


class Scene(ABC):
    dialog = False  # drawn over the scene beneath it, which waits

    def __init__(self, app: "App") -> None:
        self.app = app
        self.gui = Gui()
        self.snapshot: Snapshot | None = None  # what was last drawn, for recording

    @abstractmethod
    def draw(self) -> None: ...

    def draw_boards_only(self, now: float) -> bool:
        """Redraw just what moves over the last frame, if that is enough. Returns whether it did."""
        return False

    def commands(self) -> list[Command]:
        """What keys do now. The first command for a key wins, and the game's own come after these."""
        return []

    def update(self, seconds: float, deadline: float) -> None:  # noqa: B027
        """Let time pass, using the frame until the `perf_counter` deadline at the latest."""

    @property
    def busy(self) -> bool:
        """Whether it changes without input. If not, the game sleeps."""
        return False

    def key(self, press: Press) -> bool:
        """A first look at a key, before controls and commands. Returns whether it was used."""
        return False

    def typed(self, text: str) -> None:  # noqa: B027
        """Text from the keyboard."""

    def entered(self) -> None:  # noqa: B027
        """It is now the top scene, for the first time or again."""

    def closed(self) -> None:  # noqa: B027
        """It has left the stack for good."""

    def close(self) -> None:
        self.app.close(self)

    def ask_number(self, knob: Knob, value: float, first: str, set_to: Callable[[float], object]) -> None:
        self.app.ask_number(knob, value, first, set_to)
