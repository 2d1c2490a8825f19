"""`mdp`: a level from arrays, from Gymnasium's table, or from rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from agents.support.errors import InputError
from game.api.python.arguments import Value, refusal, text
from game.api.python.calls import public, warn
from game.api.python.levels import Level, configured
from game.files.levels import Opened
from game.files.mdps.environment import from_table
from game.files.mdps.imported import Imported, likely_typos
from game.files.mdps.in_memory import from_listed_rows, from_matrices, is_sparse


@public
def mdp(P: Any, R: Any = None, gamma: Value = None, *, name: str = "mdp", **settings: Value) -> Level:
    """Any finite MDP, from one of:

    - pymdptoolbox's arrays, dense or sparse: `P` is (A, S, S), and `R` is (S,), (S, A) or (A, S, S);
    - Gymnasium's `env.unwrapped.P`, or the environment itself, which brings its starts too;
    - rows of (state, action, next state, probability, reward).

    Other keywords are as for `load`, such as `start`.
    """
    read = _read(P, R)
    for typo in (typos := likely_typos(read.level)):
        warn(typo)
    level = Level(Opened(read.level, text("name", name), notes=(*read.notes[1:], *typos), imported=True))
    _warn_of_renumbering(level, read.action_names)
    return configured(level, settings | {"gamma": gamma}, mdp)[0]


def _read(table: Any, rewards: Any) -> Imported:
    if rewards is not None:
        return from_matrices(table, rewards)
    if isinstance(table, list | tuple | Mapping) and not table:
        raise InputError("P is empty")
    if env := getattr(table, "unwrapped", None):
        if not hasattr(env, "P"):
            raise InputError(f"{type(env).__name__} has no table `P` of its transitions")
        return from_table(env.P, getattr(env, "initial_state_distrib", None))
    if isinstance(table, Mapping):
        return from_table(table, None)
    if hasattr(table, "__array__"):  # a data frame too, which would iterate over its headings
        table = np.asarray(table)
    if isinstance(table, str | bytes) or not isinstance(table, Iterable) or getattr(table, "ndim", 1) == 0:
        raise refusal("P", "arrays, Gymnasium's table or rows (`load` opens a file)", table)
    entries = table.tolist() if isinstance(table, np.ndarray) and table.ndim == 2 else list(table)
    first = entries[0] if entries else ()
    if isinstance(first, Mapping) or _depth(first) == 3:
        return from_table(entries, None)
    if is_sparse(first) or _depth(first) == 2:
        raise InputError("P holds a matrix for each action, so it needs the rewards too: mdp(P, R)")
    return from_listed_rows(entries)


def _depth(nested: Any) -> int:
    if isinstance(nested, np.ndarray):
        return nested.ndim
    return 1 + _depth(nested[0]) if isinstance(nested, list | tuple) and nested else 0


def _warn_of_renumbering(level: Level, given: tuple[str, ...]) -> None:
    """Whoever numbered their actions from 0 will index the results by those numbers."""
    if (
        given[0] == "0"
        and all(map(str.isdigit, given))
        and level.actions != tuple(map(str, range(len(given))))
    ):
        warn(
            "results number the actions otherwise than you did; level.action_name(state, action) gives yours"
        )
