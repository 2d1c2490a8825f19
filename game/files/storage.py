"""Where users' files live, and how they are read and written without loss."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import platformdirs

from agents.errors import InputError

Folder = Literal["levels", "agents", "demos", "exports", "settings", "recovery", "trash", "logs"]
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # device names on Windows


def folder(kind: Folder) -> Path:
    """One of the user's folders. It may not exist until something is written there."""
    home = os.environ.get("QARCADE_HOME") or platformdirs.user_data_dir("qarcade", appauthor=False)
    return Path(home).expanduser() / kind


def file_stem(title: str) -> str:
    """A typed name as one safe part of a path, on every system."""
    stem = "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or "untitled"
    return f"{stem}-1" if _RESERVED.fullmatch(stem) else stem


def as_text(text: str) -> str:
    """For a CSV file: a spreadsheet would run a user's words as a formula, if they began like one."""
    return text if text[:1].isalnum() else f"'{text}"


def unused_path(parent: Path, title: str, suffix: str) -> Path:
    stem, number = file_stem(title), 1
    path = parent / f"{stem}{suffix}"
    while os.path.lexists(path):
        number += 1
        path = parent / f"{stem}-{number}{suffix}"
    return path


@contextmanager
def blaming(source: object, doing: str = "read") -> Iterator[None]:
    """Turn failures inside into one message that names the file."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith(f"{source}:")
        raise InputError(str(error) if named else f"{source}: {error}") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be {doing}: {(error.strerror or str(error)).lower()}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with blaming(path), path.open("rb") as file:
        data = b"" if (large := os.fstat(file.fileno()).st_size > limit) else file.read(limit + 1)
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
        path.parent.mkdir(parents=True, exist_ok=True)
        # A folder of its own lets the file keep its name, and the permissions of any other new file.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
            temporary = Path(scratch) / path.name
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            temporary.replace(path)


def write_bytes(path: Path, data: bytes) -> None:
    with writing(path) as temporary:
        temporary.write_bytes(data)


def check_writable(path: Path) -> None:
    """Fail before a long job, rather than after it."""
    with blaming(path, "written"):
        if path.is_dir():
            raise InputError("is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot be written: there is no folder {path.parent}")
        tempfile.TemporaryFile(dir=path.parent).close()


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists; choose another name, or add --force to replace it")


def move(source: Path, target: Path) -> Path:
    with blaming(source, "moved"):
        target.parent.mkdir(parents=True, exist_ok=True)
        return source.rename(target)


def trash(path: Path) -> Path:
    """Delete recoverably. Returns where the file went."""
    return move(path, unused_path(folder("trash"), path.stem, path.suffix))


def newest_first(parent: Path, suffix: str) -> list[Path]:
    found = []
    for path in parent.glob(f"*{suffix}"):
        with suppress(OSError):  # another copy of the game may have just moved it
            found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]
