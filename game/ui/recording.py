"""Records what the top screen shows: on request, and every match."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from agents.errors import InputError
from game.files.demos.collection import claim, claim_match, keep_copy, last_match
from game.files.demos.scribe import Scribe
from game.play.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.keys import Command, Key
from game.ui.numbers import clock
from game.ui.own_levels import named
from game.ui.scenes.dialogs import Ask
from game.ui.theme import TINY

if TYPE_CHECKING:
    from game.ui.app import App

_LINGER = 3.0  # seconds of a match's result that are kept, however long it was left on screen


class Recording:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.on = False
        self._scribe: Scribe | None = None  # None until there is something to record
        self._seconds = 0.0  # it stands still on screens that show no board
        self._match: tuple[Scribe, int, float] | None = None  # with its serial, and when it began
        self._ended: Scribe | None = None  # the match before
        self._last: tuple[float, Snapshot | None] = (0.0, None)

    @property
    def path(self) -> Path | None:
        """The file that is being written."""
        return self._scribe.path if self._scribe else None

    def command(self, hinted: bool = False) -> Command:
        return Command(Key.RECORD, self.toggle, ("Stop recording" if self.on else "Record") * hinted)

    def toggle(self) -> None:
        if self.on:
            self._app.draw()  # the latest moves have not been shown yet
            self._stop()
        else:
            self.on, self._seconds = True, 0.0
            waiting = "" if self._last[1] else " from when you open a level"
            self._app.say(f"Recording{waiting}. {Key.RECORD.cap} stops.")

    def see(self, snapshot: Snapshot | None) -> None:
        """Call once a frame, whether or not anything was drawn."""
        now, (then, before) = time.perf_counter(), self._last
        self._last = now, snapshot
        self._follow_match(now, snapshot)
        if not (self.on and snapshot):
            return
        if self._scribe is None:
            title = f"{(snapshot.level.title or snapshot.level.world)[:40]} {time.strftime('%Y-%m-%d %H%M')}"
            self._scribe = Scribe(partial(claim, title))
        elif before:
            self._app.stale |= int(self._seconds + now - then) != int(self._seconds)  # the clock on screen
            self._seconds += now - then
        self._scribe.see(self._seconds, snapshot)
        if self._scribe.failed:
            self._stop()

    def _stop(self) -> None:
        scribe, self._scribe, self.on = self._scribe, None, False
        self._app.stale = True
        if scribe is None:
            self._app.say("Nothing was recorded.")
        else:
            scribe.finish(self._seconds)
            self._app.errand(partial(_written, scribe), self._saved)

    def _saved(self, path: Path) -> None:
        self._app.say(f"Saved {path}")
        self._app.filing.demos.on_change(path)

    def _follow_match(self, now: float, snapshot: Snapshot | None) -> None:
        board = snapshot.scoreboard if snapshot else None
        if self._match and (not board or board.serial != self._match[1]):
            self._end_match()
        if snapshot and board:
            self._match = self._match or (Scribe(claim_match, _LINGER), board.serial, now)
            if not self._match[0].failed:
                self._match[0].see(now - self._match[2], snapshot)

    def _end_match(self) -> None:
        if self._match:
            (scribe, _, began), self._match = self._match, None
            scribe.finish(self._last[0] - began)
            self._ended = scribe if scribe.saw_moves else self._ended
            self._app.errand(partial(_tidied, scribe), lambda news: self._app.say(news) if news else None)

    def wait(self) -> None:
        """For a thread that is about to list the demos: until the match just ended is on disk."""
        if self._ended:
            with suppress(InputError):
                self._ended.wait()

    def save_last_match(self) -> None:
        """Ask for a name, and keep the last match under it for good."""

        def keep(ended: Scribe | None, title: str) -> Path:
            if not (source := ended.wait() if ended else last_match()):
                raise InputError("No match has been played yet.")
            return keep_copy(source, title)

        def accept(text: str) -> None:
            title = named(text)
            self._end_match()
            self._app.errand(partial(keep, self._ended, title), self._saved)

        suggestion, note = f"Match {time.strftime('%Y-%m-%d %H%M')}", "It will appear under Demos."
        self._app.open(Ask(self._app, "Save the match as", suggestion, accept, note))

    def close(self) -> None:
        """Leaves errands to wait for."""
        self._end_match()
        if self.on:
            self._stop()

    def draw(self, canvas: Canvas) -> None:
        """A red frame round the window, with the time on a tag at the top."""
        if not self.on:
            return
        theme, area = canvas.theme, canvas.area
        tag = FRect(area.centerx - 52, -8, 104, 21)
        canvas.box(area, theme.bad, 0, 2)
        canvas.box(tag, theme.bad, 7)
        canvas.disc((tag.x + 14, 6.5), 3.5, theme.on_accent)
        canvas.text(
            f"REC {clock(self._seconds)}", (tag.centerx + 6, 6), TINY, theme.on_accent, "Bold", "center"
        )


def _written(scribe: Scribe) -> Path:
    try:
        return scribe.wait()
    except InputError as error:
        raise InputError(
            f"The recording stopped. {error}. Whatever was written before will still play."
        ) from None


def _tidied(match: Scribe) -> str | None:
    """A match in which nobody moved is not worth a file. Returns any bad news."""
    try:
        path = match.wait()
    except InputError as error:
        return f"The match was not kept: {error}" if match.saw_moves else None
    if not match.saw_moves:
        with suppress(OSError):
            path.unlink()
    return None
