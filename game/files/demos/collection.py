"""Where demos are kept. Nothing here replaces another file, and what is deleted can be restored."""

import uuid
from contextlib import suppress
from pathlib import Path

from agents.support.errors import InputError
from assets import ASSETS
from game.files.demos.index import read_index
from game.files.demos.records import SIGNATURE
from game.files.storage import (
    begins_with,
    blaming,
    claim_path,
    file_stem,
    folder,
    move_new,
    newest_first,
    write_new,
)

DEMO_SUFFIX = ".demo"
BUNDLED = ("maze-learning", "maze-race", "cart-pole-learning")
LAST_MATCH = "last-match"
_KEPT_MATCHES = 5  # so that another copy of the game does not lose the one that it is writing


def is_demo(path: Path) -> bool:
    return path.suffix.lower() == DEMO_SUFFIX or begins_with(path, SIGNATURE)


def bundled_path(name: str) -> Path:
    return ASSETS.joinpath("demos", name + DEMO_SUFFIX)


def own_paths() -> list[Path]:
    return newest_first(folder("demos"), DEMO_SUFFIX)


def find_demo(name: str) -> Path:
    """A file's path, a bundled demo's name, one of the user's own, or `last-match`."""
    with blaming(name):
        if Path(name).is_file():
            return Path(name)
    named = {path.stem: path for path in own_paths()} | {name: bundled_path(name) for name in BUNDLED}
    if path := named.get(name) or (last_match() if name == LAST_MATCH else None):
        return path
    raise InputError(f"{name}: there is no such file or demo; the bundled demos are {', '.join(BUNDLED)}")


def claim(title: str) -> Path:
    """A new, empty file."""
    return claim_path(folder("demos"), title, DEMO_SUFFIX)


def rename(path: Path, title: str) -> Path:
    return path if file_stem(title) == path.stem else _moved(path, title)


def restore(trashed: Path) -> Path:
    """Back among the user's demos, under another name if its own has been taken since."""
    return _moved(trashed, trashed.stem)


def _moved(source: Path, title: str) -> Path:
    with blaming(source, "moved"):
        return move_new(source, folder("demos"), title, DEMO_SUFFIX)


def _matches() -> Path:
    return folder("demos") / "matches"


def claim_match() -> Path:
    """Each match has a file of its own, so that two copies of the game never write to one."""
    for old in newest_first(_matches(), DEMO_SUFFIX)[_KEPT_MATCHES:]:
        with suppress(OSError):
            old.unlink()
    return claim_path(_matches(), uuid.uuid4().hex, DEMO_SUFFIX)


def last_match() -> Path | None:
    """The latest in which anybody moved."""
    for path in newest_first(_matches(), DEMO_SUFFIX):
        with suppress(InputError, OSError):
            if read_index(path).moves:
                return path
    return None


def keep_copy(source: Path, title: str) -> Path:
    with blaming(source):
        data = source.read_bytes()
    return write_new(folder("demos"), title, DEMO_SUFFIX, data)
