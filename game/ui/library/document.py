"""An open level with its agent. It outlives the screens that show it, so leaving loses nothing."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from game.files.kept_agents import Place
from game.files.levels import Opened
from game.files.recovery import Draft, Keeper
from game.files.storage import readable
from game.play.session.live import Live
from game.play.snapshot import Snapshot
from game.play.training.run import Run
from game.ui.stage import Stage
from game.worlds.level import Level

if TYPE_CHECKING:
    from game.ui.library.homework import Homework

_KEPT_ROWS = 2_500_000  # table rows over all the documents that were left
_KEPT_DESKS = 30


class Document:
    def __init__(
        self, opened: Opened, start: Run | Live, draft: Draft | None = None, saved: bool = True
    ) -> None:
        self.live, self.stage = start if isinstance(start, Live) else Live(start), Stage()
        run = self.live.run
        self.passing = False  # it is only being presented, so neither its edits nor its agent are kept
        self.keeper = Keeper(draft)
        self.draft_files = {
            self.keeper.file,
            *([draft.file] if draft else []),
        }  # its own, and the one taken up
        self.own_method = run.method if run.method.by_student else None
        self._watcher = None
        if self.own_method:
            from game.files.own_agent import watcher_for

            self._watcher = watcher_for(self.own_method)
        self._homework: Homework | None = None
        self._moves_shown = 0
        self._opened = opened
        self._saved: Level | None = run.level if saved and not draft else None
        self._kept: Level | None = None  # the level that the draft was last told of
        self._unsaved = self._saved is None
        self._failure: InputError | None = None

    def snapshot(self) -> Snapshot:
        """For a screen to show. It has the moves made since the last one that was."""
        shown, self._moves_shown = self._moves_shown, self.live.moves.count
        return self.live.snapshot(shown)

    @property
    def opened(self) -> Opened:
        """The level as it is now, with the name and path that it came from."""
        return replace(self._opened, level=self.live.level)

    @property
    def place(self) -> Place:
        return Place(self._opened, self.keeper.file if self.unsaved else None)

    @property
    def title(self) -> str:
        return self.live.level.title or self._opened.name

    @property
    def unsaved(self) -> bool:
        self._keep()
        return self._unsaved

    @property
    def on_disk(self) -> Level | None:
        """The level that its file held when it was opened or last saved, if that is known."""
        return self._saved

    def is_of(self, opened: Opened) -> bool:
        """Whether it came from the same place, and that still holds what it was opened or saved with."""
        ours = self._opened
        return (ours.name, ours.path, ours.level) == (opened.name, opened.path, opened.level)

    def saved_as(self, opened: Opened) -> None:
        self._opened, self._saved, self._kept = replace(opened, notes=()), opened.level, None
        if opened.level.title != self.live.level.title:
            self.live.edit(self.live.level.replace(title=opened.level.title), "title")
        self._keep()

    def file_deleted(self) -> None:
        """Saving must now ask for a name, and not bring the file back."""
        self._opened, self._saved, self._kept = replace(self._opened, path=None), None, None
        self._keep()

    def set_homework(self, homework: "Homework") -> None:
        from game.files.own_agent import Watcher

        self._homework, self._watcher = homework, self._watcher or Watcher(homework.code)
        homework.take_up(self.live)

    def tend(self) -> str | None:
        """Keep the draft up to date, and reload the user's own code. Returns any news."""
        self._keep()
        if self._homework and self._homework.tend(self.live):
            return f"Checked {readable(self._homework.code.path.name)}"
        in_use = self.own_method in (None, self.live.run.method)
        if self._watcher and in_use and self._watcher.changed():
            if self._homework:
                self._homework.take_up(self.live)
            return self._reload() if self.own_method else None
        earlier, self._failure = self._failure, self.keeper.failure
        return f"Unsaved changes are not safe: {self._failure}" if self._failure and not earlier else None

    def close(self) -> None:
        if self._homework:
            self._homework.close()
        if self.unsaved:
            self.keeper.keep(self.opened)  # again, since another copy of the game may have taken the draft
        self.keeper.close()

    def _keep(self) -> None:
        level = self.live.level
        if level is not self._kept and not self.passing:
            self._kept, was_unsaved = level, self._unsaved
            # A split view is a way of looking, and not work that anybody would miss.
            self._unsaved = self._saved is None or level.replace(view=self._saved.view) != self._saved
            if self._unsaved:
                self.keeper.keep(self.opened)
            elif was_unsaved:
                self.keeper.clear()

    def _reload(self) -> str | None:
        from game.files.own_agent import reload

        try:
            reload(self.live.run)
        except InputError as error:
            self.live.fail(error)
            return None
        if self.live.fault:
            self.live.toggle_pause()
        self.live.tables_changed()
        return f"Reloaded {self.live.run.method.name}"


class Documents:
    """The most recently used first."""

    def __init__(self) -> None:
        self.all: list[Document] = []

    @property
    def front(self) -> Document | None:
        return self.all[0] if self.all else None

    def of(self, opened: Opened, draft: Draft | None = None) -> Document | None:
        if draft:
            return next((document for document in self.all if draft.file in document.draft_files), None)
        return next((document for document in self.all if document.is_of(opened)), None)

    def on_file(self, path: Path) -> list[Document]:
        return [document for document in self.all if document.opened.path == path]

    def bring_forward(self, document: Document) -> None:
        self.all = [document, *(other for other in self.all if other is not document)]
        # An old document's agent, and its unsaved level, stay on disk.
        while (
            len(self.all) > _KEPT_DESKS
            or sum(old.live.run.world.shape.rows for old in self.all[2:]) > _KEPT_ROWS
        ):
            self.all.pop().tend()

    def tend(self) -> str | None:
        return self.all[0].tend() if self.all else None
