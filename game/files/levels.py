"""Finds and opens levels: built-in ones, the user's own, and any file.

The readers of other tools' files are imported on use, since most starts need none.
"""

import difflib
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from assets import ASSETS
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.decoding import decoded, with_plain_newlines
from game.files.level_text import IS_TABLE, level_text, parse_level
from game.files.maps.symbols import FORMATS
from game.files.mdps import environment
from game.files.mdps.imported import Imported, likely_typos
from game.files.pasted import sent_level
from game.files.storage import blaming, folder, newest_first, read_bytes, readable, write_bytes
from game.worlds.level import Level

if TYPE_CHECKING:
    from game.files.maps.drawing import Drawing

LEVEL_SUFFIX = ".toml"
MAP_FORMATS = ("level", *FORMATS)
_LARGEST_FILE, _LARGEST_TABLE = 32 * 2**20, 1024 * 2**20
_CODE_FENCE = re.compile(r"(\s*+)```\w*")
_ASSIGNMENT = re.compile(r"""(?:\s++|#[^\n]*+\n)*+(?!sep=)["'\w.-]{2,40}+[ \t]*+=""")
_LEVEL_LINE = re.compile(
    r"""^[ \t]*+(?:["']?(?:map|world|title|lesson)["']?[ \t]*+=[ \t]*+["']|\[(?:cells|agent|view)[\].])""",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Opened:
    level: Level
    name: str
    path: Path | None = None  # the level file to save back to; None if built in or imported
    notes: tuple[str, ...] = ()  # which format was read, and what was assumed
    imported: bool = False  # from another tool's MDP, which a level must never be saved over

    @property
    def title(self) -> str:
        return self.level.title or self.name


@cache
def course_chapters() -> dict[str, tuple[str, ...]]:
    """Each chapter's title and lessons. In the file, a title is a line that begins with #."""
    parts = ASSETS.joinpath("levels", "order.txt").read_text("utf-8").split("#")[1:]
    chapters = (part.partition("\n") for part in parts)
    return {title.strip(): tuple(names.split()) for title, _, names in chapters}


@cache
def built_in_names() -> tuple[str, ...]:
    """In the order of a first course."""
    return tuple(name for names in course_chapters().values() for name in names)


@cache
def built_in(name: str) -> Opened:
    return Opened(parse_level(ASSETS.joinpath("levels", name + LEVEL_SUFFIX).read_text("utf-8")), name)


def own_paths() -> list[Path]:
    return newest_first(folder("levels"), LEVEL_SUFFIX)


def own_name(path: Path) -> str:
    """The name that `open_level` finds an own level by. It keeps its suffix if a built-in has the name."""
    return readable(path.name if path.stem in built_in_names() else path.stem)


def open_level(name: str, map_format: str | None = None, legend: str | None = None) -> Opened:
    """A built-in name, a file's path, or the name of an own level or of a puzzle, in that order."""
    return settled(read_level(name, map_format, legend), name)


def open_file(path: Path, map_format: str | None = None, legend: str | None = None) -> Opened:
    """A level file, or a map. `legend` says what a map's symbols mean, as `--legend` does."""
    return settled(read_file(path, map_format, legend), path)


def settled(found: "Opened | Drawing", source: object) -> Opened:
    """Refuses a map whose key is in doubt, with a legend to correct."""
    if isinstance(found, Opened):
        return found
    from game.files.maps.drawing import check_settled, finished

    with blaming(source):
        check_settled(found)
        level, notes = finished(found)
    return Opened(level, found.name, notes=notes)


def read_level(name: str, map_format: str | None = None, legend: str | None = None) -> "Opened | Drawing":
    """Like `open_level`, but a map is left as it was read, for its key to be shown and corrected."""
    _check_format(map_format)
    own = {} if name in built_in_names() else {own_name(path): path for path in own_paths()}
    with blaming(name):
        if name in built_in_names():
            _refuse_legend(legend)
            return built_in(name)
        if name.startswith(environment.PREFIX):
            wanted = name.removeprefix(environment.PREFIX)
            return _imported(environment.read(wanted), wanted, legend)
        if Path(name).exists() and not (name in own and Path(name).is_dir()):
            return read_file(Path(name), map_format, legend)
    if name in own:
        return replace(read_file(own[name], map_format, legend), name=name)
    if name in puzzle_names():
        with blaming(name):
            _refuse_legend(legend)
        return Opened(built_in_puzzle(name), name)
    close = difflib.get_close_matches(name, [*built_in_names(), *own, *puzzle_names()], n=1)
    hint = f"did you mean {close[0]}?" if close else "`qarcade levels` lists the levels"
    raise InputError(f"{name}: there is no such level or file; {hint}")


def read_file(path: Path, map_format: str | None = None, legend: str | None = None) -> "Opened | Drawing":
    from game.files.maps.detection import grid_in_bytes
    from game.files.maps.drawing import drawing_of
    from game.files.mdps.detection import mdp_in_bytes, mdp_in_large_file

    _check_format(map_format)
    with blaming(path):
        name, limit = readable(path.stem), _LARGEST_FILE
        if path.is_file() and path.stat().st_size > limit:
            if _is_table_level(path):
                limit, map_format = _LARGEST_TABLE, "level"
            elif map_format is None and (mdp := mdp_in_large_file(path)):
                return _imported(mdp, name, legend)
        data = read_bytes(path, limit)
        if map_format is None and (mdp := mdp_in_bytes(data)):
            return _imported(mdp, name, legend)
        if map_format != "level" and (grid := grid_in_bytes(data, map_format)):
            return drawing_of(name, grid, map_format, legend)
        if map_format is None and path.suffix.lower() == LEVEL_SUFFIX:
            map_format = "level"
        found = _from_text(decoded(data), name, map_format, legend)
        is_built_in = path.resolve().is_relative_to(ASSETS.resolve())
        if not isinstance(found, Opened) or is_built_in or found.imported:
            return found
        return replace(found, path=path)


def _is_table_level(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(IS_TABLE.search(file.read(2**16).decode("utf-8-sig", "replace")))


def read_text(
    text: str, name: str, map_format: str | None = None, legend: str | None = None
) -> "Opened | Drawing":
    _check_format(map_format)
    with blaming(name):
        if len(text) > _LARGEST_FILE:
            raise InputError(f"is larger than the limit of {_LARGEST_FILE // 2**20} MB")
        if map_format == "png":
            raise InputError("is text, not a PNG picture")
        return _from_text(text, name, map_format, legend)


def _refuse_legend(legend: str | None) -> None:
    if legend:
        raise InputError("is a level, which says what its own symbols mean; --legend is for maps")


def _check_format(map_format: str | None) -> None:
    if map_format is not None and map_format not in MAP_FORMATS:
        raise InputError(f"there is no format called {map_format}; choose from {', '.join(MAP_FORMATS)}")


def _from_text(text: str, name: str, map_format: str | None, legend: str | None) -> "Opened | Drawing":
    from game.files.maps.detection import grid_in_text
    from game.files.maps.drawing import drawing_of
    from game.files.mdps.detection import mdp_in_text

    text = with_plain_newlines(text)
    if map_format in (None, "level") and (sent := sent_level(text)):
        text = sent
    if fence := _CODE_FENCE.match(text):  # as pasted from a forum or a chat
        text = fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    if map_format == "level" or (map_format is None and _is_level(text)):
        _refuse_legend(legend)
        level = parse_level(text)
        return Opened(level, name, notes=likely_typos(level))
    if map_format is None and (mdp := mdp_in_text(text)):
        return _imported(mdp, name, legend)
    return drawing_of(name, grid_in_text(text, map_format), map_format, legend)


def _imported(mdp: Imported, name: str, legend: str | None) -> Opened:
    if legend:
        raise InputError("is an MDP, which has no symbols; --legend is for maps")
    return Opened(mdp.level, name, notes=(*mdp.notes, *likely_typos(mdp.level)), imported=True)


def _is_level(text: str) -> bool:
    """Python that holds a map has assignments too."""
    from game.files.maps.detection import is_code

    return "=" in text and bool(_LEVEL_LINE.search(text) or (_ASSIGNMENT.match(text) and not is_code(text)))


def save_level(path: Path, level: Level) -> None:
    write_bytes(path, level_text(level).encode())
