"""Writes a demo on a simulated clock."""

from collections.abc import Iterable
from pathlib import Path

from game.files.demos.writer import DemoWriter
from game.files.storage import writing
from game.play.demos.recorder import Recorder
from game.play.snapshot import Snapshot


def write_demo(path: Path, snapshots: Iterable[Snapshot], frame_seconds: float) -> Path:
    """Each snapshot is on screen for `frame_seconds`."""
    with writing(path) as temporary, temporary.open("wb") as file:
        writer, seconds = DemoWriter(file.write), 0.0
        recorder = Recorder(writer.add)
        for number, snapshot in enumerate(snapshots):
            seconds = number * frame_seconds
            recorder.see(seconds, snapshot)
        recorder.finish(seconds)
        writer.end(seconds + frame_seconds)
    return path
