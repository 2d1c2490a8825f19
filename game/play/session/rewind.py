"""The latest watched steps, to step back through. Looking back never changes the run."""

import dataclasses
import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from agents.support.arrays import Array, Ints
from agents.values.estimates import Estimates, Rows
from game.play.snapshot import Snapshot
from game.play.training.run import Run

DEPTH = 256
_ENTRIES_AT_ONCE = 100_000


@dataclass(frozen=True)
class _Patch:
    """Some rows of a run's tables, as they are on the other side of one step."""

    rows: Ints
    contents: list[Array]

    def swap(self, estimates: Estimates) -> None:
        for index, table in enumerate(_tables(estimates)):
            table[self.rows], self.contents[index] = self.contents[index], table[self.rows]


def _tables(estimates: Estimates) -> list[Array]:
    return [estimates.q, estimates.visits, *([] if estimates.critic is None else [estimates.critic])]


def _rows_of(estimates: Estimates, rows: Rows) -> list[Array]:
    """As a copy holds them, with all visits in one table."""
    return [estimates.q[rows], estimates.tries(rows), *(table[rows] for table in _tables(estimates)[2:])]


class History:
    """Keeps one copy of each run's tables, and for each step only the rows that it changed."""

    def __init__(self) -> None:
        self._steps: deque[tuple[Snapshot, list[_Patch]]] = deque(maxlen=DEPTH + 1)
        self._copies: list[Estimates] = []
        self._copying: Iterator[None] = iter(())
        self._copied_at: object = None
        self.back = 0  # how many steps ago the one on show is

    def __len__(self) -> int:
        return len(self._steps)

    def clear(self) -> None:
        self._steps.clear()
        self._copies, self._copying, self._copied_at, self.back = [], iter(()), None, 0

    def ready(self, runs: list[Run], deadline: float = math.inf) -> bool:
        """Copy their tables until the deadline. A big one takes frames, and any change starts it again."""
        if not self._steps and (state := [(run.steps, run.level) for run in runs]) != self._copied_at:
            self._copies, self._copying, self._copied_at = [], self._copy(runs), state
        return all(time.perf_counter() < deadline for _ in self._copying)

    def _copy(self, runs: list[Run]) -> Iterator[None]:
        """Yields between one band of rows and the next."""
        for run in runs:
            now = run.estimates()
            critic = None if now.critic is None else np.empty_like(now.critic)
            copy = dataclasses.replace(
                now,
                q=np.empty_like(now.q),
                visits=np.empty_like(now.visits),
                earlier_visits=None,
                critic=critic,
            )
            band = max(_ENTRIES_AT_ONCE // now.q.shape[1], 1)
            for first in range(0, len(now.q), band):
                if first:
                    yield
                rows = slice(first, first + band)
                for table, contents in zip(_tables(copy), _rows_of(now, rows), strict=True):
                    table[rows] = contents
            self._copies.append(copy)

    def add(self, runs: list[Run], snapshot: Snapshot) -> None:
        """Note the present, just after a watched step. To be called before the first one too."""
        touched = [run.touched_rows() for run in runs]
        if self._steps and any(rows is None for rows in touched):
            self.clear()
        if not self._steps:
            self.ready(runs)
            self._steps.append((snapshot, []))
            return
        patches = []
        for run, rows, copy in zip(runs, touched, self._copies, strict=True):
            assert run.last is not None and rows is not None
            rows = np.union1d(rows, run.world.encode(np.array([run.last[0].state], float)))
            patches.append(_Patch(rows, _rows_of(run.estimates(), rows)))
            patches[-1].swap(copy)
        self._steps.append((snapshot, patches))

    def step_back(self) -> bool:
        if self.back + 1 >= len(self._steps):
            return False
        self._swap()
        self.back += 1
        return True

    def step_forward(self) -> None:
        self.back -= 1
        self._swap()

    def to_present(self) -> None:
        while self.back:
            self.step_forward()

    def shown(self) -> Snapshot:
        snapshot = self._steps[-1 - self.back][0]
        panes = (
            replace(pane, estimates=copy) for pane, copy in zip(snapshot.panes, self._copies, strict=False)
        )
        return replace(snapshot, panes=tuple(panes))

    def _swap(self) -> None:
        for patch, copy in zip(self._steps[-1 - self.back][1], self._copies, strict=True):
            patch.swap(copy)
