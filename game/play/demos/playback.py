"""A demo's clock: running, pausing, stepping and seeking."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from game.play.jobs import Job
from game.play.snapshot import Snapshot

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


@dataclass(frozen=True)
class Still:
    """A snapshot, and the stretch of a demo's time for which it was on screen."""

    since: float
    until: float
    snapshot: Snapshot


class Reel(Protocol):
    @property
    def duration(self) -> float: ...
    def at(self, seconds: float) -> Still: ...
    def step(self, seconds: float, steps: int) -> Still: ...


class Playback:
    """Reading happens in a thread, and the last picture stays up until the next is ready."""

    def __init__(self, reel: Reel, first: Still) -> None:
        self.duration = reel.duration
        self.seconds = 0.0
        self.speed = 1.0
        self.paused = False
        self.held = False  # by a hand on the timeline
        self.still = first
        self.overlays: tuple[str, ...] | None = None  # None shows those that were recorded
        self._reel = reel
        self._steps = 0  # asked for, and not yet looked up
        self._reading: Job[Still] | None = None
        self._stepping = False

    @property
    def running(self) -> bool:
        return not (self.paused or self.held)

    @property
    def busy(self) -> bool:
        return bool(self.running or self._reading or self._steps or self._behind)

    @property
    def _behind(self) -> bool:
        return not self.still.since <= self.seconds < self.still.until

    def snapshot(self) -> Snapshot:
        shown = self.still.snapshot
        overlays = shown.overlays if self.overlays is None else self.overlays
        return replace(shown, overlays=overlays, pace=shown.pace / (self.speed if self.running else 1))

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        if not self.paused and self.seconds >= self.duration:
            self.seek(0.0)

    def change_speed(self, rungs: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + rungs, 0), len(SPEEDS) - 1)]

    def seek(self, seconds: float) -> None:
        self.seconds, self._steps, self._stepping = min(max(seconds, 0.0), self.duration), 0, False

    def step(self, steps: int) -> None:
        self.paused = True
        self._steps += steps

    def update(self, seconds: float) -> None:
        """Raises InputError on reaching a damaged part."""
        if self._reading and self._reading.done:
            reading, self._reading = self._reading, None
            self.still = reading.result()
            if self._stepping:
                self.seconds, self._stepping = self.still.since, False
        if self.running:
            self.seconds = min(self.seconds + seconds * self.speed, self.duration)
            self.paused = self.seconds >= self.duration
        if self._reading:
            return
        if self._steps:
            self._read(partial(self._reel.step, self.seconds, self._steps))
            self._steps, self._stepping = 0, True
        elif self._behind:
            self._read(partial(self._reel.at, self.seconds))

    def _read(self, read: Callable[[], Still]) -> None:
        self._reading = Job(lambda job: read())
