"""The text format of `numStates`, `numActions`, `start`, `end`, `transition s a s′ r p` and `discount`."""

import re
from collections.abc import Iterable

import numpy as np

from agents.support.arrays import Ints
from agents.support.errors import InputError
from game.files.mdps.imported import Imported, checked_discount, imported, numbered_table
from game.files.mdps.rows import Rows
from game.worlds.finite.table.transitions import Columns, number_of

OPENING = re.compile(r"\s*num_?(?:states|actions)\b", re.IGNORECASE)
_ROLES = (None, "state", "action", "next state", "reward", "probability")
_KEYS = ("numstates", "numactions", "start", "end", "discount", "mdptype", "episodic", "continuing")
_INTEGER = re.compile(r"-?[0-9]{1,9}")

Keys = dict[str, tuple[str, list[str]]]  # the place of each, and the words after it


def read(blocks: Iterable[list[str]]) -> Imported:
    rows, first = Rows(_ROLES, " "), 1
    keys: Keys = {}
    for lines in blocks:
        for index in [index for index, line in enumerate(lines) if not line.startswith("transition ")]:
            if not lines[index].lstrip().lower().startswith("transition"):
                _note(keys, lines[index].partition("#")[0].split(), f"line {first + index:,}")
                lines[index] = ""
        rows.add_lines(lines, first)
        rows.check_count()
        first += len(lines)
    states, actions = _count(keys, "numStates"), _count(keys, "numActions")
    state, action, next_state = (
        _numbers(rows, role, size)
        for role, size in (("state", states), ("action", actions), ("next state", states))
    )
    # An end state ends the episode, whatever transitions are listed for it.
    kept = np.flatnonzero(~np.isin(state, _states(keys, "end", states)))
    columns = (
        state,
        action,
        next_state,
        rows.column("probability"),
        rows.column("reward"),
        rows.column("ends"),
    )
    table = numbered_table(
        states, Columns._make(column[kept] for column in columns), lambda row: rows.place(kept[row])
    )
    starts = dict.fromkeys(map(str, _states(keys, "start", states)))
    start = {name: 1 / len(starts) for name in starts} if len(starts) > 1 else next(iter(starts), None)
    gamma = None
    if "discount" in keys:
        place, words = keys["discount"]
        gamma = checked_discount(number_of(" ".join(words), f"{place}: the discount"), place)
    return imported(table, "a numStates file", gamma, start)


def _note(keys: Keys, words: list[str], place: str) -> None:
    if not words:
        return
    key = words[0].lower().replace("_", "").replace("gamma", "discount")
    if key not in _KEYS:
        known = "numStates, numActions, start, end, transition, mdptype or discount"
        raise InputError(f'{place}: begins with "{words[0][:40]}", and not with {known}')
    if key in keys:
        raise InputError(f"{place}: {words[0]} was given already, on {keys[key][0]}")
    keys[key] = place, words[1:]


def _count(keys: Keys, key: str) -> int:
    if key.lower() not in keys:
        raise InputError(f"has no line that gives {key}")
    place, words = keys[key.lower()]
    if len(words) != 1 or not _INTEGER.fullmatch(words[0]) or int(words[0]) < 1:
        raise InputError(f"{place}: {key} must be a whole number from 1 to 999,999,999")
    return int(words[0])


def _is_below(word: str, size: int) -> bool:
    return bool(_INTEGER.fullmatch(word)) and 0 <= int(word) < size


def _absent(place: str, noun: str, word: str, size: int) -> InputError:
    return InputError(f"{place}: there is no {noun} {word[:40]}; they are numbered from 0 to {size - 1}")


def _states(keys: Keys, key: str, states: int) -> list[int]:
    place, words = keys.get(key, ("", []))
    for word in (words := [] if words == ["-1"] else words):
        if not _is_below(word, states):
            raise _absent(f"{place}: {key}", "state", word, states)
    return list(map(int, words))


def _numbers(rows: Rows, role: str, size: int) -> Ints:
    codes, names = rows.column(role), rows.names(role)
    for code, name in enumerate(names):
        if not _is_below(name, size):
            raise _absent(rows.place(int((codes == code).argmax())), role, name, size)
    return np.array(list(map(int, names)), np.int32)[codes]
