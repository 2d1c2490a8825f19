"""Tells the formats apart. Their symbols conflict, so the whole file decides."""

from collections.abc import Callable

from agents.errors import InputError
from game.files.maps import digits, frozen_lake, moving_ai, pacman, plain, simple_rl, spreadsheet
from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, Row, error_at, lines_of, without_blank_ends
from game.files.maps.table import NESTED_LIST, Table, delimiter_of, is_cell, table_of
from game.files.maps.thin_walls import decline_thin_walls

Reader = Callable[[list[Line]], Drawing]
READERS: dict[str, Reader] = {
    "frozen-lake": frozen_lake.read,
    "text": plain.read,
    "spreadsheet": spreadsheet.read,
    "digits": digits.read,
    "pacman": pacman.read,
    "simple-rl": simple_rl.read,
    "moving-ai": moving_ai.read,
}
# For one character a cell: each format's symbols, and those of which a file must have at least one.
_ALPHABETS = (
    (plain.read, plain.LEGEND, "#.*SGH"),
    (frozen_lake.read, frozen_lake.LEGEND, "F"),
    (pacman.read, pacman.LEGEND, "%P"),
    (simple_rl.read, simple_rl.LEGEND, "WA-"),
    (digits.read, digits.LEGEND, "01"),
)
_LIKELY_SHARE = 0.7  # of a file's symbols; with fewer, the rest are not mere typing mistakes


def is_python_list(text: str) -> bool:
    return frozen_lake.is_list(text) or NESTED_LIST.match(text) is not None


def read_map(text: str, map_format: str | None = None) -> Drawing:
    lines = lines_of(text)
    if map_format:
        return READERS[map_format](lines)
    decline_thin_walls(lines)
    if moving_ai.HEADER.match(text):
        return moving_ai.read(lines)
    if frozen_lake.is_list(text) and not _is_quoted_table(lines):
        return frozen_lake.read(lines)
    if delimiter_of(lines):
        return _read_table(table_of(lines))
    return _by_alphabet(text, lines)(lines)


def _is_quoted_table(lines: list[Line]) -> bool:
    """A spreadsheet that quotes its cells can begin with "S", just as a list can."""
    start = lines[0].text.lstrip()[:3]
    return len(start) == 3 and start[0] == start[2] == '"'


def _read_table(table: Table) -> Drawing:
    spellings = table.spellings
    if {cell.upper() for cell in spellings} - {"S", "G", "H"} == {"F"}:
        return frozen_lake.read_rows(table.rows)
    numbers = {cell for cell in spellings if digits.digit_in(cell)}
    top = table.rows[0]
    if len(top.cells) > 3 and list(top.cells) == [str(index) for index in range(len(top.cells))]:
        raise top.error(0, "this row could be column numbers; delete it, or choose with --format digits")
    if numbers == spellings:
        return digits.read_table(table)
    if numbers and spellings - numbers == {""}:
        raise _ambiguous(table.rows, "", "this cell is empty, among digits; fill it with 0 for floor")
    if "0" in spellings and not spellings & {"", "_", "."} and all(map(is_cell, spellings)):
        raise _ambiguous(table.rows, "0", "0 could be floor or an exit that pays 0; write floor as _")
    return spreadsheet.read_table(table)


def _ambiguous(rows: list[Row], cell: str, cause: str) -> InputError:
    row = next(row for row in rows if cell in row.cells)
    return row.error(row.cells.index(cell), f"{cause}, or use --format spreadsheet if numbers are exits")


def _by_alphabet(text: str, lines: list[Line]) -> Reader:
    """The format that explains most of the symbols. Its reader then points at any that it does not."""
    text = text.upper()
    visible = len(text) - sum(map(text.count, " \t\n"))
    shares = {
        reader: sum(text.count(symbol.upper()) for symbol in legend if symbol != " ") / visible
        for reader, legend, telling in _ALPHABETS
        if any(symbol in text for symbol in telling)
    }
    if max(shares.values(), default=0) < _LIKELY_SHARE:
        number, first = without_blank_ends(lines)[0]
        cause = f"{first.strip()[:20]!r} does not begin a level or a known kind of map ({', '.join(READERS)})"
        raise error_at(number, len(first) - len(first.lstrip()) + 1, cause)
    return max(shares, key=shares.__getitem__)
