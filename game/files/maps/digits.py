"""Grids of digits, as RLPy and numpy write them."""

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, by_legend, character_rows, translated, unknown
from game.files.maps.table import Table, delimiter_of, number_in, table_of

TITLE = "a grid of digits"
LEGEND = {"0": ".", "1": "#", "2": "S", "3": "G", "4": "H"}
_NOTE = "0 is floor, 1 wall, 2 start, 3 goal and 4 pit"


def read(lines: list[Line]) -> Drawing:
    if delimiter_of(lines):
        return read_table(table_of(lines))
    return Drawing(TITLE, by_legend(character_rows(lines), LEGEND, TITLE), (_NOTE,))


def read_table(table: Table) -> Drawing:
    return Drawing(TITLE, translated(table.rows, _symbol_of), (*table.notes, _NOTE))


def digit_in(cell: str) -> str | None:
    """Also for 1.0, and for numpy's 1.000000000000000000e+00. A sign marks a reward."""
    number = number_in(cell)
    return str(int(number)) if number is not None and number in range(10) and cell[0].isdigit() else None


def _symbol_of(cell: str) -> str:
    if (digit := digit_in(cell)) not in LEGEND:
        raise unknown(cell, TITLE, " ".join(LEGEND))
    return LEGEND[digit]
