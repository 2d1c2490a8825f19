"""Finds and opens levels: built-in ones, the user's own, and any file."""

import difflib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from charset_normalizer import from_bytes

from agents.errors import InputError
from game.files.level_text import level_text, parse_level
from game.files.storage import blaming, folder, newest_first, read_bytes, write_bytes
from game.worlds.level import Level

LEVEL_SUFFIX = ".toml"
_LARGEST_FILE = 32 * 2**20


@dataclass(frozen=True)
class Opened:
    level: Level
    name: str
    path: Path | None = None  # the level file to save back to; None if built in or imported
    notes: tuple[str, ...] = ()  # which format was read, and what was assumed

    @property
    def title(self) -> str:
        return self.level.title or self.name


@cache
def built_in_names() -> tuple[str, ...]:
    """In the order of a first course."""
    return tuple(files("assets").joinpath("levels", "order.txt").read_text("utf-8").split())


@cache
def built_in(name: str) -> Opened:
    return Opened(
        parse_level(files("assets").joinpath("levels", name + LEVEL_SUFFIX).read_text("utf-8")), name
    )


def own_paths() -> list[Path]:
    return newest_first(folder("levels"), LEVEL_SUFFIX)


def open_level(name: str, map_format: str | None = None) -> Opened:
    """A built-in name, a file's path, or the name of one of the user's own levels, in that order."""
    if name in built_in_names():
        return built_in(name)
    own = {path.stem: path for path in own_paths()}
    with blaming(name):
        if Path(name).exists() and not (name in own and Path(name).is_dir()):
            return open_file(Path(name), map_format)
    if name in own:
        return open_file(own[name], map_format)
    close = difflib.get_close_matches(name, [*built_in_names(), *own], n=1)
    hint = f"did you mean {close[0]}?" if close else "`qarcade levels` lists the levels"
    raise InputError(f"{name}: there is no such level or file; {hint}")


def open_file(path: Path, map_format: str | None = None) -> Opened:
    with blaming(path):
        text = from_bytes(read_bytes(path, _LARGEST_FILE)).best()
        if text is None:
            raise InputError("is not a text file")
        return Opened(parse_level(str(text)), path.stem, path)


def save_level(path: Path, level: Level) -> None:
    write_bytes(path, level_text(level).encode())
