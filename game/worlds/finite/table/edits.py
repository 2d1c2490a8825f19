"""Changes to a table of transitions. Each gives a new level that is whole, or raises InputError."""

from collections.abc import Container, Iterator
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from agents.support.errors import InputError
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import Row, from_rows, name_of


class Part(NamedTuple):
    """A state, one of its actions, or that action's outcomes in one next state."""

    state: str
    action: str = ""
    next_state: str = ""

    def holds(self, row: Row) -> bool:
        return all(ours in ("", theirs) for ours, theirs in zip(self, row, strict=False))


def _with(level: TableLevel, rows: list[Row], states: list[str] | None = None) -> TableLevel:
    """Starts that can no longer be are dropped, and the rest share their chance."""
    if not rows:
        raise InputError("An MDP needs at least one action.")
    states, acting, start = states or list(level.transitions.states), {row.state for row in rows}, level.start
    if isinstance(start, dict):
        kept = {name: chance for name, chance in start.items() if name in acting}
        start = {name: chance / sum(kept.values()) for name, chance in kept.items()} or rows[0].state
    elif start is not None and start not in acting:
        start = rows[0].state
    positions = {name: place for name, place in level.positions.items() if name in states}
    return level.replace(transitions=from_rows(rows, states), start=start, positions=positions).cleaned()


def _unused(names: Iterator[str], taken: Container[str]) -> str:
    return next(name for name in names if name not in taken)


def rows_of(level: TableLevel, part: Part) -> dict[int, Row]:
    """By their places in the table."""
    table, columns = level.transitions, level.transitions.columns
    found = {}
    for index in np.flatnonzero(columns.state == table.numbers[part.state]).tolist():
        _, action, next_state, *rest = (column[index].item() for column in columns)
        found[index] = Row(part.state, table.actions[action], table.states[next_state], *rest)
    return {index: row for index, row in found.items() if part.holds(row)}


def set_start(level: TableLevel, state: str, starts: bool) -> TableLevel:
    """Episodes then begin evenly among the starts."""
    others = [name for number in level.starting()[0] if (name := level.transitions.states[number]) != state]
    names = others + [state] * starts or [state]
    return level.replace(
        start=names[0] if len(names) == 1 else dict.fromkeys(names, 1 / len(names))
    ).cleaned()


def actions_in(level: TableLevel, state: str) -> list[str]:
    return list(dict.fromkeys(row.action for row in rows_of(level, Part(state)).values()))


def add_state(level: TableLevel) -> tuple[TableLevel, Part]:
    """It is terminal until it is given an action."""
    table = level.transitions
    name = _unused((letter + "′" * lap for lap in count() for letter in ascii_uppercase), table.numbers)
    return _with(level, list(table.rows()), [*table.states, name]), Part(name)


def add_action(level: TableLevel, state: str, next_state: str) -> tuple[TableLevel, Part]:
    name = _unused((f"a{number}" for number in count(1)), actions_in(level, state))
    return _with(level, [*level.transitions.rows(), Row(state, name, next_state, 1.0, 0.0)]), Part(
        state, name
    )


def add_outcome(level: TableLevel, action: Part, next_state: str) -> tuple[TableLevel, Part]:
    """It gets an even share, and the others keep their proportions."""
    rows, action = list(level.transitions.rows()), Part(*action[:2])
    own = [index for index, row in enumerate(rows) if action.holds(row)]
    rows.insert(own[-1] + 1, Row(action.state, action.action, next_state, 0.0, 0.0))
    return _with(level, _shared(rows, own[-1] + 1, 1 / (len(own) + 1))), action._replace(
        next_state=next_state
    )


def _shared(rows: list[Row], index: int, chance: float) -> list[Row]:
    """With that chance for one row, and the rest of 1 shared in proportion among its action's others."""
    others = [at for at, row in enumerate(rows) if row[:2] == rows[index][:2] and at != index]
    total, rows = sum(rows[at].probability for at in others), rows.copy()
    rows[index] = rows[index]._replace(probability=chance)
    for at in others:
        share = rows[at].probability / total if total else 1 / len(others)
        rows[at] = rows[at]._replace(probability=float(f"{(1 - chance) * share:.14g}"))
    return rows


def set_chance(level: TableLevel, index: int, chance: float) -> TableLevel:
    rows = list(level.transitions.rows())
    if not 0 <= chance <= 1:
        raise InputError("A chance must be from 0 to 1.")
    if chance != 1 and sum(row[:2] == rows[index][:2] for row in rows) == 1:
        raise InputError("This is the action's only outcome. Add another, to take the rest of the chance.")
    return _with(level, _shared(rows, index, chance))


def set_outcome(
    level: TableLevel, index: int, reward: float | None = None, next_state: str = ""
) -> TableLevel:
    rows = list(level.transitions.rows())
    row = rows[index]
    rows[index] = row._replace(
        reward=row.reward if reward is None else reward, next_state=next_state or row.next_state
    )
    return _with(level, rows)


def without_rows(level: TableLevel, gone: Container[int], states: list[str] | None = None) -> TableLevel:
    """What is left of each action shares its whole chance."""
    rows = [row for index, row in enumerate(level.transitions.rows()) if index not in gone]
    totals: dict[tuple[str, str], float] = {}
    for row in rows:
        totals[row[:2]] = totals.get(row[:2], 0.0) + row.probability
    kept = [
        row._replace(probability=float(f"{row.probability / totals[row[:2]]:.14g}"))
        for row in rows
        if totals[row[:2]]
    ]
    return _with(level, kept, states)


def without(level: TableLevel, part: Part) -> TableLevel:
    """A state takes the outcomes that lead to it along."""
    state = "" if part.action else part.state
    gone = {
        at for at, row in enumerate(level.transitions.rows()) if part.holds(row) or row.next_state == state
    }
    return without_rows(level, gone, [name for name in level.transitions.states if name != state])


def renamed(level: TableLevel, part: Part, name: str) -> tuple[TableLevel, Part]:
    table, name = level.transitions, name_of(name, "A name")
    if part.action:
        if name != part.action and name in actions_in(level, part.state):
            raise InputError(f"{part.state} already has an action called {name}.")
        rows = [row._replace(action=name) if row[:2] == part[:2] else row for row in table.rows()]
        return _with(level, rows), Part(part.state, name)
    if name != part.state and name in table.numbers:
        raise InputError(f"There is already a state called {name}.")

    def now(old: str) -> str:
        return name if old == part.state else old

    start = level.start
    start = {now(old): p for old, p in start.items()} if isinstance(start, dict) else start and now(start)
    level = level.replace(start=start, positions={now(old): at for old, at in level.positions.items()})
    rows = [row._replace(state=now(row.state), next_state=now(row.next_state)) for row in table.rows()]
    return _with(level, rows, list(map(now, table.states))), Part(name)
