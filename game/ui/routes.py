"""Which screen follows which. Each is given what it needs here, so none knows another.

A screen is imported when it is first opened, so that the window need not wait for them all.
"""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.demos.reader import Demo
from game.files.kept_agents import Place
from game.files.levels import Opened, built_in, built_in_names, course_chapters
from game.files.recovery import Draft
from game.files.storage import blaming
from game.play.demos.playback import Playback
from game.play.jobs import Job
from game.play.puzzles.attempt import Attempt
from game.play.slides.slide import Look
from game.play.training.run import Run
from game.ui.dialogs.basic import Wait
from game.ui.keys import Command, Key
from game.ui.library.autosave import Autosave
from game.ui.library.career import Career
from game.ui.library.document import Document, Documents
from game.ui.library.filing import Filing
from game.ui.library.navigator import OnSolved
from game.ui.library.own_demos import OwnDemos
from game.ui.library.own_levels import OwnLevels
from game.ui.library.presenting import Presenting
from game.ui.library.recording import Recording
from game.ui.library.resuming import Resuming
from game.ui.library.warmer import Warmer
from game.ui.screens.home.screen import Home
from game.ui.screens.home.shelf import Shelf
from game.ui.shell import Scene, Shell
from game.worlds.catalogue import outline_of
from game.worlds.env import Move
from game.worlds.level import Level

if TYPE_CHECKING:
    from game.play.matches.match import Match
    from game.play.matches.modes import Terms
    from game.ui.screens.editor.screen import Edit

_QUICK_TO_BUILD = 400_000  # entries of a table


def _resumed(opened: Opened) -> Attempt:
    with blaming(opened.path or opened.name):
        return Attempt.resume(opened.level)


class Routes:
    """The `Navigator`. It makes the parts of the library that need one."""

    def __init__(self, shell: Shell, documents: Documents, autosave: Autosave) -> None:
        self._shell, self._documents, self._autosave = shell, documents, autosave
        self.recording, self.resuming = Recording(shell), Resuming(shell, self, documents, autosave)
        own = OwnLevels(shell, documents, autosave), OwnDemos(shell, self, self.recording)
        self.presenting = Presenting(shell, self)
        self.filing = Filing(shell, self, documents, *own, self.presenting)
        self.career, self.warmer = Career(shell), Warmer()
        self._edit: Edit | None = None  # kept, so that the brush is still in hand after a look at Watch

    def home(self) -> None:
        shelf = partial(Shelf, self._shell, self, self._documents, self._autosave, self.resuming, self.filing)
        self._shell.open(Home(self._shell, self, self._documents, self.filing, self.career, shelf))

    def open(self, opened: Opened) -> None:
        if opened.level.puzzle:
            self.puzzle(opened)
        else:
            self.level(opened)

    def puzzle(
        self, opened: Opened, on_solved: OnSolved | None = None, answer: Attempt | None = None
    ) -> None:
        from game.ui.screens.puzzle.screen import PuzzleScreen

        def begin(attempt: Attempt) -> None:
            screen, fresh = self._shell.screen, Attempt(attempt.puzzle, attempt.puzzle)
            if not (isinstance(screen, PuzzleScreen) and screen.attempt.puzzle == attempt.puzzle):
                self._autosave.notice()
                screen = PuzzleScreen(self._shell, self, self.career, opened, fresh, on_solved)
                (self._shell.open if on_solved else self.show)(screen)
                self.warmer.ahead_of(attempt)
            if attempt.level != attempt.puzzle:  # over the player's own answer, which undo brings back
                screen.gui.stroke = object()
                screen.change(attempt)

        if answer:
            begin(answer)
        elif opened.name in puzzle_names() and opened.level is built_in_puzzle(opened.name):
            begin(Attempt.begin(opened.level))
        else:  # checking it builds its world, which may be large
            self._shell.errand(partial(_resumed, opened), begin)

    def present_puzzle(self, opened: Opened, attempt: Attempt, onward: Callable[[], object]) -> None:
        from game.ui.screens.puzzle.screen import PuzzleScreen

        self.show(PuzzleScreen(self._shell, self, self.career, opened, attempt, lambda *won: None, onward))
        self.warmer.ahead_of(attempt)

    def next_lesson(self, document: Document) -> list[Command]:
        names, opened = built_in_names(), document.opened
        if opened.path or opened.name not in names or self.presenting.paths:
            return []

        def finish() -> None:
            self._shell.close(self._shell.screen)
            self._shell.say("That was the last lesson of the course.")

        if not (later := names[names.index(opened.name) + 1 :]):
            return [Command(Key.ONWARD, finish, "Next: home")]
        begins = any(later[0] == lessons[0] for lessons in course_chapters().values())
        return [
            Command(
                Key.ONWARD,
                partial(self.level_soon, built_in(later[0])),
                f"Next {'chapter' if begins else 'lesson'}",
            )
        ]

    def show(self, scene: Scene) -> None:
        """Replace everything above the home screen."""
        left = self._shell.scenes[:0:-1]
        self._shell.open(scene)
        for old in left:
            self._shell.close(old)

    def level(
        self,
        opened: Opened,
        run: Run | None = None,
        draft: Draft | None = None,
        saved: bool = True,
        afresh: bool = False,
    ) -> Document:
        known = None if run or draft or not saved else self._documents.of(opened)
        document = known or Document(opened, run or Run(opened.level), draft, saved)
        self.watch(document)
        if not (known or afresh or document.live.run.steps):
            self.resuming.carry_on(document, Place(opened, draft.file if draft else None))
        if opened.notes:
            self._shell.say(f"{opened.name}: {'; '.join(opened.notes)}")
        return document

    def level_soon(
        self,
        opened: Opened,
        then: Callable[[Document], object] | None = None,
        draft: Draft | None = None,
        afresh: bool = False,
    ) -> None:
        known = partial(self._documents.of, opened, draft)

        def show(run: Run | None) -> None:
            if document := known():  # a second press, meanwhile, must not open it twice
                self.watch(document)
            document = document or self.level(opened, run, draft, afresh=afresh)
            if then:
                then(document)

        outline = outline_of(opened.level)
        if known() or outline.rows * len(outline.actions) <= _QUICK_TO_BUILD:
            show(None)
        else:
            self._shell.errand(partial(Run, opened.level), show)

    def _bring_forward(self, document: Document) -> None:
        self._autosave.notice()
        self._documents.bring_forward(document)

    def watch(self, document: Document, look: Look | None = None) -> None:
        from game.ui.screens.watch.screen import Watch

        if not document.passing:
            self._bring_forward(document)
        self.show(Watch(self._shell, self, self.filing, self.recording, document, look))

    def edit(self, document: Document) -> None:
        from game.ui.screens.editor.screen import Edit

        document.passing = False  # whoever opens the editor means to keep the result
        if self._edit is None or self._edit.document is not document:
            self._edit = Edit(self._shell, self, self.filing, document)
        if self._edit not in self._shell.scenes:
            self._bring_forward(document)
            self._shell.say("")  # a long note about an import would cover the palette
            self.show(self._edit)

    def lobby(self, document: Document, from_home: bool = False) -> None:
        from game.ui.screens.lobby import Lobby

        if document.live.run.world.matches():
            self.show(Lobby(self._shell, self, document, from_home))
        else:
            why = "follows a given policy" if document.live.level.agent.policy else "has no choices to make"
            self._shell.say(f"This level {why}, so it has no match.")

    def match(self, match: "Match", terms: "Terms", tabs: Callable[[], list[Command]] = list) -> None:
        from game.ui.screens.versus import Versus

        self._shell.open(Versus(self._shell, self.recording, match, terms, tabs))

    def ghost(self, level: Level, moves: Sequence[Move], name: str) -> None:
        from game.play.matches.modes import Terms
        from game.play.matches.race import GhostRace, with_limit
        from game.play.matches.referee import Referee

        raced = with_limit(level)

        def begin(referee: Referee) -> None:
            terms = Terms(lambda seed: GhostRace(raced, seed, name, moves, referee))
            self.match(terms.make(secrets.randbelow(2**31)), terms)

        self._shell.open(
            Wait(self._shell, "Getting ready", Job(lambda job: Referee(raced, job.report)), begin)
        )

    def teach(self, level: Level, demo: Path) -> None:
        from game.ui.library.teacher import teach_demo

        document = next((each for each in self._documents.all if each.live.level.same_world(level)), None)
        if document:
            self.watch(document)
        else:
            document = self.level(Opened(level, level.title or demo.stem), Run(level), afresh=True)
        teach_demo(self._shell, document.live, demo)

    def demos(self, document: Document | None = None) -> None:
        from game.ui.screens.demos import Demos

        self.show(Demos(self._shell, self, self.filing, self.recording, document))

    def player(self, demo: Demo, playback: Playback, name: str = "", alone: bool = False) -> None:
        from game.ui.screens.demo_player import DemoPlayer

        if isinstance(self._shell.scene, DemoPlayer):
            self._shell.scene.close()
        screen = DemoPlayer(self._shell, self, demo, playback, name or demo.path.stem)
        (self.show if alone else self._shell.open)(screen)

    def tabs(self, document: Document) -> list[Command]:
        return [
            Command(Key.WATCH, partial(self.watch, document), "Watch"),
            Command(Key.EDIT, partial(self.edit, document), "Edit"),
            Command(Key.MATCH, partial(self.lobby, document), "Versus"),
            Command(Key.DEMOS, partial(self.demos, document), "Demos"),
        ]
