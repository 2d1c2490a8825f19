"""The latest watched steps, to step back through. Looking back never changes the run."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from agents.support.arrays import Array, Ints
from agents.values.estimates import Estimates
from game.play.snapshot import Snapshot
from game.play.training.run import Run

DEPTH = 256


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


class History:
    """Keeps one copy of each run's tables, and for each step only the rows that it changed."""

    def __init__(self) -> None:
        self._steps: deque[tuple[Snapshot, list[_Patch]]] = deque(maxlen=DEPTH + 1)
        self._copies: list[Estimates] = []
        self.back = 0  # how many steps ago the one on show is

    def __len__(self) -> int:
        return len(self._steps)

    def clear(self) -> None:
        self._steps.clear()
        self._copies, self.back = [], 0

    def add(self, runs: list[Run], snapshot: Snapshot) -> None:
        """Note the present, just after a watched step. To be called before the first one too."""
        touched = [run.touched_rows() for run in runs]
        if not self._copies or any(rows is None for rows in touched):
            self.clear()
            self._copies = [run.estimates().copy() for run in runs]
            self._steps.append((snapshot, []))
            return
        patches = []
        for run, rows, copy in zip(runs, touched, self._copies, strict=True):
            assert run.last is not None and rows is not None
            rows = np.union1d(rows, run.world.encode(np.array([run.last[0].state], float)))
            now = run.estimates()
            contents = [now.q[rows], now.tries(rows), *([] if now.critic is None else [now.critic[rows]])]
            patches.append(_Patch(rows, contents))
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
