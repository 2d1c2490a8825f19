"""Row and column labels, as spreadsheets, pandas, R and textbooks write them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from agents.support.arrays import Ints
from game.files.maps.grid import Doubt, SymbolGrid
from game.files.maps.symbols import FORMATS, GOAL, PLAIN, is_cell, is_digit, number_in

_NUMBERED = re.compile(r"([^0-9+.−–-]*+)([0-9]{1,4})([^0-9]*+)")
_ALL, _BUT_FIRST, _BUT_LAST = slice(None), slice(1, None), slice(None, -1)
_EDGES = ((0, _BUT_FIRST), (-1, _BUT_LAST))


def are_labels(cells: Sequence[str], downward: bool = False) -> bool:
    """0 1 2, 1 2 3, V1 V2 V3 or A B C. Rows may also count `downward`, as on a graph."""
    if len(cells) < 2:
        return False
    if downward and are_labels(cells[::-1]):
        return True
    if not (first := _NUMBERED.fullmatch(cells[0])):
        return [cell.upper() for cell in cells[:26]] == list(ascii_uppercase[: len(cells)])
    before, number, after = first.groups()
    counted = (f"{before}{int(number) + index}{after}" for index in range(len(cells)))
    return int(number) < 2 and all(map(str.__eq__, cells, counted))


def without_labels(grid: SymbolGrid, map_format: str | None) -> SymbolGrid:
    def cells(codes: Ints) -> list[str]:
        return [grid.symbols[code] for code in codes]

    if min(grid.codes.shape) < 2:
        return grid
    for row, rows in _EDGES:
        for column, columns in _EDGES:
            across, down = cells(grid.codes[row, columns]), cells(grid.codes[rows, column])
            corner = grid.symbols[grid.codes[row, column]]
            is_marked = not corner or not is_cell(corner) or min(len(across), len(down)) > 2
            if is_marked and are_labels(across) and are_labels(down, downward=True):
                return grid.cropped(rows, columns).noting("the row and column labels are left out")
    for edge, rest in _EDGES:
        for name, labels, inside, place in (
            ("column", cells(grid.codes[edge]), (rest, _ALL), (edge, 0)),
            ("row", cells(grid.codes[:, edge]), (_ALL, rest), (0, edge % grid.codes.shape[1])),
        ):
            if not are_labels(labels, downward=name == "row"):
                continue
            body = grid.cropped(*inside)
            verdict = _verdict(labels, set(body.symbols), leading=edge == 0)
            if verdict == "labels" and not (map_format == "digits" and _in_digit_key(labels)):
                return body.noting(f"the {name} labels are left out")
            if verdict == "either" and not map_format:
                keeping = "digits" if all(map(is_digit, grid.symbols)) else "spreadsheet"
                doubt = Doubt(grid.place(*place), f"{name} numbers", keeping, grid)
                return replace(body.noting(f"the {name} labels are left out"), doubt=doubt)
    return grid


def _in_digit_key(symbols: Sequence[str] | set[str]) -> bool:
    return all(symbol in FORMATS["digits"].key for symbol in symbols)


def _verdict(labels: list[str], body: set[str], leading: bool) -> str:
    """What one edge that counts is: "labels", "cells" or "either"."""
    if number_in(labels[0]) is None:
        return "labels" if len(labels) > 2 or len(labels[0]) > 1 else "cells"
    has_goal = any(PLAIN.get(symbol.lower()) == GOAL for symbol in body)
    has_numbers = any(number_in(symbol) is not None for symbol in body)
    if has_goal and not has_numbers and leading:
        return "labels"
    if len(labels) == 2:
        return "cells"
    if _in_digit_key(body) and _in_digit_key(labels):
        # 0 1 2 3 is also floor, wall, start, goal.
        if not leading or labels[0] > labels[1]:
            return "cells"
        if "2" in body:
            return "labels"
        return "cells" if len(labels) == 3 and ("3" in body or "3" in labels) else "either"
    if "0" in labels or len(labels) > 5 or (len(labels) > 3 and (has_goal or has_numbers)):
        return "labels"
    return "either"
