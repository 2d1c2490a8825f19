"""Renaming, duplicating, deleting and restoring own levels, with any open desks kept in step."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from agents.errors import InputError
from game.files import library
from game.files.kept_agents import KeptAgent, discard_kept, restore_kept
from game.files.levels import Opened
from game.files.recovery import Draft, discard
from game.ui.keys import Key
from game.ui.scenes.dialogs import Ask

if TYPE_CHECKING:
    from game.ui.app import App


def named(title: str) -> str:
    if not title:
        raise InputError("Type a name.")
    return title


class OwnLevels:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.on_change: Callable[[Path | None], object] = lambda path: None  # gets the file that is new
        self._deleted: list[Callable[[], Path | None]] = []  # each brings one thing back

    def duplicate(self, opened: Opened) -> None:
        def copied(copy: Opened) -> None:
            self._tell(f"Added {copy.title} to your levels", copy.path)

        self._app.errand(partial(library.duplicate, opened), copied)

    def rename(self, path: Path, title: str) -> None:
        def renamed(opened: Opened) -> None:
            for desk in self._app.desks.on_file(path):
                desk.saved_as(opened)
            self._tell(". ".join([f"Renamed to {opened.title}", *opened.notes]), opened.path)

        def accept(text: str) -> None:
            self._app.errand(partial(library.rename, path, named(text)), renamed)

        self._app.open(Ask(self._app, "Rename", title, accept))

    def delete(self, path: Path, title: str, then: Callable[[], object] | None = None) -> None:
        """Changes that were never saved to it stay, as unsaved work."""

        def deleted(trashed: Path) -> None:
            self._app.autosave.notice()
            for desk in self._app.desks.on_file(path):
                if desk.unsaved:
                    desk.file_deleted()
                else:
                    self._app.desks.all.remove(desk)
            self._trashed(title, trashed)
            if then:
                then()

        self._app.errand(partial(library.delete, path), deleted)

    def discard(self, draft: Draft) -> None:
        desks = self._app.desks
        self._app.autosave.notice()
        desks.all = [desk for desk in desks.all if desk.keeper.file != draft.file]
        self._app.errand(partial(discard, draft), partial(self._trashed, draft.opened.title))

    def discard_agents(self, agents: Sequence[KeptAgent]) -> None:
        for desk in filter(None, map(self._app.autosave.desk_of, agents)):
            self._app.autosave.forget(desk)
            self._app.desks.all.remove(desk)

        def deleted(trashed: list[Path]) -> None:
            def bring_back() -> None:
                for kept, path in zip(agents, trashed, strict=True):
                    restore_kept(kept, path)

            self._offer_undo(f"the agent of {agents[0].title}", bring_back)

        self._app.errand(lambda: list(map(discard_kept, agents)), deleted)

    def restore(self) -> None:
        if self._deleted:
            self._app.errand(self._deleted.pop(), partial(self._tell, "Brought back, on the home screen"))
        else:
            self._app.say(f"Nothing to undo. Older deletions are under {Key.OPEN.cap}, Deleted.", here=True)

    def _trashed(self, title: str, trashed: Path) -> None:
        self._offer_undo(title, partial(library.restore, trashed))

    def _offer_undo(self, what: str, bring_back: Callable[[], Path | None]) -> None:
        self._deleted.append(bring_back)
        self._app.say(f"Deleted {what}. {Key.UNDO.cap} brings it back.", self.restore)
        self.on_change(None)

    def _tell(self, news: str, path: Path | None) -> None:
        self._app.say(news)
        self.on_change(path)
