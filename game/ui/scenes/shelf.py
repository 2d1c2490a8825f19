"""The levels on the home screen, and what can be done to each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from agents.errors import InputError
from game.files.levels import Opened, built_in, built_in_names, open_file, own_paths
from game.files.recovery import Draft, drafts
from game.ui.gui import Gui
from game.ui.keys import Key
from game.ui.scenes.dialogs import Choose, Option

if TYPE_CHECKING:
    from game.ui.app import App

UNSAVED, OWN, COURSE = "Unsaved work", "Your levels", "A first course"


@dataclass(frozen=True)
class Card:
    section: str
    name: str  # unlike any other card's
    title: str
    line: str
    opened: Opened | None  # None if its file cannot be read
    path: Path | None = None  # an own level's
    draft: Draft | None = None


def _own_card(path: Path) -> Card:
    try:
        opened = open_file(path)
    except InputError as error:
        return Card(OWN, str(path), path.stem, str(error).removeprefix(f"{path}: "), None, path)
    return Card(OWN, str(path), opened.title, opened.level.summary or _size(opened), opened, path)


def _size(opened: Opened) -> str:
    shape = opened.level.shape
    return f"{shape[0]}×{shape[1]} maze" if shape else opened.level.world


def _from_disk() -> list[Card]:
    line = "Not saved. Open it to carry on."
    unsaved = [
        Card(UNSAVED, str(draft.file), draft.opened.title, line, draft.opened, draft=draft)
        for draft in drafts()
    ]
    return [*unsaved, *map(_own_card, own_paths())]


class Shelf:
    def __init__(self, app: "App", gui: Gui) -> None:
        self._app, self._gui = app, gui
        levels = [built_in(name) for name in built_in_names()]
        self._course = [Card(COURSE, one.name, one.title, one.level.summary, one) for one in levels]
        self._on_disk: list[Card] = []
        self._own = app.filing.own
        self._own.on_change = self._changed

    @property
    def cards(self) -> list[Card]:
        return self._on_disk + self._course

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        keepers = [desk.keeper for desk in self._app.desks.all if desk.unsaved]

        def read() -> list[Card]:
            for keeper in keepers:
                keeper.wait()
            return _from_disk()

        def arrived(cards: list[Card]) -> None:
            self._on_disk = cards
            if then:
                then()

        self._app.errand(read, arrived)

    def open(self, card: Card) -> None:
        app = self._app
        desk = next(
            (desk for desk in app.desks.all if card.draft and desk.keeper.file == card.draft.file), None
        )
        if desk:
            app.go.watch(desk)
        elif card.opened:
            app.go.level(card.opened, draft=card.draft)
        elif card.path:
            app.filing.open_path(card.path)  # shows why it cannot be read, unless it has been mended

    def actions(self, card: Card) -> None:
        options = [Option("Open", partial(self.open, card))]
        if card.opened and not card.draft:
            options.append(Option("Duplicate", partial(self.duplicate, card), note=Key.DUPLICATE.cap))
        if card.opened and card.path:
            options.append(Option("Rename", partial(self.rename, card), note=Key.RENAME.cap))
        if card.path or card.draft:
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
        else:
            self._app.say("Built-in levels cannot be deleted.")

    def restore(self) -> None:
        self._own.restore()

    def _changed(self, path: Path | None) -> None:
        """The focus follows the card, so that the next key acts on the level just worked on."""

        def follow() -> None:
            self._gui.focus = str(path) if path else self.cards[0].name

        self.refresh(follow)
