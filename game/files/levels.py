"""Finds and opens levels: built-in ones, the user's own, and any file."""

import difflib
import re
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from charset_normalizer import from_bytes

from agents.errors import InputError
from game.files.level_text import level_text, parse_level
from game.files.maps import picture
from game.files.maps.detection import READERS, is_python_list, read_map
from game.files.maps.drawing import Drawing, finished
from game.files.storage import blaming, folder, newest_first, read_bytes, readable, write_bytes
from game.worlds.level import Level

LEVEL_SUFFIX = ".toml"
MAP_FORMATS = ("level", *READERS, "png")
_LARGEST_FILE = 32 * 2**20
_CODE_FENCE = re.compile(r"(\s*+)```\w*")
_TOML_LINE = re.compile(
    r"""^[ \t]*+(?:(?!sep=)["'\w.-]{1,40}[ \t]*=|\[(?:cells|agent|view)\b)""", re.MULTILINE
)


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


def own_name(path: Path) -> str:
    """The name that `open_level` finds an own level by. It keeps its suffix if a built-in has the name."""
    return readable(path.name if path.stem in built_in_names() else path.stem)


def open_level(name: str, map_format: str | None = None, legend: str | None = None) -> Opened:
    """A built-in name, a file's path, or the name of one of the user's own levels, in that order."""
    _check_format(map_format)
    if name in built_in_names():
        return built_in(name)
    own = {own_name(path): path for path in own_paths()}
    with blaming(name):
        if Path(name).exists() and not (name in own and Path(name).is_dir()):
            return open_file(Path(name), map_format, legend)
    if name in own:
        return replace(open_file(own[name], map_format, legend), name=name)
    close = difflib.get_close_matches(name, [*built_in_names(), *own], n=1)
    hint = f"did you mean {close[0]}?" if close else "`qarcade levels` lists the levels"
    raise InputError(f"{name}: there is no such level or file; {hint}")


def open_file(path: Path, map_format: str | None = None, legend: str | None = None) -> Opened:
    """A level file, or a map in any of the `MAP_FORMATS`."""
    _check_format(map_format)
    with blaming(path):
        data = read_bytes(path, _LARGEST_FILE)
        if map_format == "png" or (map_format is None and data.startswith(picture.SIGNATURE)):
            return _imported(picture.read(data), readable(path.stem))
        if map_format is None and path.suffix.lower() == LEVEL_SUFFIX:
            map_format = "level"
        opened = _from_text(decoded(data), readable(path.stem), map_format)
        is_built_in = path.resolve().is_relative_to(Path(str(files("assets"))).resolve())
        return opened if opened.notes or is_built_in else replace(opened, path=path)


def open_text(text: str, name: str, map_format: str | None = None, legend: str | None = None) -> Opened:
    """A pasted level or map."""
    _check_format(map_format)
    with blaming(name):
        if len(text) > _LARGEST_FILE:
            raise InputError(f"is larger than the limit of {_LARGEST_FILE // 2**20} MB")
        if map_format == "png":
            raise InputError("is text, not a PNG picture")
        return _from_text(text, name, map_format)


def _check_format(map_format: str | None) -> None:
    if map_format is not None and map_format not in MAP_FORMATS:
        raise InputError(f"there is no format called {map_format}; choose from {', '.join(MAP_FORMATS)}")


def decoded(data: bytes) -> str:
    # A map looks like noise to the statistics, so they get one character to judge and no power to refuse.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    text = from_bytes(data, 1, 1, 99.0, encodings, preemptive_behaviour=False, language_threshold=2.0).best()
    if text is None or "\0" in str(text):
        raise InputError("is neither a PNG picture nor text in UTF-8, UTF-16 or Windows-1252")
    return str(text)


def _from_text(text: str, name: str, map_format: str | None) -> Opened:
    text = text.removeprefix("\ufeff")
    for ending in ("\r\r\n", "\r\n", "\r"):  # Python's csv module can write the first on Windows
        text = text.replace(ending, "\n")
    if fence := _CODE_FENCE.match(text):  # as pasted from a forum or a chat
        text = fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    looks_like_toml = "=" in text and _TOML_LINE.search(text) and not is_python_list(text)
    if map_format == "level" or (map_format is None and looks_like_toml):
        return Opened(parse_level(text), name)
    # Web pages turn spaces into no-break spaces.
    return _imported(read_map(text.replace("\xa0", " "), map_format), name)


def _imported(drawing: Drawing, name: str) -> Opened:
    level, notes = finished(drawing)
    return Opened(level, name, notes=notes)


def save_level(path: Path, level: Level) -> None:
    write_bytes(path, level_text(level).encode())
