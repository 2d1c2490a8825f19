"""Marks, and their table for a spreadsheet."""

import csv
import zlib
from collections.abc import Iterable, Sequence
from io import StringIO
from pathlib import Path

import msgspec

from game.files.outputs import Kind
from game.files.storage import as_text

# Excel needs a byte-order mark to read γ. Programs that do not expect one spoil only the first heading.
_ENCODING = "utf-8-sig"
_HEADING = ["number", "file", "passed", "score", "feedback", "medals", "checksum"]


class Mark(msgspec.Struct, frozen=True):
    file: str
    passed: bool
    score: float  # from 0 to 1
    feedback: tuple[str, ...]  # sentences
    medals: tuple[str, ...] = ()


def marks_csv(marks: Iterable[Mark]) -> bytes:
    table = csv.writer(text := StringIO())
    table.writerow(_HEADING)
    for number, mark in enumerate(marks, 1):
        file = mark.file if mark.file.startswith(("/", ".")) else as_text(mark.file)
        words = as_text(" ".join(mark.feedback)), " ".join(mark.medals)
        row = [str(number), file, str(mark.passed), str(mark.score), *words]
        table.writerow([*row, _checksum(row)])
    return text.getvalue().encode(_ENCODING)


def _checksum(row: Sequence[str]) -> str:
    return f"x{zlib.crc32(ascii(list(row)).encode()):08x}"


def _holds_marks(path: Path) -> bool:
    """Just as they were written: a score or a remark that has been changed is somebody's work."""
    with path.open(encoding=_ENCODING, errors="replace", newline="") as file:
        rows = csv.reader(file)
        try:
            return next(rows, None) == _HEADING and all(row[-1:] == [_checksum(row[:-1])] for row in rows)
        except csv.Error:
            return False


MARKS = Kind("table of marks", is_ours=_holds_marks)
