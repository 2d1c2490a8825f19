"""Records what the top screen shows: on request, and every match."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.support.errors import InputError
from game.files.demos.background import BackgroundWriter
from game.files.demos.collection import claim, claim_match, keep_copy, last_match
from game.play.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.dialogs.basic import Ask
from game.ui.keys import Command, Key
from game.ui.library.own_levels import named
from game.ui.numbers import clock
from game.ui.shell import Shell
from game.ui.theme import TINY

_LINGER = 3.0  # seconds of a match's result that are kept, however long it was left on screen


class Recording:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.on = False
        self.on_saved: Callable[[Path], object] = lambda path: None
        self._writer: BackgroundWriter | None = None  # None until there is something to record
        self._seconds = 0.0  # it stands still on screens that show no board
        self._match: tuple[BackgroundWriter, int, float] | None = None  # with its serial, and when it began
        self._ended: BackgroundWriter | None = None  # the match before
        self._last: tuple[float, Snapshot | None] = (0.0, None)

    @property
    def path(self) -> Path | None:
        """The file that is being written."""
        return self._writer.path if self._writer else None

    @property
    def copying(self) -> bool:
        """Whether training must stand still for a moment."""
        return bool(self._writer and self._writer.copying)

    def command(self, hinted: bool = False) -> Command:
        return Command(Key.RECORD, self.toggle, ("Stop recording" if self.on else "Record") * hinted)

    def toggle(self) -> None:
        if self.on:
            self._shell.draw()  # the latest moves have not been shown yet
            self._stop()
        else:
            self.on, self._seconds = True, 0.0
            waiting = "" if self._last[1] else " from when you open a level"
            self._shell.say(f"Recording{waiting}. {Key.RECORD.cap} stops.")

    def see(self, snapshot: Snapshot | None) -> None:
        """Call once a frame, whether or not anything was drawn."""
        now, (then, before) = time.perf_counter(), self._last
        self._last = now, snapshot
        self._follow_match(now, snapshot)
        if not (self.on and snapshot):
            return
        if self._writer is None:
            title = f"{(snapshot.level.title or snapshot.level.world)[:40]} {time.strftime('%Y-%m-%d %H%M')}"
            self._writer = BackgroundWriter(partial(claim, title))
        elif before:
            self._shell.stale |= int(self._seconds + now - then) != int(self._seconds)  # the clock on screen
            self._seconds += now - then
        self._writer.see(self._seconds, snapshot)
        if self._writer.failed:
            self._stop()

    def _stop(self) -> None:
        writer, self._writer, self.on = self._writer, None, False
        self._shell.stale = True
        if writer is None:
            self._shell.say("Nothing was recorded.")
        else:
            writer.finish(self._seconds)
            self._shell.errand(partial(_written, writer), self._saved)

    def _saved(self, path: Path) -> None:
        self._shell.say(f"Saved {path}")
        self.on_saved(path)

    def _follow_match(self, now: float, snapshot: Snapshot | None) -> None:
        board = snapshot.scoreboard if snapshot else None
        if self._match and (not board or board.serial != self._match[1]):
            self._end_match()
        if snapshot and board:
            self._match = self._match or (BackgroundWriter(claim_match, _LINGER), board.serial, now)
            if not self._match[0].failed:
                self._match[0].see(now - self._match[2], snapshot)

    def _end_match(self) -> None:
        if self._match:
            (writer, _, began), self._match = self._match, None
            writer.finish(self._last[0] - began)
            self._ended = writer if writer.saw_moves else self._ended
            self._shell.errand(partial(_tidied, writer), lambda news: self._shell.say(news) if news else None)

    def wait(self) -> None:
        """For a thread that is about to list the demos: until the match just ended is on disk."""
        if self._ended:
            with suppress(InputError):
                self._ended.wait()

    def save_last_match(self) -> None:
        """Ask for a name, and keep the last match under it for good."""

        def keep(ended: BackgroundWriter | None, title: str) -> Path:
            if not (source := ended.wait() if ended else last_match()):
                raise InputError("No match has been played yet.")
            return keep_copy(source, title)

        def accept(text: str) -> None:
            title = named(text)
            self._end_match()
            self._shell.errand(partial(keep, self._ended, title), self._saved)

        suggestion, note = f"Match {time.strftime('%Y-%m-%d %H%M')}", "It will appear under Demos."
        self._shell.open(Ask(self._shell, "Save the match as", suggestion, accept, note))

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


def _written(writer: BackgroundWriter) -> Path:
    try:
        return writer.wait()
    except InputError as error:
        raise InputError(
            f"The recording stopped. {error}. Whatever was written before will still play."
        ) from None


def _tidied(match: BackgroundWriter) -> str | None:
    """A match in which nobody moved is not worth a file. Returns any bad news."""
    try:
        path = match.wait()
    except InputError as error:
        return f"The match was not kept: {error}" if match.saw_moves else None
    if not match.saw_moves:
        with suppress(OSError):
            path.unlink()
    return None
