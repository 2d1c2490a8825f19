"""Playing, renaming and deleting demos from inside the game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.files.demos import collection
from game.files.demos.listing import Entry, entries
from game.files.demos.reader import Demo
from game.files.storage import folder, trash
from game.play.demos.playback import Playback
from game.ui.dialogs.basic import Ask
from game.ui.keys import Key
from game.ui.library.navigator import Navigator
from game.ui.library.own_levels import named
from game.ui.library.recording import Recording
from game.ui.shell import Shell


def cued(path: Path) -> tuple[Demo, Playback]:
    """Opened, and at its first frame."""
    demo = Demo(path)
    return demo, Playback(demo, demo.at(0.0))


class OwnDemos:
    def __init__(self, shell: Shell, go: Navigator, recording: Recording) -> None:
        self._go, self._recording = go, recording
        self._shell = shell
        self.on_change: Callable[[Path | None], object] = lambda path: None  # gets the file that is new
        self._deleted: list[Path] = []
        recording.on_saved = lambda path: self.on_change(path)

    def look(self, then: Callable[[list[Entry]], object]) -> None:
        """The one being recorded is left out, or it could be deleted from under the recorder."""

        def read() -> list[Entry]:
            self._recording.wait()
            return [entry for entry in entries() if entry.path != self._recording.path]

        self._shell.errand(read, then)

    def play(self, path: Path, name: str = "") -> None:
        """One from the trash is brought back first."""
        self._shell.errand(
            lambda: cued(collection.restore(path) if path.parent == folder("trash") else path),
            lambda ready: self._go.player(ready[0], ready[1], name),
        )

    def rename(self, path: Path) -> None:
        def accept(text: str) -> None:
            renamed = partial(collection.rename, path, named(text))
            self._shell.errand(renamed, lambda new: self._tell(f"Renamed to {new.stem}", new))

        self._shell.open(Ask(self._shell, "Rename", path.stem, accept))

    def delete(self, path: Path) -> None:
        def deleted(trashed: Path) -> None:
            self._deleted.append(trashed)
            self._shell.say(f"Deleted {path.stem}. {Key.UNDO.cap} brings it back.", self.restore)
            self.on_change(None)

        self._shell.errand(partial(trash, path), deleted)

    def restore(self) -> None:
        if self._deleted:
            self._shell.errand(
                partial(collection.restore, self._deleted.pop()),
                partial(self._tell, "Brought back, among your demos"),
            )
        else:
            self._shell.say(
                f"No demo to bring back. Older ones are under {Key.OPEN.cap}, Deleted.", here=True
            )

    def _tell(self, news: str, path: Path | None) -> None:
        self._shell.say(news)
        self.on_change(path)
