"""Features of a state and an action that mean the same in any level with a goal, and learning with them."""

from collections.abc import Callable, Iterator

import numpy as np

from agents.support.arrays import Floats
from game.play.exercises.solution import Solution
from game.play.exercises.tables import Tables

_COUNT = 4  # a constant, moves nearer the goal, the chance of a pit, and the goal's nearness
_NEAR = 0.9  # what each move from the goal multiplies its nearness by
_ALPHA, _EPSILON, _LONGEST = 0.05, 0.3, 200
Features = dict[int, Floats]  # for each state, a row for each of its actions


def features_of(tables: Tables) -> Features:
    """A goal is an ending that pays as well as any ending does, and a pit is any other."""
    endings = [o[2] for row in tables.values() for outcomes in row.values() for o in outcomes if o[3]]
    prize = max(endings, default=0.0)
    away = _moves_from_goal(tables, prize)

    def of_outcome(state: int, landing: int, reward: float, ended: bool) -> tuple[float, ...]:
        if ended:
            return (1, 1, 0, 1) if reward == prize else (1, 0, 1, 0)
        if state not in away or landing not in away:
            return 1, 0, 0, 0
        return 1, np.sign(away[state] - away[landing]), 0, _NEAR ** away[landing]

    return {
        state: np.array(
            [sum(o[0] * np.array(of_outcome(state, *o[1:]), float) for o in each) for each in row.values()]
        ).reshape(-1, _COUNT)
        for state, row in tables.items()
    }


def _moves_from_goal(tables: Tables, prize: float) -> dict[int, int]:
    """By each action's likeliest outcome."""
    sources: dict[int | None, list[int]] = {}
    for state, row in tables.items():
        for _, landing, reward, ended in map(max, row.values()):
            if not ended or reward == prize:
                sources.setdefault(None if ended else landing, []).append(state)
    away = dict.fromkeys(sources.get(None, ()), 1)
    for state in (queue := list(away)):
        for source in sources.get(state, ()):
            if source not in away:
                away[source] = away[state] + 1
                queue.append(source)
    return away


class Linear:
    """A solution's two functions, with what they return checked."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution

    def value(self, weights: Floats, features: Floats) -> float:
        returned = self._solution.function("q_value")(weights.copy(), features.copy())
        if not isinstance(returned, int | float | np.number):
            raise self._solution.fault("q_value", "must return one number")
        return float(returned)

    def update(self, weights: Floats, features: Floats, reward: float, after: Floats, *rest: float) -> Floats:
        """Changing the weights in place does as well as returning them."""
        own = weights.copy()
        returned = self._solution.function("update")(own, features.copy(), reward, after.copy(), *rest)
        new = own if returned is None else returned
        return self._solution.vector("update", new, len(weights), "weights")


def episodes(
    tables: Tables, features: Features, gamma: float, update: Callable[..., Floats], seed: int
) -> Iterator[Floats]:
    """The weights after each ε-greedy episode, from random starts."""
    rng, weights = np.random.default_rng(seed), np.zeros(_COUNT)
    starts = [state for state, row in tables.items() if row]
    while True:
        state = starts[rng.integers(len(starts))]
        for _ in range(_LONGEST):
            options = features[state]
            slot = rng.integers(len(options)) if rng.random() < _EPSILON else np.argmax(options @ weights)
            outcomes = list(tables[state].values())[slot]
            drawn = np.searchsorted(np.cumsum([each[0] for each in outcomes[:-1]]), rng.random(), "right")
            _, landing, reward, ended = outcomes[drawn]
            after = features[landing] if tables[landing] else np.zeros((1, _COUNT))
            weights, state = update(weights, options[slot], reward, after, ended, _ALPHA, gamma), landing
            if ended or not np.isfinite(weights).all():
                break
        yield weights
