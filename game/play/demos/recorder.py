"""Chooses what a demo keeps of the snapshots on screen. It runs on the frame loop, so it only copies."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from agents.values.estimates import Estimates
from game.play.jobs import Job
from game.play.snapshot import Chart, Pane, Snapshot
from game.worlds.catalogue import outline_of
from game.worlds.env import Move

TABLE_SECONDS = 0.2  # between copies of a small table
_SMALL_TABLE = 600  # entries. Both the wait and the bytes a second grow with the square root of any more
_QUICK_TO_COPY = 50_000  # entries
_UNANNOUNCED_SECONDS = 1.0  # a table can change with no step to show for it, as when learning from a demo
_CHART_SECONDS = 0.25
_BLUR_SECONDS = 0.05  # between frames that are too fast to follow
_READABLE_PACE = 0.03
_MOST_ROWS = 64


class Row(msgspec.Struct, frozen=True, array_like=True):
    """One row of a table, to the last digit."""

    number: int
    q: tuple[float, ...]
    visits: tuple[int, ...]
    value: float | None  # the critic's


@dataclass(frozen=True)
class Take:
    """One moment to store. Of a pane's estimates, only what is in `tables` and `rows` may be read."""

    seconds: float
    snapshot: Snapshot
    tables: tuple[Estimates | None, ...]  # for each pane, where a whole table is due
    rows: tuple[tuple[Row, ...], ...]  # for each pane, those that the step on show changed
    copying: tuple[Job[None], ...] = ()  # they fill its big tables: wait for them before reading


def table_seconds(entries: int) -> float:
    return TABLE_SECONDS * math.sqrt(max(entries / _SMALL_TABLE, 1))


class Recorder:
    def __init__(self, store: Callable[[Take], object]) -> None:
        self._store = store
        self._seen: Snapshot | None = None
        self._taken: Take | None = None
        self._unstored = False
        self._panes: list[_Follower] = []
        self._chart: tuple[float, Chart | None] = (-math.inf, None)
        self.waiting: list[Move] = []  # seen, and not yet stored

    @property
    def copying(self) -> bool:
        """Whether training must stand still, or a big table would be a mixture of two moments."""
        return any(follower.copying and not follower.copying.done for follower in self._panes)

    def see(self, seconds: float, snapshot: Snapshot, room: bool = True) -> None:
        """Call every frame, even with the same snapshot. With no `room`, only its moves are kept."""
        if snapshot is not self._seen:
            self._seen, self._unstored = snapshot, True
            self.waiting += snapshot.moves
            for follower in self._panes:
                follower.unchecked = True
        if room and not self._blurred(seconds, snapshot):
            self._take(seconds, snapshot)

    def finish(self, seconds: float) -> None:
        """Store whatever was being held back."""
        if self._seen:
            self._take(seconds, self._seen, last=True)

    def _blurred(self, seconds: float, snapshot: Snapshot) -> bool:
        if not self._taken or snapshot.pace or self.waiting or seconds - self._taken.seconds >= _BLUR_SECONDS:
            return False
        before = self._taken.snapshot
        same_words = (before.overlays, before.scoreboard) == (snapshot.overlays, snapshot.scoreboard)
        return same_words and before.level is snapshot.level

    def _take(self, seconds: float, snapshot: Snapshot, last: bool = False) -> None:
        count = len(snapshot.panes)
        self._panes = self._panes[:count] + [_Follower() for _ in range(count - len(self._panes))]
        pairs = list(zip(self._panes, snapshot.panes, strict=True))
        tables = tuple(follower.table(seconds, pane, last) for follower, pane in pairs)
        since, chart = self._chart
        if snapshot.chart is not chart and (last or not snapshot.chart or seconds - since >= _CHART_SECONDS):
            self._chart, self._unstored = (seconds, snapshot.chart), True
        if self._unstored or any(tables):
            rows = tuple(follower.rows(snapshot, pane) for follower, pane in pairs)
            kept = replace(snapshot, chart=self._chart[1], moves=tuple(self.waiting))
            copying = tuple(follower.copying for follower in self._panes if follower.copying)
            self._taken, self._unstored, self.waiting = Take(seconds, kept, tables, rows, copying), False, []
            self._store(self._taken)


class _Follower:
    """Follows the table of one pane."""

    def __init__(self) -> None:
        self.unchecked = True  # it has been drawn since it was copied
        self.copying: Job[None] | None = None
        self._estimates: Estimates | None = None
        self._progress: object = None
        self._copied = -math.inf
        self._changed: list[int] = []

    def table(self, seconds: float, pane: Pane, last: bool) -> Estimates | None:
        estimates, progress = pane.estimates, (pane.title, [actor.serial for actor in pane.actors])
        if estimates is None or self._estimates is None or _form(estimates) != _form(self._estimates):
            self._changed = []
        else:
            wait, replaced = table_seconds(estimates.q.size), estimates.q is not self._estimates.q
            if replaced and pane.actors:
                wait = TABLE_SECONDS  # another agent's
            elif not replaced and progress == self._progress:
                wait = max(wait, _UNANNOUNCED_SECONDS)
            if not self.unchecked or (seconds - self._copied < wait and not last):
                return None
        self._estimates, self._progress, self._copied, self.unchecked = estimates, progress, seconds, False
        if estimates is None:
            return None
        visits = estimates.visits if estimates.computed else np.empty_like(estimates.visits)
        critic = None if estimates.critic is None else np.empty_like(estimates.critic)
        copy = Estimates(
            np.empty_like(estimates.q), visits, None, critic, estimates.stochastic, estimates.initial
        )
        if estimates.q.size <= _QUICK_TO_COPY:
            _fill(copy, estimates)
        else:  # it would cost a frame
            self.copying = Job(lambda job: _fill(copy, estimates))
        return copy

    def rows(self, snapshot: Snapshot, pane: Pane) -> tuple[Row, ...]:
        """So that, between tables, a maze's cells agree with the formula under it."""
        level, estimates, earlier = snapshot.level, pane.estimates, self._changed
        if not (estimates and pane.step_detail and snapshot.pace >= _READABLE_PACE):
            return ()
        if not (outline := outline_of(level)).counts:  # a state is then many rows
            return ()
        cells = [actor.move.state for actor in pane.actors if actor.move]
        self._changed = [
            *map(outline.row_of, cells),
            *pane.step_detail.rows[:_MOST_ROWS],
        ]
        numbers = sorted({*self._changed, *earlier})  # a step back undoes the rows of the step shown before
        values = [None] * len(numbers) if estimates.critic is None else estimates.critic[numbers].tolist()
        q, visits = map(tuple, estimates.q[numbers].tolist()), map(tuple, estimates.tries(numbers).tolist())
        return tuple(map(Row, numbers, q, visits, values))


def _fill(copy: Estimates, estimates: Estimates) -> None:
    copy.q[:] = estimates.q
    if not estimates.computed:
        copy.visits[:] = estimates.tries()
    if copy.critic is not None:
        copy.critic[:] = estimates.critic


def _form(estimates: Estimates) -> object:
    return estimates.q.shape, estimates.stochastic, estimates.critic is None, estimates.computed
