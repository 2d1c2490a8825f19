"""Q for a finite world: one row for each state, with −∞ for the actions that are not feasible there."""

from typing import NamedTuple

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline, unsigned
from agents.values.feasible import EveryAction, Feasible
from agents.values.leaders import Leaders, NoLeaders
from agents.values.step_log import StepLog


class Table(NamedTuple):
    weights: Floats  # (states, actions)
    visits: Ints  # (states, actions), since α was last raised
    actions: tuple[int, ...] | Ints  # 0, 1, ...; a tuple's length is compiled in, which speeds up lookups
    log: StepLog
    feasible: EveryAction | Feasible
    leaders: Leaders | NoLeaders

    @inline
    def __getitem__(self, pair: tuple[int, int]) -> float:  # type: ignore[override]
        return self.weights.flat[pair[0] * len(self.actions) + pair[1]]

    @inline
    def __setitem__(self, pair: tuple[int, int], value: float) -> None:
        (state, action), place = pair, pair[0] * len(self.actions) + pair[1]
        if self.log.notes.watched:
            self.log.note_entry(state, action, self.weights[pair], value)
            self.log.note_row(state)
        self.weights.flat[place] = value
        self.leaders.note_value(state, action, value)

    @inline
    def feasible_count(self, state: int) -> int:
        return self.feasible.feasible_count(state)

    @inline
    def action_at(self, state: int, place: int) -> int:
        return self.feasible.action_at(state, place)

    @inline
    def add_to_row(self, row: int, action: int, change: float) -> None:
        self.weights[row, action] += change
        self.leaders.note_value(row, action, self.weights[row, action])
        self.log.note_row(row)

    @inline
    def rows_of(self, state: int) -> tuple[int]:
        return (state,)

    @inline
    def state_of(self, rows: Ints) -> int:
        return unsigned(rows[0])

    @inline
    def states_recur(self) -> bool:
        return True

    @inline
    def possible(self, value: float) -> float:
        return value

    def stretch(self, before: tuple[float, float]) -> None:
        """A table has no bounds: each entry finds its own way."""
