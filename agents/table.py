"""The table of action values, and the few helpers through which every rule reads and changes it.

A state is the rows of the table that stand for it: one row for a maze cell, or a few overlapping tiles for
a physical state. Its Q is the mean over those rows. So each rule is written once for all worlds.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from agents.arrays import Floats, Ints
from agents.jit import inline, record
from agents.luck import Purpose, Stream, stream
from agents.schedule import Dials

State = Any  # a tuple or an array of row numbers
_TOUCHED_ROOM = 1 << 16
_ROUNDING = 1e-8  # what is left of a change below this is not worth sharing out


@dataclass(frozen=True)
class Shape:
    """All that an agent is told about a world."""

    rows: int
    actions: int
    width: int = 1  # rows to a state
    lanes: int = 1  # copies of the world that train at once


class Step(NamedTuple):
    """One transition. Only `terminated` ends the future; `truncated` just means that time ran out."""

    state: State
    action: int
    reward: float
    next_state: State
    terminated: bool
    truncated: bool
    lane: int  # which copy of the world it happened in


class Report:
    """What a rule did in one step. It is filled in only while `watched`, to keep full speed quick."""

    watched: bool
    explored: bool
    touched: int  # rows changed, as listed in Table.touched
    updates: int  # the fields below describe the first of them
    row: int
    action: int
    before: float
    alpha: float
    reward: float
    gamma: float
    future: float
    after: float


class Table(NamedTuple):
    q: Floats  # (rows, actions)
    visits: Ints  # (rows, actions): real steps since α was last raised
    actions: Any  # 0, 1, ...; a tuple where the compiler should know how many there are
    dials: Dials
    luck: Stream
    carry: Ints  # (lanes,): a rule's own number, which is zeroed when an episode begins
    report: Report
    touched: Ints


def new_table(shape: Shape, seed: int = 0, compiled: bool = True) -> Table:
    return Table(
        q=np.zeros((shape.rows, shape.actions)),
        visits=np.zeros((shape.rows, shape.actions), np.int64),
        # Physical worlds share one compiled loop whatever their number of actions.
        actions=tuple(range(shape.actions)) if shape.width == 1 else np.arange(shape.actions),
        dials=record(Dials, compiled),
        luck=stream(seed, Purpose.EXPLORATION, compiled),
        carry=np.zeros(shape.lanes, np.int64),
        report=record(Report, compiled),
        touched=np.zeros(_TOUCHED_ROOM, np.int32),
    )


def rescale_values(table: Table, before: tuple[float, float]) -> None:
    """Stretch Q from the values that were possible under another γ to those that are now.

    The greedy policy stays as it is, and going back to that γ undoes it.
    """
    (was_lowest, was_highest), dials = before, table.dials
    if np.isinf(was_highest):
        was_highest = max(table.q.max(), dials.highest_value)
    if np.isfinite(dials.highest_value) and before != (dials.lowest_value, dials.highest_value):
        stretch = (dials.highest_value - dials.lowest_value) / (was_highest - was_lowest)
        table.q[:] = dials.lowest_value + stretch * (table.q - was_lowest)


@inline
def q_value(table: Table, state: State, action: int) -> float:
    total = table.q[state[0], action]
    for index in range(1, len(state)):
        total += table.q[state[index], action]
    return total / len(state)


@inline
def adjust(table: Table, state: State, action: int, change: float) -> None:
    """Add `change` to Q(state, action)."""
    for index in range(len(state)):
        table.q[state[index], action] += change
    if table.report.watched:
        for index in range(len(state)):
            table.touched[table.report.touched % _TOUCHED_ROOM] = state[index]
            table.report.touched += 1


@inline
def adjust_value(table: Table, state: State, action: int, change: float) -> None:
    """`adjust`, shared out so that no tile passes the possible values while another has room.

    Equal shares would also lift neighbours that are worth the most already, and the max would then
    bootstrap on that excess until Q was far beyond any return.
    """
    if len(state) > 1:
        owed, with_room = change * len(state), len(state)
        while with_room and abs(owed) > _ROUNDING:
            share, with_room = owed / with_room, 0
            for index in range(len(state)):
                taken = possible_part(table, state[index], action, share)
                table.q[state[index], action] += taken
                owed -= taken
                with_room += taken == share
        change = owed / len(state) if abs(owed) > _ROUNDING else 0.0
    adjust(table, state, action, change)


@inline
def possible_part(table: Table, row: int, action: int, change: float) -> float:
    """As much of `change` as one row can take without leaving the possible values, or straying further."""
    value, dials = table.q[row, action], table.dials
    return min(max(change, min(dials.lowest_value - value, 0.0)), max(dials.highest_value - value, 0.0))


@inline
def count_visit(table: Table, state: State, action: int) -> None:
    for index in range(len(state)):
        table.visits[state[index], action] += 1


@inline
def learning_rate(table: Table, state: State, action: int) -> float:
    """α, which by default falls as this pair gets visited."""
    visits = table.visits[state[0], action]
    for index in range(1, len(state)):
        visits += table.visits[state[index], action]
    dials = table.dials
    return max(dials.alpha_floor, dials.alpha / (1.0 + dials.alpha_fade * visits / len(state)))


@inline
def move_toward(table: Table, state: State, action: int, reward: float, future: float) -> float:
    """Q ← Q + α·(reward + γ·future − Q). Returns the error in the brackets."""
    before = q_value(table, state, action)
    alpha = learning_rate(table, state, action)
    if len(state) > 1:  # a table that was filled from elsewhere may hold values that no return can reach
        future = min(max(future, table.dials.lowest_value), table.dials.highest_value)
    error = reward + table.dials.gamma * future - before
    adjust_value(table, state, action, alpha * error)
    report = table.report
    if report.watched:
        if report.updates == 0:
            report.row, report.action = state[0], action
            report.before, report.alpha, report.reward = before, alpha, reward
            report.gamma, report.future = table.dials.gamma, future
            report.after = q_value(table, state, action)
        report.updates += 1
    return error
