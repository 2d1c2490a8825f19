"""Gives a level that has just been opened the agent that was kept for it."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from agents.errors import InputError
from agents.method import Method
from game.files.kept_agents import (
    KeptAgent,
    Place,
    fitting,
    kept_agents,
    kept_for,
    key_of,
    learner_of,
    load_kept,
    preferred,
)
from game.files.levels import Opened
from game.play.fit import kind_of
from game.play.run import Run
from game.ui.desk import Desk
from game.ui.keys import Key
from game.ui.numbers import count

if TYPE_CHECKING:
    from game.ui.app import App


def steps_of(kept: KeptAgent) -> str:
    return f"{count(kept.experience)} step{'s' * (kept.experience != 1)}"


@dataclass(frozen=True)
class _Loaded:
    kept: KeptAgent
    runs: list[Run]
    same_level: bool  # if not, the save stays for the level that it was made on


class Resuming:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._waiting: list[tuple[Desk, Run, Place]] = []
        self._loading: set[Desk] = set()

    def holds(self, desk: Desk | None) -> bool:
        """Whether its agent is only a stand-in for one that is on its way."""
        return desk in self._loading

    def carry_on(self, desk: Desk, place: Place) -> None:
        self._waiting.append((desk, desk.live.run, place))
        self.tend()

    def tend(self) -> None:
        # The level may have just been dropped for room, with its agent not yet written.
        while self._waiting and not self._app.autosave.behind:
            desk, run, place = self._waiting.pop()
            self._app.errand(partial(_candidates, place, run.method), partial(self._load, desk, run, place))

    def _load(self, desk: Desk, stand_in: Run, place: Place, found: list[KeptAgent]) -> None:
        found = [kept for kept in found if not self._app.autosave.desk_of(kept)]
        if found and desk.live.run is stand_in:
            self._loading.add(desk)
            work = partial(_first_that_loads, found, place, stand_in.method)
            self._app.errand(work, partial(self._arrived, desk, stand_in))

    def _arrived(self, desk: Desk, stand_in: Run, outcome: tuple[_Loaded | None, str]) -> None:
        (loaded, problem), live = outcome, desk.live
        self._loading.discard(desk)
        news = [f"A kept agent could not be loaded: {problem}."] if problem else []
        if loaded and live.run is stand_in and loaded.kept.kind == kind_of(live.level):
            live.carry_on(loaded.runs)
            self._app.autosave.resumed(desk, stand_in, loaded.kept if loaded.same_level else None)
            where = "" if loaded.same_level else " on an edited version of this level"
            news.append(f"Carrying on after {steps_of(loaded.kept)}{where}. {Key.FORGET.cap} starts afresh.")
        if news and desk is self._app.shown_desk and not self._app.scene.dialog:
            self._app.say(" ".join(news), here=True)

    def open(self, kept: KeptAgent, opened: Opened | None = None) -> None:
        """One particular agent, on the level that it learned, which may be `opened`."""
        app = self._app

        def load() -> tuple[Opened, list[Run]]:
            runs = load_kept(kept)
            level = runs[0].level
            same = opened and key_of(opened.level) == kept.level
            return opened if opened and same else Opened(level, kept.name), runs

        def show(loaded: tuple[Opened, list[Run]]) -> None:
            home, runs = loaded
            runs[0].edit(runs[0].level.replace(title=home.level.title))
            desk = app.go.level(home, runs[0], afresh=True)
            desk.live.carry_on(runs)
            app.autosave.resumed(desk, runs[0], None if kept.own_code else kept)
            how = f" of {kept.learner_title}, by Q-learning; --agent runs your code" * kept.own_code
            app.say(f"Carrying on after {steps_of(kept)}{how}. {Key.FORGET.cap} starts afresh.", here=True)

        if desk := app.autosave.desk_of(kept):
            app.go.watch(desk)
        else:
            app.errand(load, show)


def _candidates(place: Place, method: Method) -> list[KeptAgent]:
    return fitting(place.opened.level, learner_of(method), kept_for(place.keys(), kept_agents()))


def _first_that_loads(found: list[KeptAgent], place: Place, method: Method) -> tuple[_Loaded | None, str]:
    level, problem = place.opened.level, ""
    key = key_of(level)
    while found:
        found.remove(kept := preferred(found, key))
        try:
            runs = load_kept(kept, method)
            if runs[0].level != level:
                runs[0].edit(level)
        except (InputError, MemoryError) as error:
            problem = problem or str(error) or "there is not enough free memory"
        else:
            own_draft = place.draft is not None and place.draft.stem in kept.keys
            return _Loaded(kept, runs, kept.level == key or own_draft), problem
    return None, problem
