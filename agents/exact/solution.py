"""Values together with the best actions, however far off the rewards are.

Discounting makes a distant reward so faint that it can be lost in two ways: in the last digits of the cost
of walking for ever, or below the smallest float. Each is met by solving an equivalent problem as well.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.exact.backup import action_values, best_actions, ranked, term_sizes
from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP, Layout
from agents.exact.optimal import optimal_values
from agents.support.arrays import Bools, Floats, Ints

_CROWDED = 1e-11, 1e-3  # gaps from the worth of walking for ever that are small, but more than rounding
FAINT = 1e-100  # a share of the largest value, safely above the rarest chance that elimination keeps
_LARGEST = 1e120  # a magnified reward is held to this, which still outweighs every faint one

Solver = Callable[[MDP, Ints], Floats]  # the values of a mdp of these states of the whole


class Solution(NamedTuple):
    values: Floats
    q: Floats  # exactly the best actions equal the highest of their row


def solve(mdp: MDP, gamma: float, policy: Floats | None = None, report: Heartbeat | None = None) -> Solution:
    """Of the optimal policy, or of the one given as (states, actions) probabilities."""

    def solver(part: MDP, states: Ints) -> Floats:
        if policy is None:
            return optimal_values(part, gamma, report=report)
        return policy_values(part, gamma, policy[states], report)

    values, best = _magnifying(mdp, gamma, solver)
    if gamma < 1 and (usual := _usual_reward(mdp)):
        for_ever = usual / (1 - gamma)
        gap = np.abs(values / for_ever - 1)
        if ((gap > _CROWDED[0]) & (gap < _CROWDED[1])).any():
            # Taking one number off every value changes no ranking, and leaves all the digits for the rest.
            shifted = mdp._replace(reward=mdp.reward - np.where(mdp.ended, for_ever, usual))
            best = np.where((gap < 0.5)[:, None], _magnifying(shifted, gamma, solver)[1], best)
    return Solution(values, ranked(action_values(mdp, gamma, values), best))


def _usual_reward(mdp: MDP) -> float:
    """What a move to another state mostly pays."""
    walking = ~mdp.ended & (mdp.next_state != mdp.by_outcome(np.arange(mdp.states)))
    return float(np.median(mdp.reward[walking])) if walking.any() else 0.0


def _magnifying(mdp: MDP, gamma: float, solver: Solver) -> tuple[Floats, Bools]:
    """Values and best actions. States whose values are too faint are solved again, with rewards magnified."""
    states, unit = np.arange(mdp.states), 1.0
    values, best = np.empty(len(states)), np.empty(mdp.feasible.shape, np.bool_)
    while True:
        found = solver(mdp, states)
        values[states] = found * unit
        best[states] = best_actions(action_values(mdp, gamma, found), term_sizes(mdp, gamma, found))
        least = FAINT * np.abs(found).max(where=np.isfinite(found), initial=0.0)
        faint = np.abs(found) < least
        if not found[faint].any():
            return values, best
        mdp, states, unit = _part(mdp, gamma, found, faint, least), states[faint], unit * least


def _part(mdp: MDP, gamma: float, values: Floats, kept: Bools, unit: float) -> MDP:
    """The kept states alone, with rewards in that unit. A move to another ends, and is paid its value."""
    outcomes, (first, start, size, first_chance) = mdp.by_outcome(kept), mdp.layout
    next_state, ended = mdp.next_state[outcomes], mdp.ended[outcomes]
    leaves = ~ended & ~kept[next_state]
    reward = mdp.reward[outcomes] + np.where(leaves, gamma * values[next_state], 0.0)
    reward = np.clip(reward, -_LARGEST * unit, _LARGEST * unit) / unit
    renumbered = np.maximum(np.cumsum(kept, dtype=np.int32) - 1, 0)
    moved = np.append(0, np.diff(first)[kept].cumsum()).astype(np.int32)
    start = start[kept] + (moved[:-1] - first[:-1][kept])[:, None]
    layout = Layout(moved, start, size[kept], first_chance[kept])
    return MDP(layout, mdp.probability, renumbered[next_state], reward, ended | leaves)
