"""Values together with the best actions, however far off the rewards are.

Discounting makes a distant reward so faint that it can be lost in two ways: in the last digits of the cost
of walking for ever, or below the smallest float. Each is met by solving an equivalent problem as well.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.exact.backup import action_values, best_actions, ranked, term_sizes
from agents.exact.evaluation import policy_values
from agents.exact.graph import Report
from agents.exact.optimal import optimal_values
from agents.model import Model

_CROWDED = 1e-11, 1e-3  # gaps from the worth of walking for ever that are small, but more than rounding
FAINT = 1e-100  # a share of the largest value, safely above the rarest chance that elimination keeps
_LARGEST = 1e120  # a magnified reward is held to this, which still outweighs every faint one

Solver = Callable[[Model, Ints], Floats]  # the values of a model of these states of the whole


class Solution(NamedTuple):
    values: Floats
    q: Floats  # exactly the best actions equal the highest of their row


def solve(model: Model, gamma: float, policy: Floats | None = None, report: Report | None = None) -> Solution:
    """Of the optimal policy, or of the one given as (states, actions) probabilities."""

    def solver(part: Model, states: Ints) -> Floats:
        if policy is None:
            return optimal_values(part, gamma, report=report)
        return policy_values(part, gamma, policy[states], report)

    values, best = _magnifying(model, gamma, solver)
    if gamma < 1 and (usual := _usual_reward(model)):
        for_ever = usual / (1 - gamma)
        gap = np.abs(values / for_ever - 1)
        if ((gap > _CROWDED[0]) & (gap < _CROWDED[1])).any():
            # Taking one number off every value changes no ranking, and leaves all the digits for the rest.
            shifted = model._replace(reward=model.reward - np.where(model.ended, for_ever, usual))
            best = np.where((gap < 0.5)[:, None], _magnifying(shifted, gamma, solver)[1], best)
    return Solution(values, ranked(action_values(model, gamma, values), best))


def _usual_reward(model: Model) -> float:
    """What a move to another state mostly pays."""
    walking = ~model.ended & (model.next_state != np.arange(len(model.reward))[:, None])
    return float(np.median(model.reward[walking])) if walking.any() else 0.0


def _magnifying(model: Model, gamma: float, solver: Solver) -> tuple[Floats, Bools]:
    """Values and best actions. States whose values are too faint are solved again, with rewards magnified."""
    states, unit = np.arange(len(model.reward)), 1.0
    values, best = np.empty(len(states)), np.empty((len(states), len(model.probability)), np.bool_)
    while True:
        found = solver(model, states)
        values[states] = found * unit
        best[states] = best_actions(action_values(model, gamma, found), term_sizes(model, gamma, found))
        least = FAINT * np.abs(found).max(where=np.isfinite(found), initial=0.0)
        faint = np.abs(found) < least
        if not found[faint].any():
            return values, best
        model, states, unit = _part(model, gamma, found, faint, least), states[faint], unit * least


def _part(model: Model, gamma: float, values: Floats, kept: Bools, unit: float) -> Model:
    """The kept states alone, with rewards in that unit. A move to another ends, and is paid its value."""
    next_state, ended = model.next_state[kept], model.ended[kept]
    leaves = ~ended & ~kept[next_state]
    reward = model.reward[kept] + np.where(leaves, gamma * values[next_state], 0.0)
    reward = np.clip(reward, -_LARGEST * unit, _LARGEST * unit) / unit
    renumbered = np.maximum(np.cumsum(kept, dtype=np.int32) - 1, 0)
    return Model(renumbered[next_state], reward, ended | leaves, model.probability)
