"""Files that say something about their grid: MovingAI's maps, Berkeley's tests, a first line of sizes."""

import re
from itertools import takewhile
from typing import Any

from agents.support.errors import InputError
from agents.support.settings import LARGEST_REWARD
from game.files.maps.characters import stripped
from game.files.maps.grid import SymbolGrid, grid_of
from game.files.maps.rows import Line, error_at, lines_of, without_blank_ends
from game.files.maps.symbols import number_in
from game.worlds.finite.maze.level import check_size

MOVING_AI = re.compile(r"\s*+type[ \t]++\w++[ \t]*+\n\s*+(?:height|width)\b", re.IGNORECASE)
_SIZE_FIELD = re.compile(r"\s*+(?:type\s+\w+|(height|width)\s+([0-9]{1,9}))?\s*", re.IGNORECASE)
_SIZE_LINE = re.compile(r"\s*+([0-9]{1,4})[ \t,x×]++([0-9]{1,4})\s*+")
_NUMBERS = re.compile(r"\s*+(?:[0-9]{1,4}+(?:[\s,;x×]++|$)){1,6}+")
_NAMED_BLOCK = re.compile(r'''^[ \t]*+(?:grid|layout):[ \t]*+(""")?[ \t]*+$''', re.MULTILINE | re.IGNORECASE)
_ANY_BLOCK = re.compile(r'''^[ \t]*+[\w.]{1,40}+[ \t]*+=[ \t]*+r?("""|\'\'\')\\?''', re.MULTILINE)
_NEXT_FIELD = re.compile(r"^[ \t]*+\w++:|\Z", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*+(discount|noise|living_?reward):(.*)", re.MULTILINE | re.IGNORECASE)
_LONGEST_HEADER = 4000


def moving_ai(lines: list[Line]) -> SymbolGrid:
    size: dict[str, int] = {}
    end = 0
    while end < len(lines) - 1 and (field := _SIZE_FIELD.fullmatch(lines[end].text)):
        if field[1]:
            size[field[1].lower()] = int(field[2])
        end += 1
    if len(size) < 2 or lines[end].text.strip().lower() != "map":
        raise error_at(lines[end].number, 1, "the header must be the lines type, height N, width N and map")
    check_size(size["height"], size["width"])
    grid = grid_of(stripped(without_blank_ends(lines[end + 1 :])))
    if grid.codes.shape != (size["height"], size["width"]):
        cause = "the map is {}×{}, but its header says {height}×{width}".format(*grid.codes.shape, **size)
        raise error_at(lines[end].number + 1, 1, cause)
    return grid


def has_size_line(lines: list[Line]) -> bool:
    """Whether the first line is the number of rows and of columns, in either order."""
    if len(lines) < 3 or not (size := _SIZE_LINE.fullmatch(lines[0].text)):
        return False
    rows = without_blank_ends(lines[1:])
    if not rows or _SIZE_LINE.fullmatch(rows[0].text):
        return False
    widths = (len(rows[0].text.strip()), len(re.split(r"[,;\t]| +", rows[0].text.replace(", ", ",").strip())))
    return any(sorted(map(int, size.groups())) == sorted((len(rows), width)) for width in widths)


def refuse_number_lines(lines: list[Line]) -> None:
    """Short lines of numbers above even rows. Nothing says which is a size, a start or a goal."""
    lines = [line for line in lines if line.text.strip()]
    header = list(takewhile(lambda line: _shape(line) != _shape(lines[-1]), lines))
    rows = lines[len(header) :]
    if not header or len(rows) < 2 or not all(_NUMBERS.fullmatch(line.text) for line in header):
        return
    is_even = len(set(map(_shape, rows))) == 1 or len({len(row.text) for row in rows}) == 1
    # One line that does not give the number of rows is more likely a row that has lost a cell.
    if is_even and (len(header) > 1 or str(len(rows)) in re.findall(r"\d+", header[0].text)):
        cause = f"the numbers above line {rows[0].number} look like a header (a size, a start, a goal)"
        raise error_at(header[0].number, 1, f"{cause}; delete them, and write S and G in the grid")


def _shape(line: Line) -> tuple[int, int]:
    """How many words it has, and the length of a lone one."""
    words = re.split(r"[\s,;]+", line.text.strip(" \t,;"))
    return len(words), len(words[0]) if len(words) == 1 else 0


def block_opening(text: str) -> re.Match[str] | None:
    return _NAMED_BLOCK.search(text, 0, _LONGEST_HEADER) or _ANY_BLOCK.search(text, 0, _LONGEST_HEADER)


def block(text: str, opening: re.Match[str]) -> tuple[list[Line], str]:
    """The lines of a Berkeley test's grid or of a Python string, and the text around them."""
    line = text.count("\n", 0, opening.end()) + 1
    if opening[1]:
        end = text.find(opening[1], opening.end())
        if end < 0:
            raise error_at(line, 1, f"the {opening[1]} that opens the grid is never closed")
    else:
        end = next(_NEXT_FIELD.finditer(text, opening.end())).start()
    if opening.re is _ANY_BLOCK and _ANY_BLOCK.search(text, end + 3):
        raise InputError("holds more than one block of text; keep only the map's")
    return lines_of(text[opening.end() : end], line), f"{text[: opening.start()]}\n{text[end:]}"


def berkeley_rules(fields: str) -> dict[str, Any]:
    """As level keys."""
    rules: dict[str, Any] = {}
    for name, given in dict(_RULE.findall(fields)).items():
        given, kind = given.strip(" \t\"'"), name.lower()
        value = number_in(given)
        low, high = (0, 1) if kind in ("discount", "noise") else (-LARGEST_REWARD, LARGEST_REWARD)
        if value is None or not low <= value <= high:
            raise InputError(f"{name} must be a number from {low:,} to {high:,}, not {given[:20]!r}")
        if kind == "discount":
            rules["agent"] = {"gamma": value}
        elif kind == "noise":
            rules["slip"] = {"left": value / 2, "right": value / 2}
        else:
            rules["step_reward"] = value
    return rules
