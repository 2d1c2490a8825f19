"""Renaming, duplicating, deleting and restoring own levels, with any open desks kept in step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from agents.errors import InputError
from game.files import library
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
        self._deleted: list[Path] = []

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
        desks.all = [desk for desk in desks.all if desk.keeper.file != draft.file]
        self._app.errand(partial(discard, draft), partial(self._trashed, draft.opened.title))

    def restore(self) -> None:
        if self._deleted:
            restored = partial(self._tell, "Brought back, among your levels")
            self._app.errand(partial(library.restore, self._deleted.pop()), restored)
        else:
            self._app.say(f"Nothing to undo. Older deletions are under {Key.OPEN.cap}, Deleted.")

    def _trashed(self, title: str, trashed: Path) -> None:
        self._deleted.append(trashed)
        self._tell(f"Deleted {title}. {Key.UNDO.cap} brings it back.", None)

    def _tell(self, news: str, path: Path | None) -> None:
        self._app.say(news)
        self.on_change(path)
