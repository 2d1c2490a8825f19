"""The user's own levels. Nothing here replaces another file, and what is deleted can be restored."""

from dataclasses import replace
from pathlib import Path

from agents.support.declare import changed
from game.files.level_text import level_text
from game.files.levels import LEVEL_SUFFIX, Opened, built_in_names, open_file, own_name, save_level
from game.files.locks import locked
from game.files.storage import (
    blaming,
    file_stem,
    folder,
    move_new,
    newest_first,
    trash,
    trash_copy,
    write_new,
)
from game.worlds.level import Level

_LONGEST_COPIED_TITLE = 190  # leaves room for " copy"


def save(opened: Opened, earlier: Level | None = None) -> Opened:
    """Back to its own file. A built-in level or an import has none, and becomes an own level.

    `earlier` is what the file held when it was opened or last saved. If it now holds anything more, such as
    comments or another program's changes, a copy goes to the trash first, and a note says so.
    """
    if (path := opened.path) is None:
        return save_as(opened.level, opened.title)
    notes: tuple[str, ...] = ()
    with locked("levels"):
        with blaming(path, "written"):
            old = path.read_bytes() if path.is_file() else b""
        if old and all(old != level_text(level).encode() for level in (earlier, opened.level) if level):
            copy = trash_copy(path.stem, LEVEL_SUFFIX, old)
            notes = (f"The file as it was is under Deleted, as {copy.name}",)
        save_level(path, opened.level)
    return replace(opened, notes=notes)


def save_as(level: Level, title: str) -> Opened:
    """As a new own level, in a file named after the title."""
    level = changed(level, title=title.strip())
    path = write_new(folder("levels"), title, LEVEL_SUFFIX, level_text(level).encode(), built_in_names())
    return Opened(level, own_name(path), path)


def rename(path: Path, title: str) -> Opened:
    """Give a saved level another title, and a file name to match. The old file goes to the trash."""
    earlier = open_file(path).level
    level = changed(earlier, title=title.strip())
    if file_stem(title) == path.stem:
        return save(Opened(level, own_name(path), path), earlier)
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
    with blaming(trashed, "restored"):
        if trashed.exists():
            open_file(trashed, "level")  # the trash also holds damaged settings and progress
        return move_new(trashed, folder("levels"), trashed.stem, LEVEL_SUFFIX, built_in_names())
