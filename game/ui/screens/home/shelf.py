"""The levels on the home screen, and what can be done to each."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.files.kept_agents import KeptAgent
from game.ui.dialogs.basic import Choose, Option
from game.ui.gui import Gui
from game.ui.keys import Key
from game.ui.library.autosave import Autosave
from game.ui.library.document import Document, Documents
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.library.resuming import Resuming, steps_of
from game.ui.screens.home.cards import ELSEWHERE, Card, course, read_cards
from game.ui.shell import Shell


class Shelf:
    def __init__(
        self,
        shell: Shell,
        go: Navigator,
        documents: Documents,
        autosave: Autosave,
        resuming: Resuming,
        filing: Filing,
        gui: Gui,
    ) -> None:
        self._shell, self._go, self._gui, self._documents = shell, go, gui, documents
        self._resuming, self._filing, self._own = resuming, filing, filing.own
        self.cards = course()
        self._asked = self._shown = 0
        self._own.on_change = self._changed
        autosave.on_change = self._agent_saved

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        keepers = [document.keeper for document in self._documents.all if document.unsaved]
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

        self._shell.errand(read, arrived)

    def _document_of(self, card: Card) -> Document | None:
        return self._documents.of(card.opened, card.draft) if card.opened else None

    def open(self, card: Card, afresh: bool = False) -> None:
        shell = self._shell
        if card.section == ELSEWHERE and card.agent and not afresh:
            self._resuming.open(card.agent)
        elif card.is_puzzle and card.opened:
            self._go.puzzle(card.opened)
        elif document := self._document_of(card):
            self._go.watch(document)
            if afresh:
                document.live.restart("forgetting")
                shell.say(f"The agent starts again. {Key.UNDO.cap} brings back what it knew.", here=True)
        elif card.opened:
            self._go.level_soon(card.opened, draft=card.draft, afresh=afresh)
        elif card.path:
            self._filing.open_path(card.path)  # shows why it cannot be read, unless it has been mended

    def edit(self, card: Card) -> None:
        if document := self._document_of(card):
            self._go.edit(document)
        elif card.opened:
            self._go.level_soon(card.opened, self._go.edit, card.draft)

    def _carry_on(self, card: Card, agent: KeptAgent) -> Option:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(agent.time))
        label = f"Carry on: {agent.learner_title}, after {steps_of(agent)}"
        if agent == card.agent:
            return Option(label, partial(self.open, card), when, note=Key.USE.cap)
        note = ". Q-learning takes over its table; --agent runs your code" * agent.own_code
        note += ". It opens the edited version that it learned" * (agent in card.edited)
        home = None if card.draft else card.opened
        return Option(label, partial(self._resuming.open, agent, home), when + note)

    def actions(self, card: Card) -> None:
        options = [] if card.agent else [Option("Open", partial(self.open, card))]
        options += [self._carry_on(card, one) for one in sorted(card.agents, key=lambda a: a != card.agent)]
        if card.agent:
            options.append(Option("Start afresh", partial(self.open, card, True), note=Key.FORGET.cap))
        if card.opened and not card.draft:
            options.append(Option("Duplicate", partial(self.duplicate, card), note=Key.DUPLICATE.cap))
        if card.is_puzzle:
            options.append(Option("Edit", partial(self.edit, card), note=Key.EDIT.cap))
        if card.opened and card.path:
            options.append(Option("Rename", partial(self.rename, card), note=Key.RENAME.cap))
        if card.deletable:
            options.append(Option("Delete", partial(self.delete, card), note=Key.DELETE.cap))
        self._shell.open(Choose(self._shell, card.title, options))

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
            self._shell.say("Built-in levels cannot be deleted.")

    def restore(self) -> None:
        self._own.restore()

    def _agent_saved(self) -> None:
        if self._shell.screen.gui is self._gui:
            self.refresh()

    def _changed(self, path: Path | None) -> None:
        """The focus follows the card, so that the next key acts on the level just worked on."""

        def follow() -> None:
            self._gui.focus = str(path) if path else self.cards[0].name

        self.refresh(follow)
