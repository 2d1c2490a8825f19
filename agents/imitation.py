"""Makes what a teacher showed the greedy policy, for any method. Its own rule then carries on from there."""

import numpy as np

from agents.parts import Parts
from agents.support.arrays import Floats, Ints, row_max

_SURE = 4.0  # an actor's preference for a shown action, and against the others
_INCLINED = 1.5


def follow(parts: Parts, states: Ints, actions: Ints, returns: Floats, margin: float) -> None:
    """A shown action is worth the return that followed it, and the others at least `margin` less."""
    for values in parts.of_returns:
        if values is parts.critic:
            values.weights[states, 0] = returns
        else:
            values.weights[states] = np.minimum(values.weights[states], returns[:, None] - margin)
            values.weights[states, actions] = returns
    if _has_actor(parts):
        preferences = parts.policy.weights
        preferences[states] = np.minimum(preferences[states], -_SURE)
        preferences[states, actions] = _SURE


def loosen(parts: Parts, states: Ints) -> None:
    """An actor that stayed sure of a route would never try anything better."""
    if _has_actor(parts):
        _replace(parts.policy.weights, states, parts.policy.weights[states].clip(-_INCLINED, _INCLINED))


def imitate(parts: Parts, rows: Ints, actions: Ints, margin: float) -> None:
    """For want of a route, each of the (moves, width) rows ranks the actions by how often they were shown."""
    counts = np.zeros(parts.policy.weights.shape)
    np.add.at(counts, (rows, actions[:, None]), 1)
    seen = np.unique(rows)
    rarity = 1 - counts[seen] / row_max(counts[seen])[:, None]
    if _has_actor(parts):
        _replace(parts.policy.weights, seen, _INCLINED * (1 - 2 * rarity))
        return
    ranked = row_max(parts.policy.weights[seen])[:, None] - margin * rarity
    for values in parts.of_returns:
        _replace(values.weights, seen, ranked)


def _has_actor(parts: Parts) -> bool:
    return all(values is not parts.policy for values in parts.of_returns)


def _replace(weights: Floats, rows: Ints, entries: Floats) -> None:
    """An action that is not feasible keeps its −∞."""
    weights[rows] = np.where(np.isneginf(weights[rows]), -np.inf, entries)
