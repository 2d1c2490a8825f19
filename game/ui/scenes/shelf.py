"""The levels on the home screen, and what can be done to each."""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.files.kept_agents import KeptAgent
from game.play.run import Run
from game.ui.desk import Desk
from game.ui.gui import Gui
from game.ui.keys import Key
from game.ui.resuming import steps_of
from game.ui.scenes.cards import ELSEWHERE, Card, course, read_cards
from game.ui.scenes.dialogs import Choose, Option

if TYPE_CHECKING:
    from game.ui.app import App

_QUICK_TO_BUILD = 100_000  # cells


class Shelf:
    def __init__(self, app: "App", gui: Gui) -> None:
        self._app, self._gui = app, gui
        self.cards = course()
        self._asked = self._shown = 0
        self._own = app.filing.own
        self._own.on_change = self._changed
        app.autosave.on_change = self._agent_saved

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        keepers = [desk.keeper for desk in self._app.desks.all if desk.unsaved]
        self._asked = asked = self._asked + 1

        def read() -> list[Card]:
            for keeper in keepers:
                keeper.wait()
            return read_cards()

        def arrived(cards: list[Card]) -> None:
            if asked > self._shown:  # an earlier reading may finish later
                self.cards, self._shown = cards, asked
            if then:
                then()

        self._app.errand(read, arrived)

    def _desk_of(self, card: Card) -> Desk | None:
        desks = self._app.desks
        if card.draft:
            return next((desk for desk in desks.all if card.draft.file in desk.draft_files), None)
        return desks.of(card.opened) if card.opened else None

    def open(self, card: Card, afresh: bool = False) -> None:
        app = self._app
        if card.section == ELSEWHERE and card.agent and not afresh:
            app.resuming.open(card.agent)
        elif desk := self._desk_of(card):
            app.go.watch(desk)
            if afresh:
                desk.live.restart("forgetting")
                app.say(f"The agent starts again. {Key.UNDO.cap} brings back what it knew.", here=True)
        elif card.opened:
            show = partial(app.go.level, card.opened, draft=card.draft, afresh=afresh)
            if math.prod(card.opened.level.shape or ()) <= _QUICK_TO_BUILD:
                show()
            else:  # a second press, meanwhile, must not open it twice
                build = partial(Run, card.opened.level)
                app.errand(build, lambda run: None if self._desk_of(card) else show(run))
        elif card.path:
            app.filing.open_path(card.path)  # shows why it cannot be read, unless it has been mended

    def _carry_on(self, card: Card, agent: KeptAgent) -> Option:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(agent.time))
        label = f"Carry on: {agent.learner_title}, after {steps_of(agent)}"
        if agent == card.agent:
            return Option(label, partial(self.open, card), when, note=Key.USE.cap)
        note = ". Q-learning takes over its table; --agent runs your code" * agent.own_code
        home = None if card.draft else card.opened
        return Option(label, partial(self._app.resuming.open, agent, home), when + note)

    def actions(self, card: Card) -> None:
        options = [] if card.agent else [Option("Open", partial(self.open, card))]
        options += [self._carry_on(card, one) for one in sorted(card.agents, key=lambda a: a != card.agent)]
        if card.agent:
            options.append(Option("Start afresh", partial(self.open, card, True), note=Key.FORGET.cap))
        if card.opened and not card.draft:
            options.append(Option("Duplicate", partial(self.duplicate, card), note=Key.DUPLICATE.cap))
        if card.opened and card.path:
            options.append(Option("Rename", partial(self.rename, card), note=Key.RENAME.cap))
        if card.deletable:
            options.append(Option("Delete", partial(self.delete, card), note=Key.DELETE.cap))
        self._app.open(Choose(self._app, card.title, options))

    def duplicate(self, card: Card) -> None:
        if card.opened:
            self._own.duplicate(card.opened)

    def rename(self, card: Card) -> None:
        if card.path:
            self._own.rename(card.path, card.title)

    def delete(self, card: Card) -> None:
        if card.draft:
            self._own.discard(card.draft)
        elif card.path:
            self._own.delete(card.path, card.title)
        elif card.deletable:
            self._own.discard_agents(card.agents)
        else:
            self._app.say("Built-in levels cannot be deleted.")

    def restore(self) -> None:
        self._own.restore()

    def _agent_saved(self) -> None:
        if self._app.screen.gui is self._gui:
            self.refresh()

    def _changed(self, path: Path | None) -> None:
        """The focus follows the card, so that the next key acts on the level just worked on."""

        def follow() -> None:
            self._gui.focus = str(path) if path else self.cards[0].name

        self.refresh(follow)
