"""The level of `world = "mdp"`."""

import difflib
from functools import cache
from typing import Any, ClassVar, Self

import msgspec
import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.worlds.finite.table.chances import normalised
from game.worlds.finite.table.transitions import (
    Transitions,
    from_rows,
    in_order,
    is_whole,
    name_of,
    number_of,
)
from game.worlds.level import Level

_MOST_ROWS_WRITTEN = 500_000  # more stay as columns, which are far quicker to read back
_MOST_SEARCHED = 20_000  # names, for the one that was meant


class TableLevel(Level, frozen=True, kw_only=True, tag="mdp"):
    bulky_key: ClassVar[str] = "transitions"

    start: str | dict[str, float] | None = None  # None is evenly, in any state that has an action
    positions: dict[str, tuple[float, float]] = msgspec.field(default_factory=dict)  # in the diagram
    variables: tuple[str, ...] = ()  # what the numbers in its states' names stand for
    transitions: Transitions

    @classmethod
    def packed(cls, data: dict[str, Any]) -> dict[str, Any]:
        """A file's data, with its rows made columns and its names text."""
        data = dict(data)
        if isinstance(rows := data.get("transitions"), list | tuple):
            if not isinstance(states := data.pop("states", ()), list | tuple):
                raise InputError("states must be a list of names")
            data["transitions"] = from_rows(rows, states)
        if isinstance(start := data.get("start"), dict):
            data["start"] = {
                name_of(name, "start"): number_of(chance, f"start.{name}") for name, chance in start.items()
            }
        elif start is not None:
            data["start"] = name_of(start, "start")
        return data

    def written(self) -> dict[str, Any]:
        """The keys that are written otherwise than they are held: the inverse of `packed`."""
        table = self.transitions
        if len(table) > _MOST_ROWS_WRITTEN:
            return {}
        rows, typed = list(table.rows()), cache(_typed)
        implied = in_order([row.state for row in rows] + [row.next_state for row in rows])
        listed = [[*map(typed, row[:3]), *map(_short, row[3:5]), *[True] * row.ends] for row in rows]
        states = {} if tuple(implied) == table.states else {"states": list(map(_typed, table.states))}
        return states | {"transitions": listed}

    def cleaned(self) -> Self:
        level = self.replace(transitions=self.transitions.checked())
        states, chances = level.starting()
        if not np.isfinite(list(self.positions.values())).all():
            raise InputError("positions must be finite numbers")
        if chances is None:
            return level
        names = [self.transitions.states[state] for state in states]
        return level.replace(start=dict(zip(names, chances.tolist(), strict=True)))

    def with_key(self, name: str, value: Any) -> Self:
        return super().with_key(name, self.packed({name: value})[name])

    def same_world(self, other: Level) -> bool:
        return isinstance(other, TableLevel) and Level.same_world(
            self.replace(positions=other.positions, variables=other.variables), other
        )

    def rules(self) -> dict[str, Any]:
        table, (states, chances) = self.transitions, self.starting()
        columns = table.columns
        state_rank, action_rank = (np.argsort(np.argsort(names)) for names in (table.states, table.actions))
        ranks = state_rank[columns.state], action_rank[columns.action], state_rank[columns.next_state]
        rows = np.array([*ranks, columns.probability.round(12), columns.reward + 0.0, columns.ends])
        odds = np.full(len(states), 1 / len(states)) if chances is None else chances
        return {
            "start": sorted(zip((table.states[state] for state in states), odds.round(12), strict=True)),
            "transitions": (sorted(table.states), sorted(table.actions), rows.T[np.lexsort(rows)].tobytes()),
        }

    def starting(self) -> tuple[Ints, Floats | None]:
        """Where episodes begin and, if the level gives them, with what chances."""
        if self.start is None:
            return np.flatnonzero(self.transitions.action_counts), None
        if isinstance(self.start, str):
            return np.array([self._start_number(self.start, 1.0)]), None
        states = np.array([self._start_number(*entry) for entry in self.start.items()], np.int64)
        given = np.array(list(self.start.values()), np.float64)
        chances, wrong = normalised(given, np.zeros(len(given), np.int64), 1)
        if wrong[0] or not len(given):
            raise InputError(f"start: the chances add up to {given.sum():.6g}, not 1")
        return states[chances > 0], chances[chances > 0]

    def _start_number(self, name: str, chance: float) -> int:
        table = self.transitions
        if (state := table.numbers.get(name)) is None:
            close = difflib.get_close_matches(name, table.states[:_MOST_SEARCHED], n=1)
            hint = f'; did you mean "{close[0]}"?' if close else ""
            raise InputError(f'start: there is no state "{name}"{hint}')
        if not 0 <= chance <= 1:
            raise InputError(f'start: the chance of "{name}" is {chance:g}, but must be from 0 to 1')
        if chance and not table.action_counts[state]:
            raise InputError(f'start: "{name}" has no action, so an episode cannot begin there')
        return state


def _typed(name: str) -> str | int:
    return int(name) if is_whole(name) else name


def _short(number: float) -> float:
    return int(number) if number.is_integer() else number
