"""What an agent did in one step, for the screen. It is noted only while watched, to keep full speed quick."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline
from agents.support.records import record

_ROOM = 1 << 16  # changed rows
_ENTRIES = 1 << 12
ACTION, BEFORE, AFTER, REWARD, FUTURE, SLOT = range(6)  # what is noted of each entry that a step sets


class Notes:
    watched: bool
    explored: bool
    changes: int  # to rows
    entries: int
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
    entries: Floats  # its last row takes any overflow

    def written(self) -> Floats:
        """The first few thousand entries that the step set, in order."""
        return self.entries[: self.notes.entries]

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
        if notes.watched:
            if notes.updates == 0:
                notes.row, notes.action, notes.before, notes.after = row, action, before, after
            place, entries = notes.entries, self.entries
            entries[place, ACTION], entries[place, BEFORE], entries[place, AFTER] = action, before, after
            notes.entries += place < _ENTRIES

    @inline
    def note_recall(self, slot: int) -> None:
        """Where in the replay buffer the next entry's transition comes from."""
        if self.notes.watched:
            self.entries[self.notes.entries, SLOT] = slot

    @inline
    def note_update(self, alpha: float, reward: float, future: float) -> None:
        """The numbers behind the entry that was just set."""
        notes = self.notes
        if notes.watched:
            if notes.updates == 0:
                notes.alpha, notes.reward, notes.future = alpha, reward, future
            notes.updates += 1
            if notes.entries < _ENTRIES:
                self.entries[notes.entries - 1, REWARD] = reward
                self.entries[notes.entries - 1, FUTURE] = future


def new_step_log(compiled: bool) -> StepLog:
    return StepLog(record(Notes, compiled), np.zeros(_ROOM, np.int32), np.zeros((_ENTRIES + 1, 6)))
