"""One character a cell. The hard part is telling a space that is a cell from one that is layout."""

import re
from dataclasses import replace

from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid, grid_of
from game.files.maps.labels import are_labels
from game.files.maps.rows import Line, Row, error_at, without_blank_ends
from game.files.maps.symbols import has_words

_ROW_NUMBER = re.compile(r"\s*+[0-9]{1,4}+[:|]?(?=[^0-9])")


def read(lines: list[Line]) -> SymbolGrid:
    lines, titles = _below_title(without_blank_ends(lines))
    lines, notes = _without_rulers(lines)
    grid = grid_of(_rows(lines)).noting(
        *(f"line {line.number} is taken for a title" for line in titles), *notes
    )
    return replace(grid, prose="\n".join(line.text for line in titles))


def stripped(lines: list[Line]) -> list[Row]:
    return [Row(number, text.strip(), len(text) - len(text.lstrip()) + 1) for number, text in lines]


def _below_title(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """A title has words, and several letters that the last rows do not."""
    below = set("".join(line.text for line in lines[len(lines) // 2 :][-8:]).lower())
    width, titles = len(lines[-1].text.strip()), list[Line]()
    while len(lines) > 2 and has_words(text := lines[0].text.strip().lower()):
        if len(set(text) - below) < (5 if len(text) == width else 3):
            break
        titles.append(lines[0])
        lines = without_blank_ends(lines[1:])
    top = lines[0].text.strip()
    if len(top) != width and has_words(top) and len(set(top) - below) > 2:
        raise _not_a_map((titles or lines)[0])
    worded = [line.text[:200].lower() for line in lines if has_words(line.text)]
    if 2 * len(worded) > len(lines) and len(set(filter(str.isalpha, "".join(worded)))) > 8:
        raise _not_a_map((titles or lines)[0])
    return lines, titles


def _not_a_map(line: Line) -> InputError:
    return error_at(line.number, 1, f"{line.text.strip()[:20]!r} begins neither a level nor a grid of cells")


def _without_rulers(lines: list[Line]) -> tuple[list[Line], list[str]]:
    notes, top = [], lines[0].text.strip()
    ruler = len(top) > 2 and top[0] in "01" and top in "0123456789" * (len(top) // 10 + 2)
    if ruler and len(lines) > 1 and (len(top) > 5 or not lines[1].text.strip().isdigit()):
        notes.append(f"line {lines[0].number} is taken for column numbers")
        lines = without_blank_ends(lines[1:])
    numbers = [found[0] for line in lines if (found := _ROW_NUMBER.match(line.text))]
    if len(numbers) == len(lines) > 2 - ruler and are_labels([number.strip(" \t:|") for number in numbers]):
        notes.append("each line is taken to begin with its row number")
        pairs = zip(lines, map(len, numbers), strict=True)
        lines = [Line(line.number, " " * length + line.text[length:]) for line, length in pairs]
    return lines, notes


def _rows(lines: list[Line]) -> list[Row]:
    rows = stripped(lines)
    texts = [str(row.cells) for row in rows]
    width, wall = len(texts[0]), texts[0][0]
    if set(texts[0]) == {"%"}:  # Berkeley's Pacman takes the width from the first row
        texts = [text[:width] if set(text[width - 1 :]) == {"%"} else text for text in texts]
        rows = [row._replace(cells=text) for row, text in zip(rows, texts, strict=True)]
    has_spaces = any(" " in text for text in texts)
    if any(len(text) != width for text in texts):
        return _aligned(lines, wall) if has_spaces and all(texts) else rows
    # Copying from indented code often leaves out the first line's indentation.
    indented = rows[1:] if rows[0].first_column == 1 else rows
    uneven = [row for row in indented if row.first_column != indented[0].first_column]
    if not uneven or all(text[0] == text[-1] == wall != "." for text in texts):
        return rows
    if has_spaces:
        return _aligned(lines, wall)
    if set("".join(texts).upper()) <= set("#%.*SGHP"):
        raise error_at(
            uneven[0].line, 1, "this row is indented differently; if a space is floor, write it as ."
        )
    return rows


def _aligned(lines: list[Line], wall: str) -> list[Row]:
    """Where spaces are cells, a row can begin with some, and an editor may have cut off those that end it."""
    indent = min(row.first_column for row in stripped(lines)) - 1
    texts = [line.text[indent:] for line in lines]
    width = max(len(text.rstrip()) for text in texts)
    if len(texts[0].strip()) == len(texts[-1].strip()) and set(texts[0].strip()) == {wall}:
        width = len(texts[0].rstrip())  # a row that sticks out past two solid walls is the one at fault
    rows = []
    for line, text in zip(lines, texts, strict=True):
        shown = text.rstrip()
        # A short row that ends in a wall has lost a cell; one that ends in the open is a way out.
        is_whole = not shown.endswith(wall) or len(text) == width
        rows.append(Row(line.number, shown.ljust(width) if is_whole else shown, indent + 1))
    return rows
