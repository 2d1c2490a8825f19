"""Values together with the best actions, however far off the rewards are.

Discounting makes a distant reward so faint that it can be lost in two ways: in the last digits of the cost
of walking for ever, or below the smallest float. Each is met by solving an equivalent problem as well.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.exact.backup import ranked, ranked_action_values
from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP, Layout
from agents.exact.optimal import optimal_values
from agents.support.arrays import Bools, Floats, Ints, row_max

_CROWDED = 1e-11, 1e-3  # gaps from the worth of walking for ever that are small, but more than rounding
_SAMPLE = 200  # outcomes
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

    values, q = _magnifying(mdp, gamma, solver)
    if gamma < 1 and (usual := _usual_reward(mdp)):
        for_ever = usual / (1 - gamma)
        gap = np.abs(values / for_ever - 1)
        if ((gap > _CROWDED[0]) & (gap < _CROWDED[1])).any():
            # Taking one number off every value changes no ranking, and leaves all the digits for the rest.
            shifted = mdp._replace(reward=mdp.reward - np.where(mdp.ended, for_ever, usual))
            q = ranked(q, _best(np.where((gap < 0.5)[:, None], _magnifying(shifted, gamma, solver).q, q)))
    return Solution(values, q)


def _best(q: Floats) -> Bools:
    return q == row_max(q)[:, None]


def _usual_reward(mdp: MDP) -> float:
    """What a move to another state mostly pays, or 0 if a sample shows that rewards are all different."""
    sample = np.linspace(0, len(mdp.reward) - 1, min(_SAMPLE, len(mdp.reward))).astype(np.int64)
    if len(np.unique(mdp.reward[sample])) > _SAMPLE / 2:
        return 0.0
    walking = ~mdp.ended & (mdp.next_state != mdp.by_outcome(np.arange(mdp.states)))
    return float(np.median(mdp.reward[walking])) if walking.any() else 0.0


def _magnifying(mdp: MDP, gamma: float, solver: Solver) -> Solution:
    """States whose values are too faint are solved again, with rewards magnified."""
    part, states, unit = mdp, np.arange(mdp.states), 1.0
    values = found = solver(mdp, states)
    q, best = ranked_action_values(mdp, gamma, values), None
    while True:
        least = FAINT * np.abs(found).max(where=np.isfinite(found), initial=0.0)
        faint = np.abs(found) < least
        if not found[faint].any():
            break
        part, states, unit = _part(part, gamma, found, faint, least), states[faint], unit * least
        found, best = solver(part, states), _best(q) if best is None else best
        values[states], best[states] = found * unit, _best(ranked_action_values(part, gamma, found))
    return Solution(values, q if best is None else ranked(ranked_action_values(mdp, gamma, values), best))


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
