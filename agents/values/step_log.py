"""What an agent did in one step, for the screen. It is noted only while watched, to keep full speed quick."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Ints
from agents.support.jit import inline, record

_ROOM = 1 << 16  # changed rows


class Notes:
    watched: bool
    explored: bool
    changes: int  # to rows
    updates: int  # the fields below describe the first of them
    row: int
    action: int
    before: float
    alpha: float
    reward: float
    future: float
    after: float


class StepLog(NamedTuple):
    notes: Notes
    changed_rows: Ints

    def changed(self) -> Ints | None:
        """The rows that the step changed, or None if there were too many to list."""
        return self.changed_rows[: self.notes.changes] if self.notes.changes <= _ROOM else None

    @inline
    def note_choice(self, lane: int, explored: bool) -> None:
        if self.notes.watched and lane == 0:
            self.notes.explored = explored

    @inline
    def note_row(self, row: int) -> None:
        if self.notes.watched:
            self.changed_rows[self.notes.changes % _ROOM] = row
            self.notes.changes += 1

    @inline
    def note_entry(self, row: int, action: int, before: float, after: float) -> None:
        notes = self.notes
        if notes.watched and notes.updates == 0:
            notes.row, notes.action, notes.before, notes.after = row, action, before, after

    @inline
    def note_update(self, alpha: float, reward: float, future: float) -> None:
        """The numbers behind the entry that was just set."""
        notes = self.notes
        if notes.watched:
            if notes.updates == 0:
                notes.alpha, notes.reward, notes.future = alpha, reward, future
            notes.updates += 1


def new_step_log(compiled: bool) -> StepLog:
    return StepLog(record(Notes, compiled), np.zeros(_ROOM, np.int32))
