"""How far the player has got: a small file for each puzzle, so that damage to one costs only that one."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from agents.support.errors import InputError
from game.files.locks import locked
from game.files.storage import blaming, folder, read_bytes, trash, write_bytes
from game.worlds.puzzle import Choice

_LARGEST_FILE = 32 * 2**20


class Changes(msgspec.Struct, frozen=True, omit_defaults=True):
    """An answer, as what it changes, so that it outlives a new wording of its puzzle."""

    tiles: tuple[tuple[int, int, str], ...] = ()  # row, column and symbol
    dials: dict[str, Choice] = {}
    moves: tuple[str, ...] = ()
    arrows: dict[str, str] = {}


class Best(msgspec.Struct, frozen=True):
    answer: Changes
    medals: int
    cost: tuple[float, ...]  # compared in order; less is better

    @property
    def rank(self) -> tuple[float, ...]:
        return -self.medals, *self.cost


class Progress(msgspec.Struct, frozen=True):
    """On one puzzle."""

    format: Literal[1]
    time: float = 0.0  # when it was last played
    medals: tuple[str, ...] = ()
    hints: Annotated[int, msgspec.Meta(ge=0)] = 0  # seen so far
    in_hand: Changes = Changes()
    best: Best | None = None

    def merged(self, earlier: "Progress") -> "Progress":
        """Nothing that either has earned is lost. The answer in hand is the one played last."""
        latest = self if self.time >= earlier.time else earlier
        bests = (best for best in (earlier.best, self.best) if best)
        return msgspec.structs.replace(
            latest,
            medals=tuple(dict.fromkeys((*earlier.medals, *self.medals))),
            hints=max(self.hints, earlier.hints),
            best=min(bests, key=lambda best: best.rank, default=None),
        )


def _folder() -> Path:
    return folder("settings") / "progress"


def _read(path: Path) -> Progress | None:
    """None if it is damaged, or from a later version. A file that cannot be read now raises."""
    data = read_bytes(path, _LARGEST_FILE)
    try:
        return msgspec.json.decode(data, type=Progress)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def load_progress() -> dict[str, Progress]:
    found = {}
    for path in _folder().glob("*.json"):
        with suppress(InputError):
            if progress := _read(path):
                found[path.stem] = progress
    return found


def save_progress(name: str, progress: Progress) -> None:
    """Merged with what is there, which another copy of the game may have written."""
    with blaming(path := _folder() / f"{name}.json", "written"), locked("progress"):
        if path.exists():
            if earlier := _read(path):
                progress = progress.merged(earlier)
            else:
                trash(path)
        write_bytes(path, msgspec.json.encode(progress))
