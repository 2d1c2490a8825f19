"""An MDP as a student's planner gets it, and small ones to probe it with."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from game.play.exercises.diagnosis import listed, number, tenths
from game.play.exercises.solution import Solution, brief
from game.worlds.problem import Problem

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Tables = dict[int, dict[int, list[Outcome]]]  # P[state][action], as in Gymnasium
Actions = list[int | None]  # one for each state, and None for a terminal one


def tables_of(problem: Problem) -> Tables:
    """A wall, where nobody can stand, is given as a terminal state."""
    mdp = problem.mdp
    return {
        state: {action: mdp.outcomes(state, action) for action in np.flatnonzero(feasible).tolist()}
        for state, feasible in enumerate(mdp.feasible & problem.standing[:, None])
    }


def literal(*states: list[list[Outcome]]) -> Tables:
    return {state: dict(enumerate(actions)) for state, actions in enumerate(states)}


def copied(tables: Tables) -> Tables:
    """So that a solution which changes them spoils nothing."""
    return {state: {action: list(each) for action, each in row.items()} for state, row in tables.items()}


def random_tables(rng: np.random.Generator, count: int) -> Iterator[Tables]:
    """Growing in size. Actions differ by state, one state is terminal, and two outcomes may share a state."""
    for index in range(count):
        states = 3 + index * 5 // count
        terminal, rewards = rng.integers(states), iter(tenths(rng, 9 * states).tolist())
        tables: Tables = {state: {} for state in range(states)}
        for state in set(tables) - {terminal}:
            for action in sorted(rng.permutation(4)[: rng.integers(1, 4)].tolist()):
                cuts = np.sort(1 + rng.permutation(9)[: rng.integers(3)])
                chances = (np.diff(cuts, prepend=0, append=10) / 10).tolist()
                tables[state][action] = [
                    (chance, landing, next(rewards), bool(landing == terminal or rng.random() < 0.15))
                    for chance, landing in zip(chances, rng.integers(states, size=3).tolist(), strict=False)
                ]
        yield tables


def row_in_words(tables: Tables, state: int) -> str:
    """As the student's code sees it."""

    def outcome(chance: float, landing: int, reward: float, ended: bool) -> str:
        return f"({number(chance)}, {landing}, {number(reward)}, {ended})"

    actions = (
        f"{action}: [{', '.join(outcome(*o) for o in each)}]" for action, each in tables[state].items()
    )
    return f"P[{state}] = {{{', '.join(actions)}}}"


def in_words(tables: Tables) -> str:
    return listed([row_in_words(tables, state) for state in tables])


def entries_of(solution: Solution, name: str, returned: Any, tables: Tables) -> list[Any]:
    """What a function returned as each state's action. What it says for a terminal state does not matter."""
    if returned is None:
        raise solution.fault(name, "returned nothing")
    try:
        whole = isinstance(returned, Mapping) or len(returned) == len(tables)
        chosen = [returned[state] if tables[state] else None for state in tables] if whole else []
        hash(tuple(chosen))  # a list of actions is not one
    except (LookupError, TypeError, ValueError):
        chosen = []
    if not chosen:
        raise solution.fault(name, f"must return an action for each state, not {brief(returned)}")
    return [entry.item() if isinstance(entry, np.generic) else entry for entry in chosen]


def actions_of(solution: Solution, name: str, returned: Any, tables: Tables) -> Actions:
    """The policy that a function returned, if its actions are all feasible."""
    chosen = entries_of(solution, name, returned, tables)
    if strays := [state for state, row in tables.items() if row and chosen[state] not in row]:
        cause = f"gave {brief(chosen[strays[0]])} for state {strays[0]}"
        raise solution.fault(name, f"{cause}, whose actions are {list(tables[strays[0]])}")
    return [None if action is None else int(action) for action in chosen]
