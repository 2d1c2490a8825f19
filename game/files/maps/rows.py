"""A map's text as rows of cells that remember their line, so that every message can point at the place."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from agents.errors import InputError
from game.worlds.maze.level import MAX_SIDE, check_size

_MOST_LINES = MAX_SIDE + 64  # room for a header or a title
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


def lines_of(text: str) -> list[Line]:
    """Without the blank lines around them. A line of tabs stays: it can be a row of empty cells."""
    if not text.strip():
        raise InputError("is empty")
    start = text.rfind("\n", 0, len(text) - len(text.lstrip(" \n"))) + 1
    body = text[start:].rstrip(" \n")
    if (count := body.count("\n") + 1) > _MOST_LINES:
        raise InputError(f"has {count:,} lines; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    lines = [Line(*pair) for pair in enumerate(body.split("\n"), text.count("\n", 0, start) + 1)]
    for number, line in lines:
        if len(line) > _LONGEST_LINE and "[" not in line:  # a Python list can hold all its rows on one line
            raise InputError(f"line {number} is too long; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    return lines


def without_blank_ends(lines: list[Line]) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def rectangular(rows: list[Row]) -> list[Row]:
    check_size(len(rows), max((len(row.cells) for row in rows), default=0))
    width = Counter(len(row.cells) for row in rows if row.cells).most_common(1)[0][0]
    for row in rows:
        if not row.cells:
            raise row.error(0, "there is a blank line inside the map")
        if len(row.cells) != width:
            model = next(other.line for other in rows if len(other.cells) == width)
            cause = f"this row has {len(row.cells)} cells, but the row on line {model} has {width}"
            raise row.error(min(len(row.cells), width), cause)
    return rows


def translated(rows: list[Row], symbol_of: Callable[[str], str]) -> list[str]:
    """Each row in our own symbols. `symbol_of` is asked once for each spelling, and may raise InputError."""
    known: dict[str, str] = {}
    for row in rows:
        for cell in dict.fromkeys(row.cells):
            if cell not in known:
                try:
                    known[cell] = symbol_of(cell)
                except InputError as error:
                    raise row.error(row.cells.index(cell), str(error)) from None
    return ["".join(map(known.__getitem__, row.cells)) for row in rows]


def unknown(cell: str, title: str, allowed: str) -> InputError:
    return InputError(f"{cell[:20]!r} has no meaning in {title}, which takes {allowed}")


def by_legend(rows: list[Row], legend: Mapping[str, str], title: str) -> list[str]:
    """Translate one character a cell, in either case."""
    either_case = {key.swapcase(): symbol for key, symbol in legend.items()} | dict(legend)

    def symbol_of(cell: str) -> str:
        if cell not in either_case:
            raise unknown(cell, title, " ".join(legend).replace("  ", " space"))
        return either_case[cell]

    return translated(rectangular(rows), symbol_of)


def character_rows(lines: list[Line], wall: str = "") -> list[Row]:
    """One character a cell. Only a closed border of `wall` tells a space from indentation."""
    rows = [
        Row(number, text.strip(), len(text) - len(text.lstrip()) + 1)
        for number, text in without_blank_ends(lines)
    ]
    if not wall or is_fenced(rectangular(rows), wall):
        return rows
    cause = f"a space is floor only inside a closed border of {wall}"
    for above, row in zip([rows[0], *rows], rows, strict=False):
        if " " in row.cells:
            raise row.error(row.cells.index(" "), cause)
        # Copying from indented code often leaves out the first line's indentation.
        if row.first_column != above.first_column and not (above is rows[0] and above.first_column == 1):
            raise error_at(row.line, 1, f"this row is indented differently from the one above; {cause}")
    return rows


def is_fenced(rows: list[Row], wall: str) -> bool:
    sides = {cell for row in rows for cell in (row.cells[0], row.cells[-1])}
    return {*rows[0].cells, *rows[-1].cells, *sides} == {wall}


def matches_in(lines: list[Line], pattern: re.Pattern[str]) -> list[Row]:
    """What the pattern's first group matches, wherever it stands, each as a row."""
    rows = []
    for number, text in lines:
        for match in pattern.finditer(text):
            rows.append(Row(number, match[1], match.start(1) + 1))
            if len(rows) > MAX_SIDE:
                raise rows[-1].error(0, f"there are too many rows; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    return rows
