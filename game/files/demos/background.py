"""Records to a file as it goes, from a thread, so that the frame loop never waits for the disk."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from agents.support.errors import InputError
from game.files.demos.writer import CHUNK_SECONDS, DemoWriter
from game.files.storage import blaming
from game.play.demos.recorder import Recorder, Take
from game.play.jobs import Job
from game.play.snapshot import Snapshot

_MOST_QUEUED = 120  # takes. Behind a slow disk, pictures are skipped and moves wait
_MOST_WAITING = 100_000  # moves
_NAP = 0.1


class BackgroundWriter:
    def __init__(self, create: Callable[[], Path], linger: float = math.inf) -> None:
        """`create` makes an empty file. The demo ends at most `linger` seconds after its last change."""
        self.path: Path | None = None  # once the file exists
        self.saw_moves = self._swamped = False
        self._create, self._linger = create, linger
        self._queue: SimpleQueue[Take | float] = SimpleQueue()  # a number is the time of the end
        self._recorder = Recorder(self._queue.put)
        self._job = Job(self._work)

    @property
    def failed(self) -> bool:
        """Whether to give up. `finish` and `wait` then tell why."""
        return self._job.done or len(self._recorder.waiting) > _MOST_WAITING

    @property
    def copying(self) -> bool:
        return self._recorder.copying

    def see(self, seconds: float, snapshot: Snapshot) -> None:
        self.saw_moves |= bool(snapshot.moves)
        self._recorder.see(seconds, snapshot, room=self._queue.qsize() < _MOST_QUEUED)

    def finish(self, seconds: float) -> None:
        self._swamped = len(self._recorder.waiting) > _MOST_WAITING
        if not self._swamped:
            self._recorder.finish(seconds)
        self._queue.put(seconds)

    def wait(self) -> Path:
        """After `finish`, until all is on disk. Raises InputError if it could not be written."""
        path = self._job.result()
        if self._swamped:
            raise InputError(f"{path}: the disk could not keep up")
        return path

    def _work(self, job: Job[Path]) -> Path:
        path = self.path = self._create()
        with blaming(path, "written"), path.open("wb") as file:

            def write(data: bytes) -> None:
                file.write(data)
                file.flush()

            try:
                self._drain(DemoWriter(write))
            except UnicodeEncodeError:
                raise InputError("cannot hold a name that is not valid text") from None
            os.fsync(file.fileno())
        return path

    def _drain(self, writer: DemoWriter) -> None:
        flushed = time.monotonic()
        while True:
            with suppress(Empty):
                item = self._queue.get(timeout=_NAP)
                if not isinstance(item, Take):
                    writer.end(min(item, writer.last_change + self._linger))
                    return
                writer.add(item)
            # By the wall clock, since no further take may come to close the chunk.
            if time.monotonic() - flushed > CHUNK_SECONDS - 2 * _NAP:
                writer.flush()
                flushed = time.monotonic()
