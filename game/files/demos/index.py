"""One pass over a demo, which verifies every checksum and notes where the chunks are."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from agents.support.errors import InputError
from game.files.demos.records import CHUNK, END, HEADER, SIGNATURE, decoded, next_record
from game.files.demos.schema import DEMO_FORMAT, Chunk, End, Header, Mark
from game.play.demos.bounds import require

_MOST_CHUNKS = 1_000_000
_MOST_MARKS = 100_000


@dataclass
class Index:
    starts: list[float] = field(default_factory=list)  # each chunk's first time
    offsets: list[int] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    moves: int = 0
    duration: float = 0.0
    size: int = 0  # bytes that can be trusted
    cut: bool = True  # it stops short of its end record


def read_index(path: Path) -> Index:
    index = Index()
    if path.exists() and not path.is_file():
        raise InputError("is not a file")
    with path.open("rb") as file:
        _check_header(file)
        index.size = file.tell()
        while index.cut and (record := next_record(file)):
            kind, payload = record
            if kind == CHUNK:
                _add(index, decoded(payload, Chunk))
            elif kind == END:
                index.duration, index.cut = max(decoded(payload, End).seconds, index.duration), False
            index.size = file.tell()
    if not index.starts:
        raise InputError("is cut off before its first frame")
    return index


def _check_header(file: IO[bytes]) -> None:
    if file.read(len(SIGNATURE)) != SIGNATURE:
        raise InputError("is not a Qarcade demo")
    record = next_record(file)
    if record is None or record[0] != HEADER:
        raise InputError("is damaged or cut off: it has no header")
    if (version := decoded(record[1], Header).format) != DEMO_FORMAT:
        raise InputError(f"has format {version}, but this version of Qarcade reads format {DEMO_FORMAT}")


def _add(index: Index, chunk: Chunk) -> None:
    follows = chunk.start > index.duration if index.starts else chunk.start == 0
    require(follows and chunk.start <= chunk.end, "a chunk's time")
    require(all(chunk.start <= seconds <= chunk.end for seconds, _ in chunk.marks), "a mark")
    require(len(index.starts) < _MOST_CHUNKS, "the number of chunks")
    index.starts.append(chunk.start)
    index.offsets.append(index.size)
    index.marks += chunk.marks[: _MOST_MARKS - len(index.marks)]
    index.moves += chunk.moves
    index.duration = chunk.end
