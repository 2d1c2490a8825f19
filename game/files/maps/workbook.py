"""An Excel workbook: the cells of the sheet that was showing. An empty cell's colour counts as its symbol."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

import numpy as np

from agents.support.errors import InputError
from game.files.maps import table
from game.files.maps.grid import SymbolGrid
from game.files.maps.rows import MOST_CELLS, Row
from game.worlds.finite.maze.level import MAX_SIDE

SIGNATURE = b"PK\x03\x04"
_LARGEST_SHEETS, _LARGEST_REST = 64 * 2**20, 4 * 2**20  # unpacked; a full 1024×1024 sheet takes about 40 MB
_TAGS_A_CELL, _OTHER_TAGS = 8, 2**16
_LONGEST_TAG = 2**18  # bytes, with the text after it. A cell holds at most 32,767 characters.
_CLOSINGS = {b"<!--": b"-->", b"<?": b"?>"}
_MOST_PASSED = 2 * MAX_SIDE**2  # cells and rows, empty ones included
_TOO_BIG = f"the limit is {MAX_SIDE}×{MAX_SIDE} cells"
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_BLACK_AND_WHITE = {"000000": "black", "theme1": "black", "indexed0": "black", "indexed8": "black"}
_BLACK_AND_WHITE |= dict.fromkeys(("FFFFFF", "theme0", "indexed1", "indexed9", "indexed65"), "")


@contextmanager
def showing_sheet(data: bytes) -> Iterator[tuple[Any, list[str]]]:
    """With a note if there are others."""
    from openpyxl import load_workbook

    try:
        _check_package(ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings(action="ignore"):  # about features that openpyxl would not save
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheet = book.active if book.active in book.worksheets else book.worksheets[0]
            sheet.reset_dimensions()  # the declared ones can be wrong either way
            yield sheet, [f"only the sheet {sheet.title!r} is read"] * (len(book.worksheets) > 1)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"is a damaged .xlsx workbook ({str(error)[:80]})") from None


def read(data: bytes, map_format: str | None) -> SymbolGrid:
    with showing_sheet(data) as (sheet, notes):
        filled, has_borders = _filled_cells(sheet)
    notes += ["the borders of cells are not walls, and do not widen the map"] * has_borders
    if not filled:
        raise InputError("has no cells that are filled in; walls drawn as borders are not read")
    columns = range(1, max(map(max, filled.values())) + 1)
    lines = [(line, filled.get(line, {})) for line in range(1, max(filled) + 1)]
    rows = [Row(line, [cells.get(column, "") for column in columns]) for line, cells in lines]
    return table.read(rows, None, map_format).noting(*notes)


def _check_package(package: ZipFile) -> None:
    """Unpacking stops at the size that an entry declares, so those sizes can be trusted."""
    if "xl/workbook.xml" not in package.namelist():
        raise InputError("is a zip archive, but not an .xlsx workbook; save the map as .xlsx, .csv or .npy")
    parts = [entry for entry in package.infolist() if not entry.filename.startswith("xl/media/")]
    sheets = [entry for entry in parts if entry.filename.startswith("xl/worksheets/")]
    size = sum(entry.file_size for entry in sheets)
    everything = sum(entry.file_size for entry in package.infolist())
    if everything > _LARGEST_SHEETS or sum(entry.file_size for entry in parts) - size > _LARGEST_REST:
        raise InputError(
            f"unpacks to {everything / 2**20:,.0f} MB, which is too much for a map; {_TOO_BIG}, "
            "and a long table of transitions can be saved as .csv"
        )
    for sheet in map(package.read, sheets):
        cells = sheet.count(b"<c")
        most = min((MAX_SIDE + 64) ** 2, MOST_CELLS * (sheet.count(b"<row") + 1))
        if cells > most or sheet.count(b"<") > _TAGS_A_CELL * cells + _OTHER_TAGS:
            raise InputError(f"has a sheet with too many cells; {_TOO_BIG}")
        if _has_endless_tag(sheet):
            raise InputError("is a damaged .xlsx workbook (a sheet has a tag that runs on and on)")
        if len(sheets) == 1 and b't="str"' not in sheet and _UNCALCULATED.search(sheet):
            raise InputError("has formulas that were never worked out; open it in a spreadsheet and save it")


def _has_endless_tag(sheet: bytes) -> bool:
    """The XML parser's time grows as the square of a tag's or a comment's length."""
    openings = np.flatnonzero(np.frombuffer(sheet, np.uint8) == ord("<"))
    return bool(np.diff(openings, prepend=0, append=len(sheet)).max() > _LONGEST_TAG) or any(
        sheet.find(_CLOSINGS[found[0]], found.end(), found.end() + _LONGEST_TAG) < 0
        for found in re.finditer(rb"<(?:!--|\?)", sheet)
    )


def _filled_cells(sheet: Any) -> tuple[dict[int, dict[int, str]], bool]:
    """By row and column, from 1; and whether any empty cell has a border."""
    filled: dict[int, dict[int, str]] = {}
    has_borders, passed = False, 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if (passed := passed + len(cells) + 1) > _MOST_PASSED:
            raise InputError(f"has a sheet that stretches too far; {_TOO_BIG}")
        for column, cell in enumerate(cells, 1):
            symbol = "" if cell.value is None else str(cell.value).strip()
            if not symbol and getattr(cell, "has_style", False):
                symbol = _colour(cell.fill)
                has_borders |= any(side and side.style for side in (cell.border.left, cell.border.top))
            if symbol and max(line, column) > MOST_CELLS:
                raise InputError(f"has something in {cell.coordinate}; {_TOO_BIG}")
            if symbol:
                filled.setdefault(line, {})[column] = symbol
    return filled, has_borders


def _colour(fill: Any) -> str:
    if getattr(fill, "patternType", None) != "solid":
        return ""
    colour = fill.fgColor
    name = colour.rgb[-6:].upper() if colour.type == "rgb" else f"{colour.type}{colour.value}"
    name += f"{colour.tint:+.0%}".rstrip("%") if colour.tint else ""
    return _BLACK_AND_WHITE.get(name, f"fill:{name}")
