"""A table with a row for each transition, as text or as an Excel workbook."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from agents.support.errors import InputError
from game.files.maps.workbook import showing_sheet
from game.files.mdps.headings import MOST_LINES_ABOVE, Headings, are_headings, headings_of
from game.files.mdps.imported import Imported, imported
from game.files.mdps.rows import NAMED, Rows
from game.worlds.finite.table.transitions import Columns, in_order, transitions_of

_ROWS_AT_ONCE = 50_000
_MOST_COLUMNS = 100
_MOST_ROWS = 2**20  # of a sheet, as in Excel


def read_text(blocks: Iterable[list[str]], line: int, delimiter: str, cells: list[str]) -> Imported:
    """`cells` are the headings, which stand on that line."""
    headings = headings_of(cells, line)
    rows, first = Rows(headings.roles, delimiter), 1
    for lines in blocks:
        skipped = max(line + 1 - first, 0)
        rows.add_lines(lines[skipped:], first + skipped)
        rows.check_count()
        first += len(lines)
    return _finished(rows, headings)


def read_workbook(data: bytes) -> Imported | None:
    """None if it has no such headings, and so may be a map."""
    with showing_sheet(data) as (sheet, notes):
        values = enumerate(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True), 1)
        texts = ((line, ["" if cell is None else str(cell) for cell in row]) for line, row in values)
        found = next((row for row in islice(texts, MOST_LINES_ABOVE) if are_headings(row[1])), None)
        if found is None:
            return None
        headings = headings_of(found[1], found[0])
        rows = Rows(headings.roles)
        while block := list(islice(texts, _ROWS_AT_ONCE)):
            if block[-1][0] > _MOST_ROWS:
                raise InputError(f"has a sheet of more than {_MOST_ROWS:,} rows; save it as .csv")
            rows.add_cells(block)
    return _finished(rows, headings._replace(notes=(*headings.notes, *notes)))


def _finished(rows: Rows, headings: Headings) -> Imported:
    state, action, next_state = map(rows.names, NAMED)
    states, actions = in_order(state + next_state), in_order(action)
    numbers = [{name: number for number, name in enumerate(names)} for names in (states, actions)]
    named = [
        np.array([number_of[name] for name in names], np.int32)[rows.column(role)]
        for role, names, number_of in zip(
            NAMED, (state, action, next_state), (*numbers, numbers[0]), strict=True
        )
    ]
    reward = 0.0 - rows.column("cost") if "cost" in headings.roles else rows.column("reward")
    columns = Columns._make([*named, rows.column("probability"), reward, rows.column("ends") != 0])
    table = transitions_of(states, actions, columns, rows.place)
    return imported(table, "a table of transitions", notes=headings.notes)
