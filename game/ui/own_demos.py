"""Playing, renaming, deleting and studying demos from inside the game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.files.demos import collection
from game.files.demos.listing import Entry, entries
from game.files.demos.reader import Demo
from game.files.storage import folder, trash
from game.play.demos.playback import Playback
from game.play.demos.transitions import lesson_for
from game.play.jobs import Job
from game.play.live import Live
from game.play.run import Run
from game.play.study import study
from game.ui.keys import Key
from game.ui.numbers import clock
from game.ui.own_levels import named
from game.ui.scenes.browser import Browser
from game.ui.scenes.dialogs import Ask, Choose, Option, Wait

if TYPE_CHECKING:
    from game.ui.app import App


def cued(path: Path) -> tuple[Demo, Playback]:
    """Opened, and at its first frame."""
    demo = Demo(path)
    return demo, Playback(demo, demo.at(0.0))


class OwnDemos:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.on_change: Callable[[Path | None], object] = lambda path: None  # gets the file that is new
        self._deleted: list[Path] = []

    def look(self, then: Callable[[list[Entry]], object]) -> None:
        """The one being recorded is left out, or it could be deleted from under the recorder."""

        def read() -> list[Entry]:
            self._app.recording.wait()
            return [entry for entry in entries() if entry.path != self._app.recording.path]

        self._app.errand(read, then)

    def play(self, path: Path, name: str = "") -> None:
        """One from the trash is brought back first."""
        self._app.errand(
            lambda: cued(collection.restore(path) if path.parent == folder("trash") else path),
            lambda ready: self._app.go.player(ready[0], ready[1], name),
        )

    def rename(self, path: Path) -> None:
        def accept(text: str) -> None:
            renamed = partial(collection.rename, path, named(text))
            self._app.errand(renamed, lambda new: self._tell(f"Renamed to {new.stem}", new))

        self._app.open(Ask(self._app, "Rename", path.stem, accept))

    def delete(self, path: Path) -> None:
        def deleted(trashed: Path) -> None:
            self._deleted.append(trashed)
            self._app.say(f"Deleted {path.stem}. {Key.UNDO.cap} brings it back.", self.restore)
            self.on_change(None)

        self._app.errand(partial(trash, path), deleted)

    def restore(self) -> None:
        if self._deleted:
            self._app.errand(
                partial(collection.restore, self._deleted.pop()),
                partial(self._tell, "Brought back, among your demos"),
            )
        else:
            self._app.say(f"No demo to bring back. Older ones are under {Key.OPEN.cap}, Deleted.", here=True)

    def _tell(self, news: str, path: Path | None) -> None:
        self._app.say(news)
        self.on_change(path)

    def teach(self, live: Live) -> None:
        """Ask which demo the agent should learn from."""
        app, learn = self._app, partial(self._study, live)

        def offer(found: list[Entry]) -> None:
            options = [
                Option(entry.name, partial(learn, entry.path), entry.level.title, note=clock(entry.duration))
                for entry in found
                if entry.level and entry.level.world == live.level.world
            ]
            browse = Option("Another file…", lambda: app.open(Browser(app, folder("demos"), learn)))
            app.open(Choose(app, "Learn from a demo", [*options, browse]))

        self.look(offer)

    def _study(self, live: Live, path: Path) -> None:
        """A copy does the learning, so that it can be cancelled or undone."""
        trained, method = live.run.trained(), live.run.method

        def work(job: Job[tuple[Run, int]]) -> tuple[Run, int]:
            run = Run.resume(trained, method=method)
            moves = lesson_for(run.level, Demo(path).moments(lambda share: job.report(share / 2)))
            return run, study(run, moves, lambda share: job.report((1 + share) / 2))

        def learned(result: tuple[Run, int]) -> None:
            run, count = result
            if count:
                live.adopt(run, "learning from a demo")
            nothing = "None of that demo's moves could happen in this level."
            self._app.say(f"The agent learned from {count:,} moves." if count else nothing)

        self._app.open(Wait(self._app, "Learning from the demo", Job(work), learned))
