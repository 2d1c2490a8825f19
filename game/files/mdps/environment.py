"""An installed Gymnasium environment that has a table `P`. Making one runs its code, so no file may ask."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from agents.support.errors import InputError
from game.files.mdps.imported import Imported, imported
from game.worlds.finite.table.transitions import check_count, from_rows, in_order, name_of

PREFIX = "gym:"


def read(name: str) -> Imported:
    try:
        import gymnasium
    except ImportError:
        raise InputError("needs Gymnasium; install it with `pip install gymnasium`") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            env = gymnasium.make(name).unwrapped
    except Exception as error:  # an environment can raise anything
        raise InputError(f"Gymnasium cannot make it: {error}") from None
    with env:
        table, chances = getattr(env, "P", None), getattr(env, "initial_state_distrib", None)
    if table is None:
        hint = "; the level `blackjack` has the same game" * name.startswith("Blackjack")
        raise InputError(f"has no table `P` of its transitions{hint}")
    return from_table(table, chances)


def from_table(table: Any, chances: Any) -> Imported:
    """`chances` are those of starting in each state, or None."""
    try:
        rows = _rows(table)
        names = in_order([name_of(state, "a state") for state, _ in _entries(table)])
    except (TypeError, ValueError):
        raise InputError("its `P[state][action]` is no list of (chance, next state, reward, ended)") from None
    transitions = from_rows(rows, names, lambda row: "P[{}][{}]".format(*rows[row]))
    start = None
    if chances is not None:
        total = float(np.sum(chances))
        start = {str(state): float(chances[state]) / total for state in np.flatnonzero(chances)}
    return imported(transitions, "a Gymnasium table", start=start)


def _entries(listed: Any) -> Any:
    return listed.items() if isinstance(listed, Mapping) else enumerate(listed)


def _rows(table: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    for state, actions in _entries(table):
        own = [
            (state, action, next_state, chance, reward, bool(ended))
            for action, outcomes in _entries(actions)
            for chance, next_state, reward, ended in outcomes
            if chance
        ]
        # Gymnasium writes a terminal state as one whose every action ends there for nothing.
        if any((row[2], *row[4:]) != (state, 0, True) for row in own):
            rows += own
        check_count(len(rows))
    return rows
