"""Tells from the contents whether a file is an MDP, and hands it to that reader."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import numpy as np

from agents.support.errors import InputError
from game.files.decoding import decoded, with_plain_newlines
from game.files.maps.workbook import SIGNATURE
from game.files.mdps import arrays, num_states, spreadsheet
from game.files.mdps.headings import MOST_LINES_ABOVE, split_headings
from game.files.mdps.imported import POMDP, Imported
from game.worlds.finite.table.transitions import MOST_TRANSITIONS, check_count, number_of

_BLOCK = 2**20  # bytes or characters
_LONGEST_BLOCK = 64 * _BLOCK
_SHORTEST_ROW = len("0,0,0,1,0\n")
_OBSERVATIONS = re.compile(r"^[ \t]*+(?:observations[ \t]*+:|numObservations\b|<pomdpx)", re.MULTILINE | re.I)
_CASSANDRA = re.compile(r"^[ \t]*+(states|actions|T)[ \t]*+:", re.MULTILINE)
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")

Reader = Callable[[Iterable[list[str]]], Imported]


def mdp_in_bytes(data: bytes) -> Imported | None:
    """An .npz or a workbook of transitions."""
    if not data.startswith(SIGNATURE):
        return None
    return _in_archive(io.BytesIO(data)) or spreadsheet.read_workbook(data)


def mdp_in_text(text: str) -> Imported | None:
    found = _reader_for(text[:_BLOCK])
    return found[0](_lines(_blocks(io.StringIO(text)))) if found else None


def mdp_in_large_file(path: Path) -> Imported | None:
    """Which is never held whole."""
    with path.open("rb") as file:
        if (head := file.read(_BLOCK)).startswith(SIGNATURE):
            return _in_archive(file)
    text = head.decode("utf-16" if head[:2] in _UTF_16 else "utf-8", "replace")
    if not (found := _reader_for(with_plain_newlines(text))):
        return None
    read, other_lines = found
    _refuse_long(path, other_lines)
    return read(_lines(_texts(path)))


def _in_archive(file: IO[bytes]) -> Imported | None:
    try:
        archive = ZipFile(file)
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError("is a damaged .xlsx workbook or .npz file, or one that was cut short") from None
    return arrays.read(archive) if arrays.is_npz(archive) else None


def _reader_for(head: str) -> tuple[Reader, int] | None:
    """With the number of lines that may be long and yet no transition."""
    if found := _OBSERVATIONS.search(head):
        raise InputError(f"line {head.count(chr(10), 0, found.start()) + 1}: observations make this {POMDP}")
    if len(set(_CASSANDRA.findall(head))) == 3:
        raise InputError("is in Cassandra's POMDP format, which is not read; list its transitions in a CSV")
    lines = head.split("\n", MOST_LINES_ABOVE)[:MOST_LINES_ABOVE]
    if any(map(num_states.OPENING.match, lines)):
        return num_states.read, MOST_LINES_ABOVE
    for number, line in enumerate(lines, 1):
        if (split := split_headings(line)) and not _is_remark(line, split[0], lines[number:]):
            return partial(spreadsheet.read_text, line=number, delimiter=split[0], cells=split[1]), number
    if any(_lack_headings(lines, delimiter) for delimiter in ",;\t"):
        raise InputError(
            "line 1: looks like a table of transitions with no headings; put a line above it that names "
            "its columns, such as state,action,next_state,probability,reward"
        )
    return None


def _lack_headings(lines: list[str], delimiter: str) -> bool:
    """Five columns, one of which shares out 1 within each state and action, are not a map."""
    rows = [line.split(delimiter, 5) for line in lines if line.strip()]
    if any(len(row) != 5 for row in rows):
        return False
    for column in (3, 4):
        totals = defaultdict[tuple[str, str], float](float)
        with suppress(InputError):
            for row in rows:
                totals[row[0], row[1]] += number_of(row[column], "")
            whole = list(totals.values())[: -1 if len(lines) == MOST_LINES_ABOVE else None]
            if whole and len(totals) < len(rows) and all(abs(total - 1) < 0.02 for total in whole):
                return any(0 < number_of(row[column], "") < 1 for row in rows)
    return False


def _is_remark(line: str, delimiter: str, below: list[str]) -> bool:
    """A title, or the words beside a map, can mention states and actions too."""
    if any(map(split_headings, below[:3])) and line.count(delimiter) < 4:
        return True
    rows = [row for row in below if row.strip()][:3]
    if delimiter == " ":
        cells = len(line.lstrip("# ").split())
        return cells < 4 or not rows or any(len(row.split()) != cells for row in rows)
    return bool(rows) and all(row.count(delimiter) < 2 for row in rows)


def _refuse_long(path: Path, other_lines: int) -> None:
    """Counting lines takes a moment, where reading them would take many seconds."""
    rows, width = -other_lines, 1
    with path.open("rb") as file:
        if path.stat().st_size > MOST_TRANSITIONS * _SHORTEST_ROW:
            width += file.peek(2)[:2] in _UTF_16
            while block := file.read(8 * _BLOCK):
                ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
                lengths = np.diff(ends, prepend=-_SHORTEST_ROW * width)
                check_count(rows := rows + int(np.count_nonzero(lengths >= _SHORTEST_ROW * width)))


def _texts(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        if file.peek(2)[:2] in _UTF_16:
            yield from _blocks(io.TextIOWrapper(file, "utf-16", "replace"))
            return
        while block := file.read(_BLOCK) + file.readline(_LONGEST_BLOCK):
            yield with_plain_newlines(decoded(block))


def _blocks(text: IO[str]) -> Iterator[str]:
    while block := text.read(_BLOCK) + text.readline(_LONGEST_BLOCK):
        yield block


def _lines(blocks: Iterable[str]) -> Iterator[list[str]]:
    """A block that ends inside quotes waits for the next."""
    held = ""
    for block in blocks:
        held += block
        if held.count('"') % 2 == 0 or len(held) > 4 * _BLOCK:
            yield held.removesuffix("\n").split("\n")
            held = ""
    if held:
        yield held.removesuffix("\n").split("\n")
