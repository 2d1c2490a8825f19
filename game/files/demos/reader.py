"""Opens a demo. Only a list of its chunks stays in memory; the rest is read and checked when shown."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.files.demos.index import read_index
from game.files.demos.level_records import edited
from game.files.demos.records import CHUNK, EDIT, LARGEST_LEVEL, LEVEL, TABLE, decoded, inflated, next_record
from game.files.demos.schema import Body, Chunk, Edit, Frame, Table
from game.files.demos.tables import DIGITS, estimates_of, put_row
from game.files.storage import blaming
from game.play.demos.bounds import LARGEST, check_chart, check_snapshot, require
from game.play.demos.playback import Still
from game.play.snapshot import Chart, Snapshot
from game.worlds.catalogue import level_from, outline_of
from game.worlds.level import Level
from game.worlds.outline import Outline

Place = tuple[int, int]  # a chunk's number, and a frame's within it


class Demo:
    """For one thread at a time. As in a live run, the tables of a snapshot change when the next is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with blaming(path):
            self.index = read_index(path)
        self.duration, self.cut = self.index.duration, self.index.cut
        self._body = lru_cache(2)(self._read_body)
        self._level = lru_cache(4)(self._read_level)
        self._whole_level = lru_cache(1)(self._read_whole_level)
        self._exact = lru_cache(1)(self._read_table)
        self._tables: dict[int, tuple[tuple[int, Outline], Place, Estimates]] = {}  # by pane

    def at(self, seconds: float) -> Still:
        with blaming(self.path):
            return self._still(self._place(seconds))

    def step(self, seconds: float, steps: int) -> Still:
        """So many visible steps later, or earlier. A table or a curve that catches up is not a step."""
        with blaming(self.path):
            place, direction, left = self._place(seconds), 1 if steps > 0 else -1, abs(steps)
            while left and (following := self._neighbour(place, direction)):
                left -= _happening(self._frame(following)) != _happening(self._frame(place))
                place = following
            return self._still(place)

    def outline(self, seconds: float) -> Snapshot:
        """What was shown, but for its tables and its chart."""
        with blaming(self.path):
            return self._outline(self._frame(self._place(seconds)))

    def moments(self, report: Callable[[float], object] | None = None) -> Iterator[tuple[float, Snapshot]]:
        """The time and outline of every frame."""
        with blaming(self.path):
            for number in range(len(self.index.starts)):
                if report:
                    report(number / len(self.index.starts))
                for frame in self._body(number).frames:
                    yield frame.seconds, self._outline(frame)

    def _place(self, seconds: float) -> Place:
        number = max(bisect_right(self.index.starts, seconds) - 1, 0)
        frames = self._body(number).frames
        return number, max(bisect_right(frames, seconds, key=lambda frame: frame.seconds) - 1, 0)

    def _frame(self, place: Place) -> Frame:
        return self._body(place[0]).frames[place[1]]

    def _neighbour(self, place: Place, direction: int) -> Place | None:
        number, index = place[0], place[1] + direction
        if 0 <= index < len(self._body(number).frames):
            return number, index
        number += direction
        if not 0 <= number < len(self.index.starts):
            return None
        return number, 0 if direction > 0 else len(self._body(number).frames) - 1

    def _outline(self, frame: Frame) -> Snapshot:
        level, bounds = self._level(frame.level)
        snapshot = Snapshot(
            level, tuple(board.pane for board in frame.boards), frame.overlays, counters=frame.counters,
            scoreboard=frame.scoreboard, pace=frame.pace, moves=frame.moves, digits=DIGITS,
            plain=frame.plain,
        )  # fmt: skip
        check_snapshot(snapshot, bounds)
        return snapshot

    def _still(self, place: Place) -> Still:
        body, frame = self._body(place[0]), self._frame(place)
        snapshot, bounds = self._outline(frame), self._level(frame.level)[1]
        panes = (
            replace(pane, estimates=self._estimates(place, i, bounds))
            for i, pane in enumerate(snapshot.panes)
        )
        snapshot = replace(
            snapshot,
            panes=tuple(panes),
            exact=self._exact(frame.exact, bounds).q if frame.exact else None,
            chart=None if frame.chart is None else body.charts[frame.chart],
        )
        later = [other.seconds for other in body.frames[place[1] + 1 : place[1] + 2]]
        until = min([*later, *self.index.starts[place[0] + 1 : place[0] + 2], math.inf])
        return Still(frame.seconds, until, snapshot)

    def _estimates(self, place: Place, pane: int, bounds: Outline) -> Estimates | None:
        """The pane's table, with every row that has been replaced since."""
        frames = self._body(place[0]).frames
        offset = frames[place[1]].boards[pane].table
        if not offset:
            return None
        if offset == frames[place[1]].exact:
            return self._exact(offset, bounds)
        known = self._tables.pop(pane, None)
        if known and known[0] == (offset, bounds) and known[1] <= place:
            first, estimates = known[1][1] + 1 if known[1][0] == place[0] else 0, known[2]
        else:
            first, estimates = 0, self._read_table(offset, bounds)
        for frame in frames[first : place[1] + 1]:
            for board in frame.boards[pane : pane + 1]:
                for row in board.rows if board.table == offset and bounds.counts else ():
                    put_row(estimates, row)
        self._tables[pane] = (offset, bounds), place, estimates
        return estimates

    def _record(self, offset: int, *kinds: bytes) -> tuple[bytes, bytes]:
        require(offset < self.index.size, "a reference")
        with self.path.open("rb") as file:
            file.seek(offset)
            record = next_record(file)
        if record is None or record[0] not in kinds:
            raise InputError(f"is damaged: a record is missing at byte {offset:,}")
        return record

    def _read_body(self, number: int) -> Body:
        chunk = decoded(self._record(self.index.offsets[number], CHUNK)[1], Chunk)
        body = inflated(chunk.body, Body)
        times = [frame.seconds for frame in body.frames]
        require((times[0], times[-1]) == (self.index.starts[number], chunk.end), "a frame's time")
        require(all(first < second for first, second in pairwise(times)), "a frame's time")
        charts = [frame.chart for frame in body.frames if frame.chart is not None]
        require(all(0 <= chart < len(body.charts) for chart in charts), "a chart")
        for chart in body.charts:
            check_chart(chart)
        return replace(body, charts=tuple(map(_unclipped, body.charts)))

    def _read_level(self, offset: int) -> tuple[Level, Outline]:
        kind, payload = self._record(offset, LEVEL, EDIT)
        if kind == LEVEL:
            level = self._whole_level(offset)
        else:
            edit = inflated(payload, Edit)
            level = edited(self._whole_level(edit.base), edit)
        return level, outline_of(level)

    def _read_whole_level(self, offset: int) -> Level:
        return level_from(inflated(self._record(offset, LEVEL)[1], dict[str, Any], LARGEST_LEVEL))

    def _read_table(self, offset: int, bounds: Outline) -> Estimates:
        return estimates_of(decoded(self._record(offset, TABLE)[1], Table), bounds)


def _happening(frame: Frame) -> object:
    panes = [(board.pane.title, board.pane.actors, board.pane.trails) for board in frame.boards]
    return frame.level, panes, frame.overlays, frame.scoreboard


def _unclipped(chart: Chart) -> Chart:
    """Release 0.1.0 stored an infinite return, such as that of going round for ever, as a huge number."""
    series = (
        replace(each, points=tuple((x, y * math.inf if abs(y) > LARGEST / 4 else y) for x, y in each.points))
        for each in chart.series
    )
    return replace(chart, series=tuple(series))
