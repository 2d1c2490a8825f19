"""Gathers a table's rows into columns, a block at a time, so that no row stays a Python object."""

import csv
import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from agents.support.arrays import Array, Ints
from agents.support.errors import InputError
from game.worlds.finite.table.transitions import check_count, number_of

NAMED = ("state", "action", "next state")
_NUMBERS = ("probability", "reward", "cost")
_FLAGS = dict.fromkeys(("", "0", "0.0", "false", "no", "f", "n", "falsch", "faux", "falso"), False)
_FLAGS |= dict.fromkeys(("1", "1.0", "true", "yes", "t", "y", "x", "wahr", "vrai", "verdadero"), True)
_WHOLE = re.compile(r"(-?[0-9]+)[.,]0+|(-?[0-9]\.[0-9]{6,}e\+[0-9]{2})")  # the second as numpy saves one
_GROUPED = re.compile(r"[-−+]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*+((?!\1)[.,][0-9]+)?")
_CURRENCY = re.compile("[$€£¥₹]")
_DATE = re.compile(r"\d+[-. ][^\W\d]{3,4}\.?|[^\W\d]{3,4}[- ]\d+|\d+([-/.])\d+\1\d+.*")


class Rows:
    """Names are numbered as they come, separately in each column."""

    def __init__(self, roles: Sequence[str | None], delimiter: str = ",") -> None:
        self._roles, self._delimiter = list(roles), delimiter
        self._codes = {role: defaultdict[str, int](count().__next__) for role in NAMED}
        self._parts: dict[str, list[Array]] = {role: [] for role in (*filter(None, roles), "line")}
        self._count = 0

    def add_lines(self, lines: list[str], first: int) -> None:
        if self._add_plain(lines, first):
            return
        if self._delimiter == " ":
            self.add_cells(enumerate(map(str.split, lines), first))
            return
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        try:
            self.add_cells((first + reader.line_num - 1, cells) for cells in reader)
        except csv.Error as error:
            raise InputError(f"line {first + reader.line_num - 1:,}: {error}") from None

    def _add_plain(self, lines: list[str], first: int) -> bool:
        """numpy's reader is several times quicker, but takes only whole rows of plain numbers."""
        kinds = np.dtype([("", "f8" if role in _NUMBERS else "i4") for role in self._roles])
        converters: dict[int | str, Any] = {
            index: self._codes[role].__getitem__ if role in NAMED else _flag if role else len
            for index, role in enumerate(self._roles)
            if role not in _NUMBERS
        }
        known = {role: len(codes) for role, codes in self._codes.items()}
        split = None if self._delimiter == " " else self._delimiter
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # about blank lines
            table = np.loadtxt(lines, kinds, None, split, converters, ndmin=1, quotechar='"')
            if len(table) == len(lines):
                columns = {role: table[f"f{index}"].copy() for index, role in enumerate(self._roles) if role}
                self._add(columns, np.arange(first, first + len(lines)))
                return True
        for role, codes in self._codes.items():
            while len(codes) > known[role]:
                codes.popitem()
            codes.default_factory = count(len(codes)).__next__
        return False

    def add_cells(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Each row with its line number. Blank ones, comments and a Markdown table's rule are skipped."""
        width, kept, lines = len(self._roles), [], []
        for line, cells in rows:
            text = "".join(cells).strip()
            if not text.strip("-: ") or (text.startswith("#") and len(cells) != width):
                continue
            if len(cells) > width and "".join(cells[width:]).strip():
                hint = "; a decimal comma needs quotes, or semicolons between cells" * (
                    self._delimiter == ","
                )
                raise InputError(
                    f"line {line:,}: has {len(cells)} cells, but there are {width} columns{hint}"
                )
            kept.append((*cells, *[""] * (width - len(cells)))[:width])
            lines.append(line)
        texts = {
            role: column for role, column in zip(self._roles, zip(*kept, strict=True), strict=False) if role
        }
        commas = any("," in cell for cell in texts.get("probability", ()))
        if kept:
            self._add({role: self._read(role, texts[role], lines, commas) for role in texts}, np.array(lines))

    def _read(self, role: str, cells: Sequence[str], lines: list[int], commas: bool) -> Array:
        if role in NAMED:
            return np.fromiter(map(self._codes[role].__getitem__, cells), np.int32, len(cells))
        meanings: dict[str, float] = {}
        decimal = "," if commas or self._delimiter == ";" else "."
        for cell in dict.fromkeys(cells):
            try:
                meanings[cell] = _flag(cell) if role == "ends" else _number(cell, role, decimal, commas)
            except InputError as error:
                raise InputError(f"line {lines[cells.index(cell)]:,}: {error}") from None
        return np.fromiter(map(meanings.__getitem__, cells), np.float64, len(cells))

    def _add(self, columns: dict[str, Array], lines: Ints) -> None:
        self._count += len(lines)
        for role, column in (columns | {"line": lines.astype(np.int32)}).items():
            self._parts[role].append(column)

    def check_count(self) -> None:
        check_count(self._count)

    def column(self, role: str) -> Array:
        if not self._count:
            raise InputError("has no transitions")
        if role not in self._parts:
            return np.zeros(self._count, np.bool_)
        if len(parts := self._parts[role]) > 1:
            parts[:] = [np.concatenate(parts)]
        return parts[0]

    def place(self, row: int) -> str:
        return f"line {self.column('line')[row]:,}"

    def names(self, role: str) -> list[str]:
        """What each number in that column stands for. 1.0 is 1, as a spreadsheet may have saved it."""
        names = [cell if cell.isascii() and cell.isalnum() else _name(cell) for cell in self._codes[role]]
        if not all(names):
            row = int((self.column(role) == names.index("")).argmax())
            raise InputError(f"{self.place(row)}: the {role} is empty")
        return names


def _name(cell: str) -> str:
    name = cell.strip()
    if len(name) > 1 and name[0] == name[-1] == '"':  # numpy leaves the quotes that follow a space
        name = name[1:-1].strip()
    if (whole := _WHOLE.fullmatch(name)) and (whole[1] or float(name).is_integer()):
        return whole[1] or str(int(float(name)))
    return unicodedata.normalize("NFC", name)


def _flag(cell: str) -> bool:
    if (flag := _FLAGS.get(cell.strip().casefold())) is None:
        raise InputError(f"whether it ends must be true or false, not {cell!r}")
    return flag


def _number(cell: str, role: str, decimal: str, commas: bool) -> float:
    """`decimal` is the mark that the file seems to use, and `commas` whether its chances show it."""
    if not (text := _CURRENCY.sub("", cell).strip()):
        raise InputError(f"the {role} is empty")
    # A spreadsheet's Accounting format writes −2 as (2), and 0 as a dash beside the currency.
    if text[0] + text[-1] == "()":
        text = f"-{text[1:-1].strip()}"
    elif text == "-" and _CURRENCY.search(cell):
        return 0.0
    if grouped := _GROUPED.fullmatch(text):
        if grouped[2] or text.count(grouped[1]) > 1:
            text = text.replace(grouped[1], "")
        elif role != "probability" and grouped[1] != decimal and (commas or decimal == "."):
            raise InputError(f"the {role} {text} could be in thousands or have decimals; write it plainly")
        text = text.replace(",", ".")
    try:
        return number_of(text, f"the {role}")
    except InputError as error:
        hint = "; a spreadsheet may have made a date of a fraction, so type it as =1/3"
        raise InputError(f"{error}{hint * bool(_DATE.fullmatch(text))}") from None
