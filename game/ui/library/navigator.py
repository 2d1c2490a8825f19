"""How a scene asks for the next one, without knowing it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from game.files.demos.reader import Demo
from game.files.levels import Opened
from game.files.recovery import Draft
from game.play.demos.playback import Playback
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.verdict import Verdict
from game.play.slides.slide import Look
from game.play.training.run import Run
from game.ui.keys import Command
from game.ui.library.document import Document
from game.worlds.env import Move
from game.worlds.level import Level

if TYPE_CHECKING:
    from game.play.matches.match import Match
    from game.play.matches.modes import Terms

OnSolved = Callable[[Attempt, Verdict], object]


class Navigator(Protocol):
    def open(self, opened: Opened) -> None:
        """Play a puzzle, or watch any other level."""

    def puzzle(
        self, opened: Opened, on_solved: OnSolved | None = None, answer: Attempt | None = None
    ) -> None:
        """It may come with an answer. With `on_solved` it is a maker's trial, over this screen."""

    def present_puzzle(self, opened: Opened, attempt: Attempt, onward: Callable[[], object]) -> None:
        """As a slide: it keeps no progress, and its Next leads `onward`."""

    def next_lesson(self, document: Document) -> list[Command]:
        """Nothing, unless the level is a lesson of the course."""

    def level_soon(
        self,
        opened: Opened,
        then: Callable[[Document], object] | None = None,
        draft: Draft | None = None,
        afresh: bool = False,
    ) -> None:
        """As `level`, but a world that is slow to build is built in the background first."""

    def lobby(self, document: Document, from_home: bool = False) -> None: ...
    def level(
        self,
        opened: Opened,
        run: Run | None = None,
        draft: Draft | None = None,
        saved: bool = True,
        afresh: bool = False,
    ) -> Document:
        """Watch a level. One that was open before, even before a quit, carries on unless `afresh`."""

    def watch(self, document: Document, look: Look | None = None) -> None: ...
    def edit(self, document: Document) -> None: ...
    def match(self, match: "Match", terms: "Terms", tabs: Callable[[], list[Command]] = list) -> None: ...
    def ghost(self, level: Level, moves: Sequence[Move], name: str) -> None:
        """Race one recorded episode."""

    def teach(self, level: Level, demo: Path) -> None:
        """Watch the agent that is open on that world, or else a new one, be taught the demo's moves."""

    def demos(self, document: Document | None = None) -> None: ...
    def player(self, demo: Demo, playback: Playback, name: str = "", alone: bool = False) -> None:
        """Over the screen that it was opened from, unless `alone`."""

    def tabs(self, document: Document) -> list[Command]: ...
