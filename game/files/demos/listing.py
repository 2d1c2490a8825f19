"""What the list of demos says about each."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from agents.support.errors import InputError
from game.files.demos.collection import BUNDLED, bundled_path, last_match, own_paths
from game.files.demos.reader import Demo
from game.files.storage import blaming
from game.play.snapshot import Snapshot
from game.worlds.level import Level

OWN, MATCH, BUILT_IN = "Your demos", "Always kept", "Bundled"


@dataclass(frozen=True)
class Entry:
    section: str
    name: str
    path: Path
    result: str  # or why it cannot be read
    level: Level | None = None  # None if it cannot be read
    duration: float = 0.0
    cut: bool = False


def entries() -> list[Entry]:
    found = [(MATCH, "Last match", match)] if (match := last_match()) else []
    found += [(OWN, path.stem, path) for path in own_paths()]
    found += [(BUILT_IN, name, bundled_path(name)) for name in BUNDLED]
    return [_entry(*one) for one in found]


def _entry(section: str, name: str, path: Path) -> Entry:
    try:
        with blaming(path):
            status = path.stat()
        return Entry(section, name, path, *_summary(path, status.st_mtime, status.st_size))
    except InputError as error:
        return Entry(section, name, path, "It " + str(error).removeprefix(f"{path}: "))


@lru_cache(256)
def _summary(path: Path, *version: float) -> tuple[str, Level, float, bool]:
    demo = Demo(path)
    last = demo.outline(demo.duration)
    return result_of(last), last.level, demo.duration, demo.cut


def result_of(last: Snapshot) -> str:
    if board := last.scoreboard:
        return f"{board.names[0]} {board.wins[0]} : {board.wins[1]} {board.names[1]}"
    if counters := last.counters:
        share = counters.optimal_moves  # of its table, whoever steered
        optimal = "" if share is None else f", agent's policy {int(100 * share)}% optimal"
        return f"{counters.episodes:,} episode{'s' * (counters.episodes != 1)}{optimal}"
    return ""
