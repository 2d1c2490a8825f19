"""What every reader of an MDP ends with: a level, and notes on what was read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from agents.catalogue import Settings
from agents.support.errors import InputError
from game.play.coach.advice import counted
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import Columns, Place, Transitions, quoted, transitions_of
from game.worlds.level import Level

POMDP = "a POMDP, whose agent cannot see its state; Qarcade reads only MDPs, in which it can"
_MOST_NAMED = 3  # in a note
_MOST_COMPARED = 50_000  # names, in the search for typing mistakes
_SPARE_STATES = 100_000  # that no transition mentions


class Imported(NamedTuple):
    level: TableLevel
    notes: tuple[str, ...]

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.level.transitions.actions


def imported(
    table: Transitions,
    source: str,
    gamma: float | None = None,
    start: str | dict[str, float] | None = None,
    notes: Sequence[str] = (),
) -> Imported:
    level = TableLevel(transitions=table, start=start, agent=Settings(gamma=gamma))
    level.starting()
    terminal = np.flatnonzero(table.action_counts == 0)
    names = ", ".join(quoted(table.states[state]) for state in terminal[:_MOST_NAMED])
    ending = f"{len(terminal):,} terminal ({names}{', …' * (len(terminal) > _MOST_NAMED)})"
    if not names:
        ends = int(table.columns.ends.sum())
        ending = f"with episodes ending on {counted(ends, 'transition')}" if ends else "none terminal"
    sizes = f"{counted(len(table), 'transition')} among {counted(len(table.states), 'state')}"
    return Imported(level, (f"read as {source}: {sizes}, {ending}", *notes))


def numbered_table(states: int, columns: Columns, place: Place, least_actions: int = 0) -> Transitions:
    """Of states and actions that are known by their numbers."""
    if states > 2 * len(columns.state) + _SPARE_STATES:
        raise InputError(f"has {states:,} states, but only {len(columns.state):,} transitions")
    actions = np.union1d(np.unique(columns.action), np.arange(least_actions))
    columns = columns._replace(action=actions.searchsorted(columns.action).astype(np.int32))
    return transitions_of(list(map(str, range(states))), list(map(str, actions.tolist())), columns, place)


def checked_discount(gamma: float, place: str) -> float:
    if not 0 <= gamma <= 1:
        raise InputError(f"{place}: the discount is {gamma:g}, but must be from 0 to 1")
    return gamma


def likely_typos(level: Level) -> tuple[str, ...]:
    """A misspelt next state has no actions, and so would silently end the episode."""
    if not isinstance(level, TableLevel):
        return ()
    names, counts = level.transitions.states, level.transitions.action_counts
    terminal = [names[state] for state in np.flatnonzero(counts == 0)[:_MOST_COMPARED]]
    if not (terminal := [name for name in terminal if not name.isdecimal()]):
        return ()
    acting = [names[state] for state in np.flatnonzero(counts)[:_MOST_COMPARED]]
    same = {_folded(name): name for name in acting}
    near = {shorter: name for name in acting for shorter in _shortened(name)}
    sure = {name: same[_folded(name)] for name in terminal if _folded(name) in same}
    likely = {
        name: near[shorter]
        for name in terminal
        for shorter in _shortened(name)
        if shorter in near and _letters(name) != _letters(near[shorter]) and len(_letters(name)) > 1
    }
    # Many near misses are a way of naming, and not mistakes.
    found = sure | {
        name: meant for name, meant in likely.items() if len(likely) <= _MOST_NAMED and name not in sure
    }
    return tuple(
        f"{quoted(name)} has no actions, so it ends the episode; is it a typing mistake for {quoted(meant)}?"
        for name, meant in list(found.items())[:_MOST_NAMED]
    )


def _folded(name: str) -> str:
    return re.sub(r"[\s_]", "", name.casefold())


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def _shortened(name: str) -> Iterator[str]:
    """Two names share one of these if a letter is lost, added, changed or swapped with the next."""
    yield (name := _folded(name))
    if len(name) > 2:
        yield from (name[:index] + name[index + 1 :] for index in range(len(name)))
