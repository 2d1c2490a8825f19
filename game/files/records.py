"""The best match results, kept for each level."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from agents.support.errors import InputError
from game.files.locks import locked
from game.files.pieces import digest_of
from game.files.storage import blaming, folder, read_bytes, trash, write_bytes
from game.worlds.catalogue import WORLDS, data_of
from game.worlds.level import Level

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Record(msgspec.Struct, frozen=True):
    format: Literal[1]
    best_round: float | None = None
    results: dict[str, tuple[Count, Count]] = {}  # for each opponent: matches won, and played


def _path(level: Level | None, mode: str) -> Path:
    """Named by the world's rules, so that renaming a level keeps its results and editing it does not."""
    data = data_of(level, raw=True) if level else {}
    for field in msgspec.structs.fields(level) if level else ():
        if field.name in WORLDS[data["world"]].added_keys and data.get(field.name) == field.default:
            del data[field.name]  # the rules are those from before it had the key
    rules = {
        key: value for key, value in data.items() if key not in (*Level.__struct_encode_fields__, "format")
    }
    return folder("settings") / "records" / f"{digest_of([mode, rules])}.json"


def _read(path: Path) -> Record | None:
    """None if the file is there but unusable."""
    try:
        return msgspec.json.decode(read_bytes(path, 2**20), type=Record) if path.exists() else Record(1)
    except (InputError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def record_of(level: Level | None, mode: str) -> Record:
    with blaming(path := _path(level, mode)):
        if not path.exists():
            return Record(1)
        with locked("results"):  # Windows cannot replace a file while it is being read
            return _read(path) or Record(1)


def add_result(
    level: Level | None, mode: str, opponent: str | None, won: bool, best_round: float | None
) -> tuple[Record, bool]:
    """Returns the new record, and whether `best_round` beat an earlier one."""
    with blaming(path := _path(level, mode)), locked("results"):
        if (old := _read(path)) is None:
            trash(path)
            old = Record(1)
        wins, played = old.results.get(opponent or "", (0, 0))
        best = max((each for each in (old.best_round, best_round) if each is not None), default=None)
        new = Record(1, best, old.results | ({opponent: (wins + won, played + 1)} if opponent else {}))
        write_bytes(path, msgspec.json.encode(new))
    return new, old.best_round not in (None, best)
