"""Renaming, duplicating, deleting and restoring own levels, with any open documents kept in step."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from agents.support.errors import InputError
from game.files import library
from game.files.kept_agents import KeptAgent, discard_kept, restore_kept
from game.files.levels import Opened
from game.files.recovery import Draft, discard
from game.ui.dialogs.basic import Ask
from game.ui.keys import Key
from game.ui.library.autosave import Autosave
from game.ui.library.document import Documents
from game.ui.shell import Shell


def named(title: str) -> str:
    if not title:
        raise InputError("Type a name.")
    return title


class OwnLevels:
    def __init__(self, shell: Shell, documents: Documents, autosave: Autosave) -> None:
        self._documents, self._autosave = documents, autosave
        self._shell = shell
        self.on_change: Callable[[Path | None], object] = lambda path: None  # gets the file that is new
        self._deleted: list[Callable[[], Path | None]] = []  # each brings one thing back

    def duplicate(self, opened: Opened) -> None:
        def copied(copy: Opened) -> None:
            self._tell(f"Added {copy.title} to your levels", copy.path)

        self._shell.errand(partial(library.duplicate, opened), copied)

    def rename(self, path: Path, title: str) -> None:
        def renamed(opened: Opened) -> None:
            for document in self._documents.on_file(path):
                document.saved_as(opened)
            self._tell(". ".join([f"Renamed to {opened.title}", *opened.notes]), opened.path)

        def accept(text: str) -> None:
            self._shell.errand(partial(library.rename, path, named(text)), renamed)

        self._shell.open(Ask(self._shell, "Rename", title, accept))

    def delete(self, path: Path, title: str, then: Callable[[], object] | None = None) -> None:
        """Changes that were never saved to it stay, as unsaved work."""

        def deleted(trashed: Path) -> None:
            self._autosave.notice()
            for document in self._documents.on_file(path):
                if document.unsaved:
                    document.file_deleted()
                else:
                    self._documents.all.remove(document)
            self._trashed(title, trashed)
            if then:
                then()

        self._shell.errand(partial(library.delete, path), deleted)

    def discard(self, draft: Draft) -> None:
        documents = self._documents
        self._autosave.notice()
        documents.all = [document for document in documents.all if document.keeper.file != draft.file]
        self._shell.errand(partial(discard, draft), partial(self._trashed, draft.opened.title))

    def discard_agents(self, agents: Sequence[KeptAgent]) -> None:
        for document in filter(None, map(self._autosave.document_of, agents)):
            self._autosave.forget(document)
            self._documents.all.remove(document)

        def deleted(trashed: list[Path]) -> None:
            def bring_back() -> None:
                for kept, path in zip(agents, trashed, strict=True):
                    restore_kept(kept, path)

            self._offer_undo(f"the agent of {agents[0].title}", bring_back)

        self._shell.errand(lambda: list(map(discard_kept, agents)), deleted)

    def restore(self) -> None:
        if self._deleted:
            self._shell.errand(self._deleted.pop(), partial(self._tell, "Brought back, on the home screen"))
        else:
            self._shell.say(f"Nothing to undo. Older deletions are under {Key.OPEN.cap}, Deleted.", here=True)

    def _trashed(self, title: str, trashed: Path) -> None:
        self._offer_undo(title, partial(library.restore, trashed))

    def _offer_undo(self, what: str, bring_back: Callable[[], Path | None]) -> None:
        self._deleted.append(bring_back)
        self._shell.say(f"Deleted {what}. {Key.UNDO.cap} brings it back.", self.restore)
        self.on_change(None)

    def _tell(self, news: str, path: Path | None) -> None:
        self._shell.say(news)
        self.on_change(path)
