"""Levels to and from TOML."""

import re
import tomllib
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
import tomli_w

from agents.support.errors import InputError
from game.worlds.catalogue import data_of, level_from
from game.worlds.finite.maze.level import MAX_SIDE, MapError
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import check_count
from game.worlds.level import Level

_SECTIONS = ("cells", "agent", "view", "puzzle", "answer")
_LONGEST_TEXT = 3 * MAX_SIDE**2
_SLOW_TO_PARSE = 100_000  # characters
_MAP_START = re.compile(r"""^[ \t]*["']?map["']?[ \t]*=[ \t]*(?:"{3}|'{3}|["'])\s*""", re.MULTILINE)
IS_TABLE = re.compile(r"""^[ \t]*+world[ \t]*+=[ \t]*+["']mdp["']""", re.MULTILINE)
_ROWS_START = re.compile(r"^[ \t]*+transitions[ \t]*+=[ \t]*+\[", re.MULTILINE)
_ROWS_END = re.compile(r"\]\s*+,?\s*+\]")
_ROW_NUMBER = re.compile(r"transition ([\d,]+):")
_COMMENT_LINE = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_TOKEN = re.compile(r"""["](?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#.*|\[""")
_MAIL_WIDTH = 70  # mail wraps at 72 or more, and a reply adds "> "
_PIECE = re.compile(r".{1,56}(?: |\Z)|.{56}")
_TOML_PLACE = re.compile(r"(.*) \(at (?:(line \d+, column \d+)|end of document)\)", re.DOTALL)


def parse_level(text: str) -> Level:
    if len(text) > _LONGEST_TEXT and not IS_TABLE.search(text):
        raise InputError(f"is too long for a level; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    try:
        data = _loaded(text)
    except (ValueError, RecursionError) as error:
        found = _TOML_PLACE.fullmatch(str(error))
        if not found:
            raise InputError(f"is not valid TOML: {error}") from None
        raise InputError(f"{found[2] or _place(text, len(text))}: is not valid TOML: {found[1]}") from None
    try:
        return level_from(data)
    except MapError as error:
        raise InputError(_located(error, text, data["map"])) from None
    except InputError as error:
        raise InputError(_row_located(str(error), text)) from None


def _loaded(text: str) -> dict[str, Any]:
    """Rows of transitions are mostly JSON too, whose reader is a hundred times quicker."""
    if len(text) > _SLOW_TO_PARSE and (start := _ROWS_START.search(text)):
        check_count(text.count("],", start.end()))
        if end := _ROWS_END.search(text, start.end()):
            with suppress(msgspec.DecodeError, RecursionError):
                rows = msgspec.json.decode(f"[{_COMMENT_LINE.sub('', text[start.end() : end.start()])}]]")
                blanks = "\n" * text.count("\n", start.end(), end.end())
                rest = tomllib.loads(f"{text[: start.end()]}{blanks}]{text[end.end() :]}")
                if rest.get("transitions") == []:  # or they were an example in the lesson
                    return rest | {"transitions": rows}
    return tomllib.loads(text)


def _row_located(message: str, text: str) -> str:
    """With the line of the transition that it is about."""
    if (row := _ROW_NUMBER.match(message)) and (start := _ROWS_START.search(text)):
        openings = (token for token in _TOKEN.finditer(text, start.end()) if token[0] == "[")
        if found := next(islice(openings, int(row[1].replace(",", "")) - 1, None), None):
            return f"line {text.count(chr(10), 0, found.start()) + 1:,}, {message}"
    return message


def level_text(level: Level, narrow: bool = False) -> str:
    """Laid out as a person would write it, or else in lines so `narrow` that mail leaves them whole."""
    entry = _narrow_entry if narrow else _entry
    data = data_of(level) | (level.written() if isinstance(level, TableLevel) else {})
    text = "".join(entry(key, value) for key, value in data.items() if key not in _SECTIONS)
    for section in _SECTIONS:
        if section in data:
            text += f"\n[{section}]\n" + "".join(entry(*pair) for pair in data[section].items())
    return text


def _entry(key: str, value: Any) -> str:
    # A block of text cannot keep a carriage return.
    if isinstance(value, str) and "\r" not in value:
        return tomli_w.dumps({key: value}, multiline_strings=True)
    if key == "transitions" and isinstance(value, list):
        # As JSON, which is far quicker to write, and is TOML but for one character.
        rows = "".join(f"  {_json_line(row)},\n" for row in value).replace("\x7f", "\\u007f")
        return f"{key} = [\n  # state, action, next state, probability, reward\n{rows}]\n"
    if key == "transitions":
        names = [f"{key}.{_pair(name, each)}\n" for name, each in value.items() if not isinstance(each, str)]
        columns = [f"{key}.{name} = '{each}'\n" for name, each in value.items() if isinstance(each, str)]
        return "".join(names + columns)
    return f"{_pair(key, value)}\n"


def _json_line(row: list[object]) -> str:
    return msgspec.json.format(msgspec.json.encode(row), indent=0).decode()


def _narrow_entry(key: str, value: Any) -> str:
    text = _entry(key, value)
    if max(map(len, text.split("\n"))) <= _MAIL_WIDTH:
        return text
    return _dotted(_key(key), value)


def _dotted(path: str, value: Any) -> str:
    """An inline table must stay on one line, so each of its keys gets its own."""
    if isinstance(value, dict) and value:
        return "".join(_dotted(f"{path}.{_key(key)}", each) for key, each in value.items())
    return f"{path} = {_folded(value, _MAIL_WIDTH - len(path) - 3)}\n"


def _folded(value: Any, room: int) -> str:
    if len(text := _inline(value)) <= room:
        return text
    if isinstance(value, str):
        lines = ("\\\n".join(map(_escaped, _PIECE.findall(line))) for line in value.split("\n"))
        return '"""\n' + "\n".join(lines) + '"""'
    if isinstance(value, list | tuple):
        return "[\n" + "".join(f"  {_folded(each, _MAIL_WIDTH - 3)},\n" for each in value) + "]"
    return text


def _escaped(piece: str) -> str:
    """TOML drops the blanks that follow a line's closing backslash."""
    text = _inline(piece)[1:-1].replace("\t", "\\t")
    return "\\u0020" + text[1:] if text.startswith(" ") else text


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _pair(key: str, value: Any) -> str:
    return f"{_key(key)} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(*pair) for pair in value.items()) + " }" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")


def _located(error: MapError, text: str, drawn: str) -> str:
    """The message with the place in the file, which is that of the map if escapes have shifted the row."""
    start = _MAP_START.search(text)
    if not start:
        return str(error)
    offset = start.end()
    lines = text[offset:].split("\n", error.row + 1)
    row = drawn.strip().splitlines()[error.row].strip()
    if error.row < len(lines) and lines[error.row].lstrip().startswith(row):
        offset += (
            sum(len(line) + 1 for line in lines[: error.row]) + lines[error.row].index(row) + error.column
        )
    return f"{_place(text, offset)}: {error}"


def _place(text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"
