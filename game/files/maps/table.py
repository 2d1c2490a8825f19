"""Cells split by commas, semicolons, tabs or spaces: what spreadsheets and grids of digits share."""

import csv
import re
from typing import NamedTuple

from agents.errors import InputError
from game.files.maps.rows import Line, Row, error_at, is_fenced, matches_in, rectangular
from game.worlds.maze.level import MAX_SIDE

SYMBOLS = {"": ".", "_": ".", ".": ".", "#": "#", "S": "S", "G": "G", "H": "H"}
NESTED_LIST = re.compile(r"\s*+(?:\w++\s*+=\s*+)?\[\s*+\[(?![A-Za-z])")
_NUMBER = re.compile(r"[-+−–]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(r"[^\W\d_]{3}")
_INNER_LIST = re.compile(r"\[([^\[\]]*)\]")
_MOST_CELLS = 2 * MAX_SIDE  # in a line, before empty margins are taken off


class Table(NamedTuple):
    rows: list[Row]
    delimiter: str
    notes: tuple[str, ...]

    @property
    def spellings(self) -> set[str]:
        return set().union(*(row.cells for row in self.rows))


def number_in(cell: str) -> float | None:
    if len(cell) > 40 or not _NUMBER.fullmatch(cell):
        return None
    return float(re.sub("[−–]", "-", cell).replace(",", "."))


def is_cell(cell: str) -> bool:
    return cell.upper() in SYMBOLS or number_in(cell) is not None


def delimiter_of(lines: list[Line]) -> str | None:
    """What most lines are split by, or None if each character is a cell."""
    if _is_nested(lines):
        return ","
    texts = [line.text for line in lines if line.text.strip()]
    # Tabs that only indent every line alike, or trail, split nothing.
    indents = {len(text) - len(text.lstrip("\t")) for text in texts}
    tabbed = len(indents) > 1 or any("\t" in text.strip() for text in texts)
    texts = [text for text in texts if not _WORD.search(text)] or texts
    for delimiter in ";\t," if tabbed else ";,":
        if 2 * sum(delimiter in text for text in texts) > len(texts):
            return delimiter
    words = [text.split(maxsplit=8)[:8] for text in texts]
    spaced = sum(len(row) > 1 and all(len(word) == 1 or is_cell(word) for word in row) for row in words)
    # The solid top line of a maze with spaces for floor is not a row of cells.
    return " " if 2 * spaced > len(texts) and len(words[0]) > 1 else None


def table_of(lines: list[Line]) -> Table:
    delimiter = delimiter_of(lines) or " "
    if _is_nested(lines):
        return Table(rectangular(_nested_rows(lines)), delimiter, ())
    rows = [Row(line.number, _split(line, delimiter)) for line in lines]
    rows, notes = _below_title(rows, delimiter)
    while rows and not rows[-1].cells:
        rows.pop()
    # Where floor is an empty cell, a blank line could be a row of it.
    if not all(row.cells for row in rows) and all(all(row.cells) for row in rows):
        rows = _filled(rows)
        notes.append("blank lines are skipped")
    if inner := _inside_margins(rectangular(rows)):
        rows = inner
    elif not all(map(any, (rows[0].cells, rows[-1].cells, *_sides(rows)))):
        notes.append("empty rows and columns at the edge are floor")
    return Table(rows, delimiter, tuple(notes))


def _below_title(rows: list[Row], delimiter: str) -> tuple[list[Row], list[str]]:
    first, notes = 0, []
    for row in rows[:-1]:
        if _is_title(row, delimiter):
            # Off to the right of a grid with empty floor, a word is more likely a mistake in the first row.
            if not row.cells[0] and not _inside_margins(rectangular(_filled(rows[first + 1 :]))):
                break
            notes.append(f"line {row.line} ({' '.join(row.cells).strip()[:40]!r}) is taken for a title")
        elif any(row.cells) or (row.cells and not notes):
            break
        elif row.cells:
            notes.append(f"line {row.line} is taken for a gap under the title; type _ in it if it is floor")
        first += 1
    return rows[first:], notes


def _filled(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.cells]


def _is_nested(lines: list[Line]) -> bool:
    return NESTED_LIST.match("".join(line.text[:200] for line in lines[:3])) is not None


def _nested_rows(lines: list[Line]) -> list[Row]:
    """A Python list of lists, with each inner list on one line."""
    found = matches_in(lines, _INNER_LIST)
    if sum(line.text.count("[") for line in lines) != len(found) + 1:
        raise error_at(lines[0].number, 1, "each row of a list must open and close on one line")
    rows = []
    for line, text, _ in found:
        inner = str(text).strip().removesuffix(",").replace("'", '"')
        rows.append(Row(line, _split(Line(line, inner), "," if "," in inner or '"' in inner else " ")))
    return rows


def _split(line: Line, delimiter: str) -> list[str]:
    if delimiter == " ":
        cells = line.text.split(maxsplit=_MOST_CELLS)
    elif delimiter not in line.text and not line.text.strip():
        return []
    elif '"' in line.text and line.text.count(delimiter) <= _MOST_CELLS:
        try:
            text = line.text if delimiter == "\t" else line.text.strip()
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise error_at(line.number, 1, str(error)) from None
    else:
        cells = line.text.split(delimiter, _MOST_CELLS)
    if len(cells) > _MOST_CELLS:
        raise InputError(f"line {line.number} has too many cells; the limit is {MAX_SIDE}×{MAX_SIDE}")
    return list(map(str.strip, cells))


def _is_title(row: Row, delimiter: str) -> bool:
    """Words. Beside real cells, a word is more likely a mistake in the first row."""
    filled = [cell for cell in row.cells if cell]
    if delimiter == " ":
        return any(map(_WORD.search, filled)) and not all(map(is_cell, filled[:2]))
    if filled[:1] == ["sep="]:
        return True
    return any(map(_WORD.search, filled)) and not any(map(is_cell, filled))


def _sides(rows: list[Row]) -> list[list[str]]:
    return [[row.cells[side] for row in rows] for side in (0, -1)]


def _inside_margins(rows: list[Row]) -> list[Row] | None:
    """The grid without empty rows and columns around it, if it shows that those cannot be floor."""
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return None
    rows = rows[filled[0] : filled[-1] + 1]
    used = [index for index in range(len(rows[0].cells)) if any(row.cells[index] for row in rows)]
    inner = [Row(row.line, row.cells[used[0] : used[-1] + 1], used[0] + 1) for row in rows]
    spellings = set().union(*(row.cells for row in inner))
    floor_is_typed = "" not in spellings and any(cell in "_." or number_in(cell) == 0 for cell in spellings)
    walled_in = min(len(inner), len(used)) > 2 and is_fenced(inner, "#")
    return inner if floor_is_typed or walled_in else None
