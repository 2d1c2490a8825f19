"""Which column of a table is which, by the headings that people give them."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from agents.support.errors import InputError
from game.files.mdps.imported import POMDP

_STATE = "(state|s|st|node|obs|observation|zustand|etat|état|estado)"
_BEFORE = "(from|current|curr|cur|source|src|origin|start|starting|initial|old|this|present)"
_AFTER = "(to|next|new|target|destination|dest|dst|successor|succ|end|ending|result|resulting|final)"
_ROLES = {
    "state": rf"{_BEFORE}?{_STATE}|{_STATE}({_BEFORE}|t|0)|{_BEFORE}|i",
    "action": r"(a|act|action|decision|choice|control|move|u|aktion|acción|accion)(t|taken)?",
    "next state": rf"{_AFTER}{_STATE}|{_STATE}({_AFTER}|prime|p|2|1|t1)|{_AFTER}|ns|j|folgezustand",
    "probability": r"(transition|trans)?(p|pr|prob|proba|probs|probability|chance|likelihood)|t"
    "|wahrscheinlichkeit",
    "reward": r"(expected|immediate|mean)?(r|rew|reward|payoff|profit|belohnung)(t|t1)?",
    "cost": r"(expected|immediate|mean)?cost",
    "ends": r"(is)?(done|terminal|terminated|ended|ends)",
}
_NEEDED = ("state", "action", "next state", "probability", "reward")
_BRACKETS = re.compile(r"(?<=\w) ?(?:\([^()]*\)|\[[^][]*\])")  # as in P(s'|s,a)
_PRIMES = re.compile("['′’`´]|_$")
MOST_LINES_ABOVE = 30


class Headings(NamedTuple):
    roles: tuple[str | None, ...]  # of each column; None for one that is not read
    notes: tuple[str, ...] = ()


def _role(heading: str) -> str | None:
    word = re.sub(r"[\W_]", "", _PRIMES.sub("prime", _BRACKETS.sub("", heading.strip().casefold())))
    words = word, re.sub(r"^id|(id|idx|index|name|s)$", "", word)
    return next((role for each in words for role, known in _ROLES.items() if re.fullmatch(known, each)), None)


def are_headings(cells: Sequence[str]) -> bool:
    """A map's cells can be S, A, P and R, or start and end, so those alone do not count."""
    found = {role: cell.strip().casefold() for cell in cells[:100] if (role := _role(cell[:100]))}
    telling = sum(cell.startswith(("action", "prob", "next", "state")) for cell in found.values())
    return (len(found) > 3 and max(map(len, found.values())) > 1) or (len(found) > 1 and telling > 0)


def split_headings(line: str) -> tuple[str, list[str]] | None:
    """The delimiter and the headings, if the line has them."""
    line = _BRACKETS.sub("", line[:2000]).replace("\0", "")
    for delimiter in "\t;,| ":
        cells = line.split() if delimiter == " " else next(csv.reader([line], delimiter=delimiter), [])
        if are_headings(cells):
            return delimiter, cells
    return None


def headings_of(cells: Sequence[str], line: int) -> Headings:
    cells = [cell.strip() for cell in cells]
    roles = [_role(cell) for cell in cells]
    words = [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]
    if {"s1", "s2"} <= set(words) and "state" not in roles:
        roles[words.index("s1")] = "state"
    # A vague heading, such as `t` or `end`, gives way to a plain one.
    for index, word in enumerate(words):
        if roles.count(roles[index]) > 1 and word in ("t", "i", "j", "u", "start", "end", "final", "source"):
            roles[index] = "ends" if word in ("end", "final") else None
    for index, role in enumerate(roles):
        if role and (first := roles.index(role)) < index:
            if seen := next((cells[at] for at in (first, index) if words[at].startswith("obs")), None):
                raise InputError(f'line {line}: the column "{seen}" makes this {POMDP}')
            raise InputError(f'line {line}: "{cells[first]}" and "{cells[index]}" could both be the {role}')
    if {"reward", "cost"} <= set(roles):
        raise InputError(f"line {line}: there are columns for both a reward and a cost; keep one")
    unread = ", ".join(f'"{cell}"' for cell, role in zip(cells, roles, strict=True) if cell and not role)
    if missing := [
        role for role in _NEEDED if role not in roles and (role != "reward" or "cost" not in roles)
    ]:
        raise InputError(
            f"line {line}: there is no column for the {' or the '.join(missing)}"
            + f" (not understood: {unread})" * bool(unread)
            + f"; a table of transitions has the headings {', '.join(_NEEDED)}"
        )
    notes = [f"these columns are not read: {unread}"] * bool(unread)
    return Headings(tuple(roles), (*notes, *["a cost is read as a negative reward"] * ("cost" in roles)))
