"""A map's text as rows of cells that remember their line, so that every message can point at the place."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from agents.support.errors import InputError
from game.worlds.finite.maze.level import MAX_SIDE, check_size

MOST_CELLS = 2 * MAX_SIDE  # a side, before titles, labels and margins are taken off
_LONGEST_LINE = 26 * MAX_SIDE  # numpy writes a number in 25 characters


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    first_column: int = 1  # a column is a character, or in a table a cell

    def error(self, index: int, cause: str) -> InputError:
        return error_at(self.line, self.first_column + index, cause)


def error_at(line: int, column: int, cause: str) -> InputError:
    return InputError(f"line {line}, column {column}: {cause}")


def lines_of(text: str, first: int = 1) -> list[Line]:
    """Without the blank lines around them. A line of tabs stays: it can be a row of empty cells."""
    if not text.strip():
        raise InputError("is empty")
    start = text.rfind("\n", 0, len(text) - len(text.lstrip(" \n"))) + 1
    end = text.find("\n", len(text.rstrip(" \n")))
    body = text[start : end if end >= 0 else None]
    if (count := body.count("\n") + 1) > MOST_CELLS:
        raise InputError(f"has {count:,} lines; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    lines = [Line(*pair) for pair in enumerate(body.split("\n"), text.count("\n", 0, start) + first)]
    for number, line in lines:
        if len(line) > _LONGEST_LINE:
            raise InputError(f"line {number} is too long; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    return lines


def without_blank_ends(lines: list[Line]) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def rectangular(rows: list[Row]) -> list[Row]:
    widest = max((len(row.cells) for row in rows), default=0)
    if not widest or max(len(rows), widest) > MOST_CELLS:
        check_size(len(rows), widest)
    width = Counter(len(row.cells) for row in rows if row.cells).most_common(1)[0][0]
    for row in rows:
        if not row.cells:
            raise row.error(0, "there is a blank line inside the map")
        if len(row.cells) != width:
            model = next(other.line for other in rows if len(other.cells) == width)
            cause = f"this row has {len(row.cells)} cells, but the row on line {model} has {width}"
            raise row.error(min(len(row.cells), width), cause)
    return rows
