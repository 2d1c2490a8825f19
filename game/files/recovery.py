"""Drafts of unsaved levels, so that work survives a quit, a crash or a kill."""

import atexit
import json
import sys
import tempfile
import threading
import time
import uuid
import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from agents.support.declare import checked
from agents.support.errors import InputError
from game.files.level_text import level_text
from game.files.levels import LEVEL_SUFFIX, Opened
from game.files.pieces import json_pieces
from game.files.storage import (
    blaming,
    folder,
    newest_first,
    read_bytes,
    trash_copy,
    when_free,
    write_new,
    writing,
)
from game.play.jobs import Job
from game.worlds.catalogue import data_of, level_from

DRAFT_SUFFIX = ".draft"
_LARGEST_FILE = 1024 * 2**20
_PAUSE = 0.25  # seconds between writes, so that a drag does not wear the disk
_REST_FACTOR = 3  # the largest MDP takes a second to write, and gets at most a quarter of the time


class _File(msgspec.Struct):
    format: Literal[1]
    name: str
    path: str | None
    level: dict[str, Any]


@dataclass(frozen=True)
class Draft:
    opened: Opened  # the unsaved level, with the name and path that it came from
    file: Path
    data: bytes = field(repr=False)  # what the file held when it was read


class Keeper:
    """Keeps the draft of one open piece of work, in a file that no other keeper writes."""

    def __init__(self, resumed: Draft | None = None) -> None:
        self.file = folder("recovery") / f"{uuid.uuid4().hex}{DRAFT_SUFFIX}"
        self.failure: InputError | None = None  # why the draft is out of date; show it to the user
        self._resumed = resumed
        self._latest: Opened | None = None
        self._changed = self._busy = False
        self._lock, self._hurry = threading.Lock(), threading.Event()
        self._job: Job[None] | None = None
        _keepers.add(self)
        if resumed:
            self.keep(resumed.opened)

    def keep(self, opened: Opened) -> None:
        """Call after every edit. Returns at once; of several quick edits, only the last is written."""
        self._want(opened)

    def clear(self) -> None:
        """Call once the work is saved, or undone to what was saved."""
        self._want(None)

    def wait(self) -> None:
        """Until the last edit has been written, or has failed to be."""
        self._hurry.set()
        if self._job:
            self._job.result()
        self._hurry.clear()

    def flush(self) -> None:
        """Wait until the disk is up to date. Raises InputError if it cannot be."""
        self.wait()
        if self.failure:
            self._write(self._latest)
        if self.failure:
            raise self.failure

    def close(self) -> None:
        """The last flush. Work that has no place in the user's folders goes to the temporary folder."""
        _keepers.discard(self)
        try:
            self.flush()
        except InputError as error:
            raise InputError(f"{error}{_rescued(self._latest) if self._latest else ''}") from None

    def _want(self, opened: Opened | None) -> None:
        with self._lock:
            self._latest, self._changed = opened, True
            if not self._busy:
                self._busy = True
                self._job = Job(self._catch_up)

    def _catch_up(self, job: Job[None]) -> None:
        while True:
            with self._lock:
                opened, self._busy, self._changed = self._latest, self._changed, False
                if not self._busy:
                    return
            began = time.perf_counter()
            self._write(opened)
            self._hurry.wait(max(_PAUSE, _REST_FACTOR * (time.perf_counter() - began)))

    def _write(self, opened: Opened | None) -> None:
        try:
            if opened:
                with writing(self.file) as temporary, temporary.open("wb") as file:
                    file.writelines(_encoded(opened))
            else:
                _remove(self.file)
            if self._resumed:
                _remove_unchanged(self._resumed)
            self.failure = self._resumed = None
        except InputError as error:
            self.failure = error


_keepers: weakref.WeakSet[Keeper] = weakref.WeakSet()


@atexit.register
def _flush_all() -> None:
    """A job does not hold up quitting, even after an uncaught exception, so the last edit needs this."""
    for keeper in list(_keepers):
        try:
            keeper.close()
        except InputError as error:
            print(f"qarcade: {error}", file=sys.stderr)


def _rescued(opened: Opened) -> str:
    try:
        path = write_new(
            Path(tempfile.gettempdir()), opened.title, LEVEL_SUFFIX, level_text(opened.level).encode()
        )
    except (InputError, OSError):
        return f". The unsaved changes to {opened.title} are lost."
    return f". The unsaved changes to {opened.title} are in {path}"


def drafts() -> list[Draft]:
    """What to offer at the start, newest first. Damaged drafts, and a newer version's, are left alone."""
    found = []
    for file in newest_first(folder("recovery"), DRAFT_SUFFIX):
        with suppress(ValueError, RecursionError, OSError):
            saved = checked(json.loads(data := read_bytes(file, _LARGEST_FILE)), _File)
            opened = Opened(level_from(saved.level), saved.name, Path(saved.path) if saved.path else None)
            found.append(Draft(opened, file, data))
    return found


def discard(draft: Draft) -> Path:
    """Put the draft in the trash as a level, which `library.restore` can bring back."""
    trashed = trash_copy(draft.opened.title, LEVEL_SUFFIX, level_text(draft.opened.level).encode())
    _remove_unchanged(draft)
    return trashed


def _encoded(opened: Opened) -> Iterator[bytes]:
    """JSON, because writing a big map as TOML would take frames from the window."""
    path = str(opened.path.absolute()) if opened.path else None
    data = msgspec.structs.asdict(_File(1, opened.name, path, data_of(opened.level, raw=True)))
    return json_pieces(data, lambda value: json.dumps(value).encode())


def _remove_unchanged(draft: Draft) -> None:
    """Another copy of the game may have put later edits in the file since it was read."""
    with blaming(draft.file, "removed"), suppress(FileNotFoundError):
        if draft.file.read_bytes() == draft.data:
            when_free(draft.file.unlink)


def _remove(file: Path) -> None:
    with blaming(file, "removed"), suppress(FileNotFoundError):
        when_free(file.unlink)
