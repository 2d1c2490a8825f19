"""Where demos are kept. Nothing here replaces another file, and what is deleted can be restored."""

import shutil
import uuid
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from agents.errors import InputError
from game.files.demos.index import read_index
from game.files.demos.records import SIGNATURE
from game.files.storage import begins_with, blaming, file_stem, folder, newest_first, unused_path, writing

DEMO_SUFFIX = ".demo"
BUNDLED = ("maze-learning", "maze-race", "cart-pole-learning")
LAST_MATCH = "last-match"
_KEPT_MATCHES = 5  # so that another copy of the game does not lose the one that it is writing


def is_demo(path: Path) -> bool:
    return path.suffix.lower() == DEMO_SUFFIX or begins_with(path, SIGNATURE)


def bundled_path(name: str) -> Path:
    return Path(str(files("assets").joinpath("demos", name + DEMO_SUFFIX)))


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
    """A new, empty file. Creating it at once keeps a second copy of the game from choosing the same name."""
    return _created(folder("demos"), title)


def _created(parent: Path, title: str) -> Path:
    with blaming(parent, "written"):
        parent.mkdir(parents=True, exist_ok=True)
        while True:
            with suppress(FileExistsError):
                (path := unused_path(parent, title, DEMO_SUFFIX)).touch(exist_ok=False)
                return path


def rename(path: Path, title: str) -> Path:
    return path if file_stem(title) == path.stem else _moved(path, title)


def restore(trashed: Path) -> Path:
    """Back among the user's demos, under another name if its own has been taken since."""
    return _moved(trashed, trashed.stem)


def _moved(source: Path, title: str) -> Path:
    target = claim(title)
    with blaming(source, "moved"):
        try:
            return source.replace(target)
        except OSError:
            target.unlink()
            raise


def _matches() -> Path:
    return folder("demos") / "matches"


def claim_match() -> Path:
    """Each match has a file of its own, so that two copies of the game never write to one."""
    for old in newest_first(_matches(), DEMO_SUFFIX)[_KEPT_MATCHES:]:
        with suppress(OSError):
            old.unlink()
    return _created(_matches(), uuid.uuid4().hex)


def last_match() -> Path | None:
    """The latest in which anybody moved."""
    for path in newest_first(_matches(), DEMO_SUFFIX):
        with suppress(InputError, OSError):
            if read_index(path).moves:
                return path
    return None


def keep_copy(source: Path, title: str) -> Path:
    target = claim(title)
    try:
        with writing(target) as temporary:
            shutil.copyfile(source, temporary)
    except InputError:
        target.unlink(missing_ok=True)
        raise
    return target
