"""An MDP's transitions, held as columns so that millions of them are cheap to keep, compare and save."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.declare import Declaration
from agents.support.errors import InputError
from game.worlds.finite.table.chances import normalised

MOST_TRANSITIONS = 10_000_000
LONGEST_NAME = 200
_LARGEST_REWARD = 1e15
_WHOLE = re.compile(r"-?[0-9]{1,18}")
_THOUSANDS = re.compile(r" *[-−+]?[1-9][0-9]{0,2},[0-9]{3} *")
_STORED = ("<i4", "<i4", "<i4", "<f8", "<f8", "?")

Place = Callable[[int], str]  # where a row stands in its file, in words


class Row(NamedTuple):
    state: str
    action: str
    next_state: str
    probability: float
    reward: float
    ends: bool = False  # the episode, even though the next state has actions


class Columns(NamedTuple):
    """States and actions are given by the numbers of their names."""

    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    ends: Bools


class Transitions(Declaration, frozen=True, kw_only=True, dict=True):
    """Make one with `transitions_of` or `from_rows`. Rows keep the order in which they were given."""

    states: tuple[str, ...]
    actions: tuple[str, ...]
    state: bytes
    action: bytes
    next_state: bytes
    probability: bytes
    reward: bytes
    ends: bytes

    def __len__(self) -> int:
        return len(self.ends)

    def __repr__(self) -> str:
        return f"<{len(self):,} transitions among {len(self.states):,} states>"

    @property
    def columns(self) -> Columns:
        """Read-only views."""
        stored = (getattr(self, name) for name in Columns._fields)
        return Columns._make(map(np.frombuffer, stored, _STORED))

    def rows(self) -> Iterator[Row]:
        for state, action, next_state, *rest in zip(*(each.tolist() for each in self.columns), strict=True):
            yield Row(self.states[state], self.actions[action], self.states[next_state], *rest)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the states, by name."""
        return {name: number for number, name in enumerate(self.states)}

    @cached_property
    def action_counts(self) -> Ints:
        """How many are feasible in each state."""
        return np.bincount(pairs_of(self)[0] // len(self.actions), minlength=len(self.states))

    @cached_property
    def fingerprint(self) -> str:
        """Of the names."""
        names = "\n".join((*self.states, "", *self.actions))
        return f"{zlib.crc32(names.encode()):08x}"

    @cached_property
    def pairs_fingerprint(self) -> str:
        """Of the names, and of which actions each state has."""
        return f"{zlib.crc32(pairs_of(self)[0].astype('<i8').tobytes(), int(self.fingerprint, 16)):08x}"

    def checked(self) -> "Transitions":
        """One that was read back from a file, which could hold anything."""
        lengths = [len(getattr(self, name)) for name in Columns._fields]
        if lengths != [len(self) * np.dtype(kind).itemsize for kind in _STORED]:
            raise InputError("transitions has columns of different lengths")
        return transitions_of(self.states, self.actions, self.columns)


def quoted(name: str) -> str:
    """For a message. What a terminal would take for a command is spelt out."""
    return f'"{name}"' if name.isprintable() else repr(name)


def numbered_place(row: int) -> str:
    return f"transition {row + 1:,}"


def check_count(transitions: int) -> None:
    if transitions > MOST_TRANSITIONS:
        raise InputError(f"has more than the limit of {MOST_TRANSITIONS:,} transitions")


def transitions_of(
    states: Sequence[str], actions: Sequence[str], columns: Columns, place: Place = numbered_place
) -> Transitions:
    """Every table comes through here, and is refused with the place and the cause of its first fault."""
    state, action, next_state, probability, reward, ends = columns
    check_count(len(state))
    if not len(state):
        raise InputError("has no transitions")
    _check_names(states, "state")
    _check_names(actions, "action")

    def refuse(bad: Bools, values: Any, cause: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            raise InputError(f"{place(row)}: {cause.format(values[row])}")

    for noun, numbers, names in (
        ("state", state, states),
        ("action", action, actions),
        ("next state", next_state, states),
    ):
        cause = f"there is no {noun} {{}}; they are numbered from 0 to {len(names) - 1}"
        refuse((numbers < 0) | (numbers >= len(names)), numbers, cause)
    refuse(probability < 0, probability, "the probability is {:g}, but a chance cannot be negative")
    refuse(~(probability <= 1 + 1e-6), probability, "the probability is {:g}, but must be from 0 to 1")
    cause = f"the reward is {{:g}}, but must be a number within ±{_LARGEST_REWARD:g}"
    refuse(~(np.abs(reward) <= _LARGEST_REWARD), reward, cause)

    pairs, pair = _grouped(state, action, len(states), len(actions))
    exact, wrong = normalised(probability, pair, len(pairs))
    if wrong.any():
        first = int(wrong[pair].argmax())
        others = int(wrong.sum()) - 1
        raise InputError(
            f"{place(first)}: the chances of action {quoted(actions[action[first]])} in state "
            f"{quoted(states[state[first]])} add up to {probability[pair == pair[first]].sum():.6g}, not 1"
            + (f"; {others:,} more like it" if others else "")
        )
    kept = (state, action, next_state, exact, reward, ends)
    stored = {
        name: column.astype(kind, copy=False).tobytes()
        for name, column, kind in zip(Columns._fields, kept, _STORED, strict=True)
    }
    return Transitions(states=tuple(states), actions=tuple(actions), **stored)


def pairs_of(transitions: Transitions) -> tuple[Ints, Ints]:
    """The feasible pairs in order, each as state × actions + action, and the pair that each row is of."""
    columns = transitions.columns
    return _grouped(columns.state, columns.action, len(transitions.states), len(transitions.actions))


def _grouped(state: Ints, action: Ints, states: int, actions: int) -> tuple[Ints, Ints]:
    key = state.astype(np.int64) * actions + action
    if states * actions > 2 * len(key):
        return np.unique(key, return_inverse=True)
    used = np.zeros(states * actions, np.bool_)  # which needs no sorting
    used[key] = True
    return np.flatnonzero(used), (used.cumsum(dtype=np.int32) - 1)[key]


def _check_names(names: Sequence[str], noun: str) -> None:
    if not all(names) or max(map(len, names), default=0) > LONGEST_NAME:
        raise InputError(f"the name of each {noun} must have from 1 to {LONGEST_NAME} characters")
    if len(set(names)) < len(names):
        raise InputError(f"two {noun}s have the same name")


def is_whole(name: str) -> bool:
    return bool(_WHOLE.fullmatch(name)) and str(int(name)) == name


def in_order(names: Sequence[str]) -> list[str]:
    """Names, each once: whole numbers from the least, and then words as they came."""
    once = dict.fromkeys(names)
    return sorted(filter(is_whole, once), key=int) + [name for name in once if not is_whole(name)]


def name_of(value: object, what: str) -> str:
    """Names are text or whole numbers, and 1, 1.0 and "1" are the same one."""
    if isinstance(value, str) and value.strip():
        return value.strip()
    if isinstance(value, int | float | np.integer) and not isinstance(value, bool) and value % 1 == 0:
        return str(int(value))
    raise InputError(f"{what} must be text or a whole number, not {value!r}")


def number_of(value: object, what: str) -> float:
    """A number, or text such as 0.5, 0,5, 1/3 or 33%."""
    if isinstance(value, str) and _THOUSANDS.fullmatch(value):
        raise InputError(f"{what} {value} could be in thousands or have decimals; write it plainly")
    try:
        if isinstance(value, str):
            text = "".join(value.split()).replace("−", "-").replace("–", "-").replace(",", ".")
            above, _, below = text.removesuffix("%").partition("/")
            return float(above) / float(below or 1) / (100 if text.endswith("%") else 1)
        if isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool):
            return float(value)
    except (ValueError, ArithmeticError):
        pass
    raise InputError(f"{what} must be a number, not {value!r}")


def from_rows(
    rows: Sequence[Sequence[object]], states: Sequence[object] = (), place: Place = numbered_place
) -> Transitions:
    """From rows as a level file has them. Any `states` come first, in that order, even if in no row."""
    check_count(len(rows))
    if not rows:
        raise InputError("has no transitions")
    try:
        state, action, next_state, probability, reward, ends = _fields(
            rows, lru_cache(None, typed=True)(name_of)
        )
    except (InputError, TypeError):  # the cache takes no list for a name
        for index, row in enumerate(rows):
            try:
                _fields([row], name_of)
            except InputError as error:
                raise InputError(f"{place(index)}: {error}") from None
        raise
    given = [name_of(name, "each of states") for name in states]
    names, actions = list(dict.fromkeys(given + in_order(state + next_state))), in_order(action)
    numbers = _numbered(state, names), _numbered(action, actions), _numbered(next_state, names)
    columns = Columns(*numbers, np.array(probability), np.array(reward), np.array(ends))
    return transitions_of(names, actions, columns, place)


def _fields(rows: Sequence[Any], name: Callable[[object, str], str]) -> list[list[Any]]:
    """A column at a time, which is several times quicker than a row at a time."""
    listed = all(issubclass(kind, list | tuple) for kind in set(map(type, rows)))
    if not (listed and all(len(row) == 5 or list(row[5:]) in ([True], [False]) for row in rows)):
        raise InputError("a transition must be [state, action, next state, probability, reward]")
    names = enumerate(("the state", "the action", "the next state"))
    numbers = enumerate(("the probability", "the reward"), 3)
    return [
        *([name(row[at], what) for row in rows] for at, what in names),
        *(
            [row[at] if type(row[at]) is float else number_of(row[at], what) for row in rows]
            for at, what in numbers
        ),
        [len(row) > 5 and bool(row[5]) for row in rows],
    ]


def _numbered(column: Sequence[str], names: Sequence[str]) -> Ints:
    numbers = {name: number for number, name in enumerate(names)}
    return np.fromiter(map(numbers.__getitem__, column), np.int32, len(column))
