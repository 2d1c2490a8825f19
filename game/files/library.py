"""The user's own levels. Nothing here replaces another file, and what is deleted can be restored."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from agents.declare import changed
from game.files.levels import LEVEL_SUFFIX, Opened, built_in_names, open_file, own_name, save_level
from game.files.storage import blaming, file_stem, folder, newest_first, trash
from game.worlds.level import Level

_LONGEST_COPIED_TITLE = 190  # leaves room for " copy"


def save(opened: Opened) -> Opened:
    """Back to its own file. A built-in level or an import has none, and becomes an own level."""
    if opened.path is None:
        return save_as(opened.level, opened.title)
    save_level(opened.path, opened.level)
    return opened


def save_as(level: Level, title: str) -> Opened:
    """As a new own level, in a file named after the title."""
    level = changed(level, title=title.strip())
    with _claimed(title) as path:
        save_level(path, level)
    return Opened(level, own_name(path), path)


def rename(path: Path, title: str) -> Opened:
    """Give a saved level another title, and a file name to match. The old file goes to the trash."""
    level = changed(open_file(path).level, title=title.strip())
    if file_stem(title) == path.stem:
        return save(Opened(level, own_name(path), path))
    renamed = save_as(level, title)
    delete(path)
    return renamed


def duplicate(opened: Opened) -> Opened:
    return save_as(opened.level, f"{opened.title[:_LONGEST_COPIED_TITLE]} copy")


def delete(path: Path) -> Path:
    """Returns the file's place in the trash, for `restore`."""
    return trash(path)


def deleted() -> list[Path]:
    return newest_first(folder("trash"), LEVEL_SUFFIX)


def restore(trashed: Path) -> Path:
    """Back among the own levels, under another name if its own has been taken since."""
    with _claimed(trashed.stem) as path, blaming(trashed, "restored"):
        return trashed.replace(path)


@contextmanager
def _claimed(title: str) -> Iterator[Path]:
    """A new, empty file. Creating it at once keeps a second copy of the game from choosing the same name."""
    parent, stem = folder("levels"), file_stem(title)
    with blaming(parent, "written"):
        parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = parent / f"{stem}{f'-{number}' if number > 1 else ''}{LEVEL_SUFFIX}"
            if path.stem not in built_in_names() and _created(path):
                break
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _created(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
