"""Where users' files live, and how they are read and written without loss."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar

import platformdirs

from agents.support.errors import InputError

T = TypeVar("T")
Folder = Literal["levels", "agents", "demos", "slides", "exports", "settings", "recovery", "trash", "logs"]
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # device names on Windows
_SCRATCH = ".qarcade-writing-"
_SHARING_VIOLATION = 32  # Windows' error number
_READER_SECONDS = 1.5  # how long a change waits for a file that is in use
_ABANDONED = 3600.0  # seconds without a change, after which a scratch folder's writer must have been killed
_LONGEST_MESSAGE = 2000  # characters; one that offers a whole legend stays under it
TRASH_BUDGET = 10**9  # bytes


def folder(kind: Folder) -> Path:
    """One of the user's folders. It may not exist until something is written there."""
    home = os.environ.get("QARCADE_HOME") or platformdirs.user_data_dir("qarcade", appauthor=False)
    return _real(Path(home).expanduser().absolute()) / kind


@cache
def _real(home: Path) -> Path:
    """Made first, because only then does the Microsoft Store's Python tell where it really put it."""
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
    return Path(os.path.realpath(home))


def file_stem(title: str) -> str:
    """A typed name as one safe part of a path, on every system."""
    stem = "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or "untitled"
    return f"{stem}-1" if _RESERVED.fullmatch(stem) else stem


def readable(name: str) -> str:
    """A file's name can hold bytes that are not text, which no file or figure could then take."""
    return name.encode(errors="replace").decode()


def as_text(text: str) -> str:
    """For a CSV file: a spreadsheet would run a user's words as a formula, if they began like one."""
    return readable(text if text[:1].isalnum() else f"'{text}")


def _names(parent: Path, title: str, suffix: str) -> Iterator[Path]:
    stem = file_stem(title)
    return (parent / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))


def claim_path(parent: Path, title: str, suffix: str, taken: Container[str] = ()) -> Path:
    """A new, empty file. Creating it at once keeps a second copy of the game from choosing the same name."""
    with blaming(parent, "written"):
        parent.mkdir(parents=True, exist_ok=True)
        return next(p for p in _names(parent, title, suffix) if p.stem not in taken and _created(p))


def _created(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


@contextmanager
def blaming(source: object, doing: str = "read") -> Iterator[None]:
    """Turn failures inside into one message that names the file."""
    try:
        yield
    except InputError as error:
        cause = _abridged(str(error))
        raise InputError(cause if cause.startswith(f"{source}:") else f"{source}: {cause}") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be {doing}: {(error.strerror or str(error)).lower()}") from None


def _abridged(message: str) -> str:
    """It may quote a value from the file, of any length. The place comes first and the remedy last."""
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:300]}…{message[-200:]}"


def read_bytes(path: Path, limit: int) -> bytes:
    with blaming(path), path.open("rb") as file:
        # Windows takes memory for all that is asked for, so only a pipe, which has no size, gets the limit.
        most = -1 if path.is_file() else limit + 1
        data = b"" if (large := os.fstat(file.fileno()).st_size > limit) else file.read(most)
        if large or len(data) > limit:
            raise InputError(f"is larger than the limit of {limit // 2**20} MB")
        return data


def begins_with(path: Path, signature: bytes) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():  # peeking into a pipe would use up its first bytes
            with path.open("rb") as file:
                return file.read(len(signature)) == signature
    return False


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A temporary path that becomes `path` only if the block succeeds, so no half-written file is left."""
    with blaming(path, "written"):
        path = Path(os.path.realpath(path))
        _check_replaceable(path)
        with scratch_for(path) as temporary:
            yield temporary
            _sync(temporary)
            with suppress(OSError):  # there is no old file, or the disk knows no permissions
                shutil.copymode(path, temporary)
            when_free(lambda: temporary.replace(path))


def when_free(change: Callable[[], T]) -> T:
    """Windows will not replace, move or delete a file while a thread or a virus scanner is reading it."""
    deadline = time.monotonic() + _READER_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return change()
        time.sleep(0.02)
    return change()


def write_bytes(path: Path, data: bytes) -> None:
    with writing(path) as temporary:
        temporary.write_bytes(data)


def write_new(parent: Path, title: str, suffix: str, data: bytes, taken: Container[str] = ()) -> Path:
    """A whole file that replaces none. It is named last, so that a kill leaves no empty one in a list."""
    with blaming(parent, "written"), scratch_for(parent / "new") as temporary:
        temporary.write_bytes(data)
        _sync(temporary)
        return move_new(temporary, parent, title, suffix, taken)


def move_new(source: Path, parent: Path, title: str, suffix: str, taken: Container[str] = ()) -> Path:
    """It replaces no file. A link gives it its new name whole, where a claim would be empty for a moment."""
    linked = _linked(source, (path for path in _names(parent, title, suffix) if path.stem not in taken))
    target = linked or claim_path(parent, title, suffix, taken)
    try:
        if linked:
            when_free(source.unlink)
        elif source.stat().st_dev == target.stat().st_dev:
            when_free(lambda: source.replace(target))
        else:  # as from a level on a memory stick to the trash
            shutil.move(source, target)
    except OSError:
        when_free(target.unlink)
        raise
    return target


def _linked(source: Path, names: Iterator[Path]) -> Path | None:
    """None if the disk has no links, or the two are on different disks."""
    with suppress(OSError):
        for target in names:
            target.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.link(source, target)
                return target
    return None


@contextmanager
def scratch_for(path: Path) -> Iterator[Path]:
    """A temporary path beside it. What a kill leaves there, a later write to that folder clears.

    A folder of its own lets the file keep its name, and the permissions of any other new file.
    """
    for old in path.parent.glob(f"{_SCRATCH}*"):
        with suppress(OSError):
            if time.time() - max(part.stat().st_mtime for part in (old, *old.rglob("*"))) > _ABANDONED:
                shutil.rmtree(old)
    # Not with `tempfile`, which on Windows tries name after name in a folder that it may not write to.
    (scratch := path.parent / f"{_SCRATCH}{uuid.uuid4().hex[:8]}").mkdir(parents=True)
    try:
        yield scratch / path.name
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _check_replaceable(path: Path) -> None:
    """Renaming over a device, a pipe or a write-protected file would succeed, and destroy it."""
    if path.is_dir():
        raise InputError("is a folder")
    if path.exists() and not path.is_file():
        raise InputError("cannot be written: it is not an ordinary file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("cannot be written: it is read-only")


def check_writable(path: Path) -> None:
    """Fail before a long job, rather than after it."""
    with blaming(path, "written"):
        _check_replaceable(path)
        if not path.parent.is_dir():
            raise InputError(f"cannot be written: there is no folder {path.parent}")
        with scratch_for(path) as temporary:
            temporary.write_bytes(b"room")
        if _held_open(path):
            raise InputError("cannot be written: it is open in another program, such as Excel")


def _held_open(path: Path) -> bool:
    """Windows will not replace a file that is open, nor rename it. Elsewhere this does nothing."""
    try:
        path.rename(path)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def same_file(first: Path, second: Path) -> bool:
    """Whether they are one file, or would be once written. The first one's folder must be writable."""
    first, second = (Path(os.path.realpath(path)) for path in (first, second))
    if first.exists() or second.exists():
        return first.exists() and second.exists() and first.samefile(second)
    if not (first.parent.is_dir() and second.parent.is_dir() and first.parent.samefile(second.parent)):
        return False
    with scratch_for(first) as trial:  # only the disk knows whether it tells A from a
        trial.touch()
        return trial.with_name(second.name).exists()


def trash(path: Path) -> Path:
    """Delete recoverably. Returns where the file went."""
    with blaming(path, "moved"):
        return _within_budget(move_new(path, folder("trash"), path.stem, path.suffix))


def trash_copy(title: str, suffix: str, data: bytes) -> Path:
    """Of what is about to be replaced."""
    return _within_budget(write_new(folder("trash"), title, suffix, data))


def _within_budget(latest: Path) -> Path:
    """What was deleted longest ago goes first, but levels last, for they are made by hand.

    The latest does not count, so that one huge file does not push all the others out.
    """
    with suppress(OSError):  # another copy of the game may be doing the same
        os.utime(latest, ns=(time.time_ns(),) * 2)
        held = {path: path.lstat() for path in latest.parent.iterdir() if path != latest and path.is_file()}
        excess = sum(status.st_size for status in held.values()) - TRASH_BUDGET
        for path in sorted(held, key=lambda path: (path.suffix == ".toml", held[path].st_mtime_ns)):
            if excess > 0:
                path.unlink()
                excess -= held[path].st_size
    return latest


def newest_first(parent: Path, suffix: str) -> list[Path]:
    found = []
    for path in parent.glob(f"*{suffix}"):
        with suppress(OSError):  # another copy of the game may have just moved it
            found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]
