"""Turns a recorder's takes into records."""

from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
import numpy as np
from msgspec.structs import replace

from agents.support.arrays import Floats
from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.files.demos.level_records import LevelWriter
from game.files.demos.records import CHUNK, END, HEADER, SIGNATURE, TABLE, deflated, encoded, framed
from game.files.demos.schema import (
    DEMO_FORMAT,
    LONGEST_DEMO,
    MOST_FRAMES,
    MOST_MARKS,
    Board,
    Chunk,
    End,
    Frame,
    Header,
    Mark,
)
from game.files.demos.tables import coarse, table_of
from game.play.demos.recorder import Row, Take
from game.play.evaluation.measures import computed_estimates
from game.play.snapshot import Chart, Pane, Snapshot
from game.worlds.level import Level
from game.worlds.outline import FARTHEST

CHUNK_SECONDS = 1.5
_CHUNK_BYTES = 2**19  # before compression
_TICK = 0.001  # no two frames have the same time


@dataclass
class _Table:
    """What a reader will know of one pane's table."""

    offset: int = 0
    payload: bytes = b""
    rows: dict[int, Row] = field(default_factory=dict)
    outdated: bool = False  # rows have changed since the frame that brought it


class DemoWriter:
    """The same takes always give the same bytes."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self.last_change = -_TICK
        self._write, self._size = write, len(SIGNATURE)
        self._levels = LevelWriter(self._append)
        self._level: tuple[Level, int] | None = None
        self._exact: tuple[Floats | None, int] = (None, 0)
        self._tables: list[_Table] = []
        self._shown: tuple[Frame, Chart | None] | None = None
        self._begin_chunk()
        write(SIGNATURE)
        self._append(HEADER, encoded(Header(DEMO_FORMAT)))

    def add(self, take: Take) -> None:
        if take.seconds > LONGEST_DEMO - 1:
            raise InputError("has reached the limit of a week")
        for job in take.copying:
            job.result()
        full = self._bytes > _CHUNK_BYTES or len(self._frames) == MOST_FRAMES
        if full or take.seconds - self._start >= CHUNK_SECONDS:
            self.flush()
        snapshot, before = take.snapshot, self._shown
        self._tables = [*self._tables, *(_Table() for _ in snapshot.panes)][: len(snapshot.panes)]
        rows = list(map(self._update, self._tables, snapshot.panes, take.tables, take.rows))
        self._shown = self._frame(snapshot), snapshot.chart
        if self._shown != before or snapshot.moves or any(rows):
            edit = before is not None and before[0].level != self._shown[0].level
            self._keep(self._shown[0], take, rows, edit)

    def flush(self) -> None:
        if self._frames:
            body = deflated({"frames": self._frames, "charts": self._charts})
            marks = tuple(sorted(self._marks, key=lambda mark: mark[1])[:MOST_MARKS])
            self._append(CHUNK, encoded(Chunk(self._start, self.last_change, body, self._moves, marks)))
            self._begin_chunk()

    def end(self, seconds: float) -> None:
        self.flush()
        self._append(END, encoded(End(min(max(round(seconds, 3), self.last_change), LONGEST_DEMO))))

    def _begin_chunk(self) -> None:
        self._frames: list[msgspec.Raw] = []
        self._charts: list[msgspec.Raw] = []
        self._chart: Chart | None = None
        self._marks: list[Mark] = []
        self._start, self._bytes, self._moves = 0.0, 0, 0

    def _append(self, kind: bytes, payload: bytes) -> int:
        record, offset = framed(kind, payload), self._size
        self._write(record)
        self._size += len(record)
        return offset

    def _update(self, table: _Table, pane: Pane, whole: Estimates | None, rows: tuple[Row, ...]) -> list[Row]:
        """Write the pane's table if it has changed. Returns those of the rows that are news."""
        renewed = False
        if pane.estimates is None:
            table.offset, table.payload, table.rows = 0, b"", {}
        elif whole and ((payload := encoded(table_of(whole))) != table.payload or table.outdated):
            table.offset, table.payload, table.rows = self._append(TABLE, payload), payload, {}
            renewed = True
        news = [row for row in rows if table.rows.get(row.number) != row]
        table.rows.update((row.number, row) for row in news)
        table.outdated = not renewed and (table.outdated or bool(news))
        return news

    def _frame(self, snapshot: Snapshot) -> Frame:
        """All that stays on screen from one frame to the next, but for the chart."""
        level, exact = snapshot.level, snapshot.exact
        if not self._level or (self._level[0] is not level and self._level[0] != level):
            self._level = level, self._levels.write(level)
        if exact is not None and exact is not self._exact[0]:
            self._exact = exact, self._append(TABLE, encoded(table_of(computed_estimates(exact))))
        # Views treat a board specially if it shows the very table that is the snapshot's optimum.
        boards = (
            Board(
                _light(pane), self._exact[1] if pane.estimates and pane.estimates.q is exact else table.offset
            )
            for pane, table in zip(snapshot.panes, self._tables, strict=True)
        )
        return Frame(
            0.0, self._level[1], tuple(boards), snapshot.overlays, 0 if exact is None else self._exact[1],
            snapshot.counters, None, snapshot.scoreboard, snapshot.pace, plain=snapshot.plain,
        )  # fmt: skip

    def _keep(self, frame: Frame, take: Take, rows: list[list[Row]], edit: bool) -> None:
        chart, moves = take.snapshot.chart, take.snapshot.moves
        seconds = round(max(take.seconds, self.last_change + _TICK), 3) if self.last_change >= 0 else 0.0
        if not self._frames:
            self._start, rows = seconds, [list(table.rows.values()) for table in self._tables]
        if chart and chart != self._chart:
            self._chart = chart
            self._charts.append(self._raw(_light_chart(chart)))
        boards = tuple(replace(board, rows=tuple(new)) for board, new in zip(frame.boards, rows, strict=True))
        place = len(self._charts) - 1 if chart else None
        self._frames.append(
            self._raw(replace(frame, seconds=seconds, boards=boards, chart=place, moves=moves))
        )
        if edit:
            self._marks.append((seconds, "edit"))
        if any(move.terminated or move.truncated for move in moves):
            self._marks.append((seconds, "episode"))
        self.last_change, self._moves = seconds, self._moves + len(moves)

    def _raw(self, part: object) -> msgspec.Raw:
        data = encoded(part)
        self._bytes += len(data)
        return msgspec.Raw(data)


def _light(pane: Pane) -> Pane:
    """Ghosts are only there to be seen, so they need few digits."""
    ghosts = coarse(np.clip(pane.ghosts, -FARTHEST, FARTHEST)).tolist() if pane.ghosts else ()
    return replace(pane, estimates=None, ghosts=tuple(map(tuple, ghosts)))


def _light_chart(chart: Chart) -> Chart:
    series = []
    for one in chart.series:
        episodes, returns = np.array(sorted(one.points), float).reshape(-1, 2).T
        points = zip(episodes.tolist(), coarse(returns).tolist(), strict=True)
        series.append(replace(one, points=tuple(points)))
    return replace(chart, series=tuple(series))
