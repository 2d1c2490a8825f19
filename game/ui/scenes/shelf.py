"""The levels on the home screen, and what can be done to each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from agents.errors import InputError
from game.files import library
from game.files.levels import Opened, built_in, built_in_names, open_file, own_paths
from game.files.recovery import Draft, discard, drafts
from game.ui.filing import named
from game.ui.keys import Key
from game.ui.scenes.dialogs import Ask, Choose, Option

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
    shape = getattr(opened.level, "shape", None)
    return f"{shape[0]}×{shape[1]} maze" if shape else opened.level.world


def _from_disk() -> list[Card]:
    line = "Not saved. Open it to carry on."
    unsaved = [
        Card(UNSAVED, str(draft.file), draft.opened.title, line, draft.opened, draft=draft)
        for draft in drafts()
    ]
    return [*unsaved, *map(_own_card, own_paths())]


class Shelf:
    def __init__(self, app: "App") -> None:
        self._app = app
        levels = [built_in(name) for name in built_in_names()]
        self._course = [Card(COURSE, one.name, one.title, one.level.summary, one) for one in levels]
        self._on_disk: list[Card] = []
        self._deleted: list[Path] = []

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
            self._change(partial(library.duplicate, card.opened), f"Copied {card.title} to your levels")

    def rename(self, card: Card) -> None:
        if path := card.path:

            def accept(title: str) -> None:
                self._change(partial(library.rename, path, named(title)), f"Renamed to {title}")

            self._app.open(Ask(self._app, "Rename", card.title, accept))

    def delete(self, card: Card) -> None:
        news = f"Deleted {card.title}. {Key.UNDO.cap} brings it back."
        if draft := card.draft:
            desks = self._app.desks
            desks.all = [desk for desk in desks.all if desk.keeper.file != draft.file]
            self._change(lambda: self._deleted.append(discard(draft)), news)
        elif path := card.path:
            self._change(lambda: self._deleted.append(library.delete(path)), news)
        else:
            self._app.say("Built-in levels cannot be deleted.")

    def restore(self) -> None:
        if self._deleted:
            self._change(partial(library.restore, self._deleted.pop()), "Brought back, among your levels")
        else:
            self._app.say(f"Nothing to undo. Older deletions are under {Key.OPEN.cap}, Deleted.")

    def _change(self, work: Callable[[], object], news: str) -> None:
        self._app.errand(work, lambda _: self.refresh(partial(self._app.say, news)))
