"""A table of transitions as a world."""

import re
from functools import cached_property
from typing import Self

import numpy as np

from agents.exact.mdp import MDP, mdp_of_columns
from agents.exact.ragged import places_among, solve_pairs
from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.worlds.finite.numbered import NumberedWorld
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import Transitions, pairs_of
from game.worlds.level import Level
from game.worlds.listing import Listing
from game.worlds.outline import Outline
from game.worlds.problem import Axis
from game.worlds.world import World

_FEW_ACTIONS = 16
_ROOM = 4  # entries of a table of states × actions for each transition...
_QUICK_EMPTY, _MOST_EMPTY = (
    10**6,
    2 * 10**7,
)  # ...and beyond those, what is quick to solve, and what is allowed
_NUMBERS = re.compile(r"[(\[]?-?[0-9]{1,9}(?:[,;] ?-?[0-9]{1,9}){0,2}[)\]]?")


class Table(NumberedWorld):
    level_type = TableLevel
    level: TableLevel

    def __init__(self, level: TableLevel) -> None:
        self.level = level
        self._table = level.transitions
        self.actions = _columns(self._table)

    @classmethod
    def outline(cls, level: Level) -> Outline:
        assert isinstance(level, TableLevel)
        table = level.transitions
        states, columns = len(table.states), _columns(table)
        # Where states number their own actions, the names alone do not say what a column stands for.
        names = table.fingerprint if columns is table.actions else table.pairs_fingerprint
        words = f"an MDP of {states:,} state{'s' * (states != 1)} (names {names})"
        return cls.outline_from(words, states, columns)

    def edited(self, level: Level) -> Self:
        assert isinstance(level, TableLevel)
        world = super().edited(level)
        if level.transitions == self._table:
            world._built = self._built
        return world

    @cached_property
    def _built(self) -> tuple[MDP, Ints | None]:
        """The MDP and, where states number their own actions, the name of each (state, action)."""
        table = self._table
        state, action, next_state, probability, reward, ends = table.columns
        size, named = (len(table.states), len(self.actions)), None
        if self._is_emptier_than(_MOST_EMPTY):
            widest = int(table.action_counts.argmax())
            raise InputError(
                f'"{table.states[widest]}" has {table.action_counts[widest]:,} actions, and a table with '
                f"room for them in all {size[0]:,} states is too large; only `qarcade solve`, with no "
                "--picture, --policy or --sweeps, can do without one"
            )
        if self.actions is not table.actions:
            pairs, pair = pairs_of(table)
            owner, name = np.divmod(pairs, len(table.actions))
            slot = places_among(owner)
            action, named = slot[pair], np.full(size, -1, np.int32)
            named[owner, slot] = name
        # Arrays can mark the end only by a state that loops for nothing (Sutton & Barto, section 3.4).
        absorbing = np.ones(size[0], np.bool_)
        absorbing[state[(next_state != state) | (reward != 0)]] = False
        ends = ends | absorbing[next_state]
        return mdp_of_columns(state, action, next_state, probability, reward, *size, ends), named

    def _is_emptier_than(self, entries: int) -> bool:
        return len(self._table.states) * len(self.actions) > entries + _ROOM * len(self._table)

    def ragged_optimum(self, gamma: float) -> Listing | None:
        if not self._is_emptier_than(_QUICK_EMPTY):
            return None
        table, (pairs, pair) = self._table, pairs_of(self._table)
        owner, name = np.divmod(pairs, len(table.actions))
        values, q, best = solve_pairs(owner, pair, table.columns[2:], len(table.states), gamma)
        known = np.ones(len(values), np.bool_)
        return Listing(values, known, owner, q, best, lambda at: [table.actions[each] for each in name[at]])

    @property
    def mdp(self) -> MDP:
        return self._built[0]

    @cached_property
    def _starting(self) -> tuple[Ints, Floats | None]:
        return self.level.starting()

    @property
    def starts(self) -> Ints:
        return self._starting[0]

    @property
    def start_chances(self) -> Floats | None:
        return self._starting[1]

    def state_name(self, state: int) -> str:
        return self._table.states[state]

    @cached_property
    def state_numbers(self) -> dict[str, int]:
        return self._table.numbers

    def action_name(self, state: int, action: int) -> str:
        named = self._built[1]
        if named is None or named[state, action] < 0:
            return self.actions[action]
        return self._table.actions[named[state, action]]

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        """Names such as 7 or (3, 4) are numbers, if every state that has an action is so named."""
        found = []
        for name, stands in zip(self._table.states, self.standing.tolist(), strict=True):
            found.append(re.findall(r"-?[0-9]+", name) if _NUMBERS.fullmatch(name) else [])
            if stands and not found[-1]:
                return ()
        if len(sizes := set(map(len, found)) - {0}) != 1:
            return ()
        size = sizes.pop()
        numbers = np.array([each or ["nan"] * size for each in found], np.float64)
        titles = ("state",) if size == 1 else ("first number", "second number", "third number")
        return tuple(map(Axis, (*self.level.variables, *titles[len(self.level.variables) :]), numbers.T))

    def rows_kept_from(self, other: World) -> tuple[Ints, Ints] | None:
        if not isinstance(other, Table):
            return None
        theirs = np.array([other.state_numbers.get(name, -1) for name in self._table.states])
        if len(theirs) == len(other._table.states):  # a new name in the place of a lost one is a renaming
            renamed = [
                at
                for at in np.flatnonzero(theirs < 0).tolist()
                if other.state_name(at) not in self.state_numbers
            ]
            theirs[renamed] = renamed
        return np.flatnonzero(theirs >= 0), theirs[theirs >= 0]

    def has_actions_of(self, level: Level) -> bool:
        assert isinstance(level, TableLevel)
        ours, theirs = self._table, level.transitions
        return ours is theirs or ours.pairs_fingerprint == theirs.pairs_fingerprint

    def entries_kept_from(self, other: World) -> Ints:
        """Actions go by their names in each state, and one new name for one lost is a renaming."""
        assert isinstance(other, Table)
        kept = []
        for state, theirs in zip(*self.rows_kept_from(other) or ((), ()), strict=True):
            now, before = (
                {world.action_name(at, action): action for action in world.feasible_actions(at)}
                for world, at in ((self, state), (other, theirs))
            )
            new, lost = now.keys() - before.keys(), before.keys() - now.keys()
            if len(new) == len(lost) == 1:
                before[new.pop()] = before.pop(lost.pop())
            kept += [(state, theirs, action, before[name]) for name, action in now.items() if name in before]
        return np.array(kept, np.int64).reshape(-1, 4).T


def _columns(table: Transitions) -> tuple[str, ...]:
    """A column for each name, unless states share so few names that most of a table would be empty."""
    widest = int(table.action_counts.max())
    if len(table.actions) <= max(2 * widest, _FEW_ACTIONS):
        return table.actions
    return tuple(f"action {number + 1}" for number in range(widest))
