"""Cells split by commas, semicolons, tabs, bars or spaces, with any title, margins and labels around them."""

import csv
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid, border_of, grid_of
from game.files.maps.labels import are_labels, without_labels
from game.files.maps.rows import MOST_CELLS, Line, Row, error_at
from game.files.maps.symbols import folded, has_words, is_cell, is_digit, number_in, symbol_in
from game.worlds.finite.maze.level import MAX_SIDE

_THOUSANDS = re.compile(r"\D?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_RULE = re.compile(r"\s*+(?:\|(?: ?:?-{2,}+:? ?\|)++|[-+=]{3,}+)\s*+")
_SOLID = re.compile(r"([^\s\d])\1\1")


def delimiter_of(lines: list[Line]) -> str | None:
    """What most lines are split by, or None if each character is a cell."""
    texts = [line.text for line in lines if line.text.strip()]
    # Tabs that only indent every line alike, or trail, split nothing.
    indents = {len(text) - len(text.lstrip("\t")) for text in texts}
    tabbed = len(indents) > 1 or any("\t" in text.strip() for text in texts)
    texts = [text for text in texts if not has_words(text)] or texts
    for delimiter in ";\t," if tabbed else ";,":
        if 2 * sum(delimiter in text for text in texts) > len(texts):
            return delimiter
    words = [text.split(maxsplit=8)[:8] for text in texts]
    if all(len(row) == 1 and is_cell(row[0]) for row in words):
        is_one_column = {number_in(row[0]) is None for row in words} == {True, False}
        return " " if is_one_column else None
    spaced = sum(len(row) > 1 and all(len(word) == 1 or is_cell(word) for word in row[1:]) for row in words)
    # The solid wall along the top or bottom of a maze with spaces for floor is not a row of cells.
    is_walled = len(words[0]) == 1 or _SOLID.search(texts[0]) or _SOLID.search(texts[-1])
    return " " if 2 * spaced > len(texts) and not is_walled else None


def boxed_rows(lines: list[Line]) -> list[Row] | None:
    """A Markdown table, or one printed with a bar between all its cells."""
    kept = [Line(number, text.strip()) for number, text in lines if not _RULE.fullmatch(text)]
    bars = {text.count("|") if text[:1] == text[-1:] == "|" else 0 for _, text in kept}
    if len(bars) != 1 or bars.pop() < 3:
        return None
    rows = [Row(number, split(Line(number, text[1:-1]), "|")) for number, text in kept]
    has_heading = len(rows) > 1 and "|" in lines[1].text and rows[1].line != lines[1].number
    return rows[1:] if has_heading and not any(rows[0].cells) else rows


def split(line: Line, delimiter: str) -> list[str]:
    if delimiter == " ":
        cells = line.text.split(maxsplit=MOST_CELLS)
        if '"' in line.text:
            cells = [cell.strip('"') for cell in cells]
    elif delimiter not in line.text and not line.text.strip():
        return []
    elif '"' in line.text and line.text.count(delimiter) <= MOST_CELLS:
        try:
            text = line.text if delimiter == "\t" else line.text.strip()
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise error_at(line.number, 1, str(error)) from None
    else:
        cells = line.text.split(delimiter, MOST_CELLS)
    if len(cells) > MOST_CELLS:
        raise InputError(f"line {line.number} has too many cells; the limit is {MAX_SIDE}×{MAX_SIDE}")
    return list(map(str.strip, cells))


def read(rows: list[Row], delimiter: str | None, map_format: str | None) -> SymbolGrid:
    first, notes = _below_title(rows, delimiter)
    prose = "\n".join(" ".join(row.cells) for row in rows[:first])
    rows = rows[first:]
    while rows and not rows[-1].cells:
        rows.pop()
    is_numbered = are_labels([row.cells[0] for row in _filled(rows[1:])], downward=True)
    # Where floor is an empty cell, a blank line could be a row of it, unless the rows are numbered.
    if not all(row.cells for row in rows) and (is_numbered or all(all(row.cells) for row in rows)):
        rows = _filled(rows)
        notes.append("blank lines are skipped")
    lacks_corner = (
        len(rows) > 1 and len(rows[0].cells) == len(rows[1].cells) - 1 and are_labels(rows[0].cells)
    )
    if lacks_corner and is_numbered:
        rows[0] = rows[0]._replace(cells=["", *rows[0].cells])  # as pandas and R print a table
    grid = replace(grid_of(rows), notes=tuple(notes), prose=prose)
    if delimiter and not all(map(is_digit, grid.symbols)):
        _refuse_thousands(rows, delimiter)
    filled = _filled_part(grid)
    whole = filled
    if filled is not grid and not _has_margins(filled):
        whole = grid.noting("empty rows and columns at the edge are floor")
    if (inside := without_labels(filled, map_format)) is filled:
        return whole
    return replace(inside, doubt=inside.doubt and inside.doubt._replace(kept=whole))


def _refuse_thousands(rows: list[Row], delimiter: str) -> None:
    for cell in sorted(set().union(*(row.cells for row in rows))):
        # Semicolons come from countries where a point groups thousands.
        if (grouped := _THOUSANDS.fullmatch(cell)) and (grouped[1] == "," or delimiter == ";"):
            row, whole = next(row for row in rows if cell in row.cells), cell.replace(grouped[1], "")
            cause = f"{cell} could be a fraction or {whole}; write {cell}0 or {whole}"
            raise row.error(row.cells.index(cell), cause)


def _below_title(rows: list[Row], delimiter: str | None) -> tuple[int, list[str]]:
    first, notes = 0, list[str]()
    for row in rows[:-1]:
        if _is_title(row, delimiter, rows[first + 1 :][-8:]):
            # Off to the right of a grid with empty floor, a word is more likely a mistake in the first row.
            if not row.cells[0] and not _has_margins(_filled_part(grid_of(_filled(rows[first + 1 :])))):
                break
            notes.append(f"line {row.line} ({' '.join(row.cells).strip()[:40]!r}) is taken for a title")
        elif any(row.cells) or (row.cells and not notes):
            break
        elif row.cells:
            notes.append(f"line {row.line} is taken for a gap under the title; type _ in it if it is floor")
        first += 1
    return first, notes


def _is_title(row: Row, delimiter: str | None, below: list[Row]) -> bool:
    """Words. Beside real cells, or if it comes again further down, a word is more likely a cell."""
    filled = [cell for cell in row.cells if cell]
    words = [cell for cell in set(filled) if has_words(cell) and not is_cell(cell)]
    if not words or are_labels(filled) or any(word in other.cells for word in words for other in below):
        return False
    if delimiter == " ":
        return not all(map(is_cell, filled[:2]))
    is_alone = len(row.cells) != Counter(len(other.cells) for other in below).most_common(1)[0][0]
    return filled[0] == "sep=" or is_alone or not any(map(is_cell, filled))


def _filled(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.cells]


def _filled_part(grid: SymbolGrid) -> SymbolGrid:
    """Without the empty rows and columns around it."""
    if "" not in grid.symbols or grid.symbols == ("",):
        return grid
    filled = ~grid.where([""])
    rows, columns = np.flatnonzero(filled.any(axis=1)).tolist(), np.flatnonzero(filled.any(axis=0)).tolist()
    return grid.cropped(slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1))


def _has_margins(filled: SymbolGrid) -> bool:
    """Whether the filled part shows that empty cells around it cannot be floor."""
    typed_floor = ("_", ".", "0", "o", "f", "-", "floor", "path", "free")
    if "" not in filled.symbols and any(folded(symbol_in(one)) in typed_floor for one in filled.symbols):
        return True
    corner = filled.symbols[0]
    border = border_of(filled.where([corner]))
    return len(border) > 0 and bool(border.all()) and number_in(corner) in (None, 1) and corner != "H"
