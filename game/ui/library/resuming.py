"""Gives a level that has just been opened the agent that was kept for it."""

from dataclasses import dataclass
from functools import partial

from agents.agent import Method
from agents.support.errors import InputError
from game.files.kept_agents import (
    KeptAgent,
    Place,
    at_home,
    kept_agents,
    key_of,
    learner_of,
    load_kept,
    preferred,
)
from game.files.levels import Opened
from game.play.training.fit import kind_of
from game.play.training.run import Run
from game.ui.keys import Key
from game.ui.library.autosave import Autosave
from game.ui.library.document import Document, Documents
from game.ui.library.navigator import Navigator
from game.ui.numbers import count
from game.ui.shell import Shell


def steps_of(kept: KeptAgent) -> str:
    return f"{count(kept.steps)} step{'s' * (kept.steps != 1)}"


@dataclass(frozen=True)
class _Loaded:
    kept: KeptAgent
    runs: list[Run]
    same_level: bool  # if not, a kill left it a few edits behind its draft


class Resuming:
    def __init__(self, shell: Shell, go: Navigator, documents: Documents, autosave: Autosave) -> None:
        self._go, self._documents, self._autosave = go, documents, autosave
        self._shell = shell
        self._waiting: list[tuple[Document, Run, Place]] = []
        self._loading: set[Document] = set()

    def holds(self, document: Document | None) -> bool:
        """Whether its agent is only a stand-in for one that is on its way."""
        return document in self._loading

    def carry_on(self, document: Document, place: Place) -> None:
        self._waiting.append((document, document.live.run, place))
        self.tend()

    def tend(self) -> None:
        # The level may have just been dropped for room, with its agent not yet written.
        while self._waiting and not self._autosave.behind:
            document, run, place = self._waiting.pop()
            self._shell.errand(
                partial(_candidates, place, run.method), partial(self._load, document, run, place)
            )

    def _load(self, document: Document, stand_in: Run, place: Place, found: list[KeptAgent]) -> None:
        found = [kept for kept in found if not self._autosave.document_of(kept)]
        if found and document.live.run is stand_in:
            self._loading.add(document)
            work = partial(_first_that_loads, found, place, stand_in.method)
            self._shell.errand(work, partial(self._arrived, document, stand_in))

    def _arrived(self, document: Document, stand_in: Run, outcome: tuple[_Loaded | None, str]) -> None:
        (loaded, problem), live = outcome, document.live
        self._loading.discard(document)
        news = [f"A kept agent could not be loaded: {problem}."] if problem else []
        if loaded and live.run is stand_in and loaded.kept.kind == kind_of(live.level):
            live.carry_on(loaded.runs)
            self._autosave.resumed(document, stand_in, loaded.kept)
            where = "" if loaded.same_level else ", from before the latest edits"
            news.append(f"Carrying on after {steps_of(loaded.kept)}{where}. {Key.FORGET.cap} starts afresh.")
        if (
            news
            and document is self._documents.front
            and not (self._shell.at_home or self._shell.scene.dialog)
        ):
            self._shell.say(" ".join(news), here=True)

    def open(self, kept: KeptAgent, opened: Opened | None = None) -> None:
        """One particular agent, on the level that it learned, which may be `opened`."""
        shell = self._shell

        def load() -> tuple[Opened, list[Run]]:
            runs = load_kept(kept)
            level = runs[0].level
            same = opened and key_of(opened.level) == kept.level
            return opened if opened and same else Opened(level, kept.name), runs

        def show(loaded: tuple[Opened, list[Run]]) -> None:
            home, runs = loaded
            runs[0].edit(runs[0].level.replace(title=home.level.title))
            document = self._go.level(home, runs[0], afresh=True)
            document.live.carry_on(runs)
            self._autosave.resumed(document, runs[0], None if kept.own_code else kept)
            how = f" of {kept.learner_title}, by Q-learning; --agent runs your code" * kept.own_code
            shell.say(f"Carrying on after {steps_of(kept)}{how}. {Key.FORGET.cap} starts afresh.", here=True)

        if document := self._autosave.document_of(kept):
            self._go.watch(document)
        else:
            shell.errand(load, show)


def _candidates(place: Place, method: Method) -> list[KeptAgent]:
    return at_home(place, learner_of(method), kept_agents())


def _first_that_loads(found: list[KeptAgent], place: Place, method: Method) -> tuple[_Loaded | None, str]:
    level, problem = place.opened.level, ""
    while found:
        found.remove(kept := preferred(found))
        try:
            runs = load_kept(kept, method)
            if runs[0].level != level:
                runs[0].edit(level)
        except (InputError, MemoryError) as error:
            problem = problem or str(error) or "there is not enough free memory"
        else:
            return _Loaded(kept, runs, kept.level == key_of(level)), problem
    return None, problem
