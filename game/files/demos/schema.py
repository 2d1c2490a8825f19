"""What records hold. Fields are stored by name: one may be added, with a default, but not renamed."""

from typing import Annotated, Any, Literal

import msgspec

from game.files.packing import Packed
from game.play.demos.recorder import Row
from game.play.snapshot import Chart, Counters, Pane, Part, Scoreboard
from game.worlds.env import Move

DEMO_FORMAT = 1
LONGEST_DEMO = 7 * 24 * 3600
MOST_FRAMES, MOST_MARKS = 4096, 32  # in a chunk
Seconds = Annotated[float, msgspec.Meta(ge=0, le=LONGEST_DEMO)]
Offset = Annotated[int, msgspec.Meta(ge=0)]  # of an earlier record, from the start of the file; 0 for none
Mark = tuple[Seconds, Literal["edit", "episode"]]


class Header(Part, frozen=True):
    format: int


class End(Part, frozen=True):
    seconds: Seconds


class Edit(Part, frozen=True):
    """A maze, as the cells in which it differs from a whole one; or an MDP that has its transitions."""

    base: Offset
    level: dict[str, Any]  # all but its map
    places: tuple[int, ...]  # in the map's text
    symbols: str


class Table(Part, frozen=True):
    q: Packed
    visits: Packed | None = None  # a solver's table has none
    critic: Packed | None = None
    stochastic: bool = False
    initial: float | None = None


class Board(Part, frozen=True):
    pane: Pane  # without its estimates
    table: Offset = 0
    rows: tuple[Row, ...] = ()  # newer than the table. A chunk's first frame repeats all the earlier ones


class Frame(Part, frozen=True):
    seconds: Seconds
    level: Offset
    boards: tuple[Board, ...]
    overlays: tuple[str, ...] = ()
    exact: Offset = 0
    counters: Counters | None = None
    chart: int | None = None  # which of the chunk's
    scoreboard: Scoreboard | None = None
    pace: float = 0.0
    moves: tuple[Move, ...] = ()
    plain: bool = False


class Body(Part, frozen=True):
    frames: Annotated[tuple[Frame, ...], msgspec.Meta(min_length=1, max_length=MOST_FRAMES)]
    charts: tuple[Chart, ...] = ()


class Chunk(Part, frozen=True):
    """About a second of frames. Opening a demo reads all but the body."""

    start: Seconds
    end: Seconds
    body: bytes  # compressed
    moves: int = 0
    marks: Annotated[tuple[Mark, ...], msgspec.Meta(max_length=MOST_MARKS)] = ()
