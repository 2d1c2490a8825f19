"""Marks, and their table for a spreadsheet."""

import csv
from collections.abc import Iterable
from io import StringIO
from pathlib import Path

import msgspec

from game.files.outputs import Kind
from game.files.storage import as_text

_HEADING = ["file", "passed", "score", "feedback", "medals"]
_VERDICTS = {("True", "1.0"), *(("False", str(round(twelfths / 12, 2))) for twelfths in range(12))}


class Mark(msgspec.Struct, frozen=True):
    file: str
    passed: bool
    score: float  # from 0 to 1
    feedback: tuple[str, ...]  # sentences
    medals: tuple[str, ...] = ()


def marks_csv(marks: Iterable[Mark]) -> bytes:
    table = csv.writer(text := StringIO())
    table.writerow(_HEADING)
    for mark in marks:
        file = mark.file if mark.file.startswith(("/", ".")) else as_text(mark.file)
        table.writerow(
            [file, mark.passed, mark.score, as_text(" ".join(mark.feedback)), " ".join(mark.medals)]
        )
    return text.getvalue().encode()


def _holds_marks(path: Path) -> bool:
    """And nothing else: a column or a score that was added in a spreadsheet is somebody's work."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.reader(file)
        try:
            return next(rows, None) == _HEADING and all(
                len(row) == len(_HEADING) and tuple(row[1:3]) in _VERDICTS for row in rows
            )
        except csv.Error:
            return False


MARKS = Kind("table of marks", is_ours=_holds_marks)
