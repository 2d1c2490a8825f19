"""Values together with the best actions, however far off the rewards are.

Discounting makes a distant reward so faint that it can be lost in two ways: in the last digits of the cost
of walking for ever, or below the smallest float. Each is met by solving an equivalent problem as well.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.exact.backup import action_values, ranked, ranked_action_values
from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP, Layout
from agents.exact.optimal import optimal_values
from agents.support.arrays import Bools, Floats, Ints, row_max

_CROWDED = 1e-11, 1e-3  # gaps from the worth of walking for ever that are small, but more than rounding
_NEAR = 0.5  # the largest gap at which that worth counts as most of a value
_VAST = 50_000  # states; fewer are soon solved twice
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

    if gamma == 1 or not (usual := _usual_reward(mdp)):
        return _magnifying(mdp, gamma, solver)
    for_ever = usual / (1 - gamma)

    def shifted() -> Solution:
        """Taking one number off every value changes no ranking, and leaves all the digits for the rest."""
        rewards = mdp.reward - np.where(mdp.ended, for_ever, usual)
        return _magnifying(mdp._replace(reward=rewards), gamma, solver)

    if _is_vast(mdp, gamma, usual) and (policy is None or row_max(policy).all()):
        # Adding that number back loses no digits where it is most of the value, so only the others are left.
        rest = shifted()
        values, others = rest.values + for_ever, np.abs(rest.values / for_ever) >= _NEAR
        q = ranked(action_values(mdp, gamma, values), _best(rest.q))
        if len(states := np.flatnonzero(others)):
            values[states], q[states] = _magnifying(_part(mdp, gamma, values, others), gamma, solver, states)
        return Solution(values, q)
    values, q = _magnifying(mdp, gamma, solver)
    gap = np.abs(values / for_ever - 1)
    if ((gap > _CROWDED[0]) & (gap < _CROWDED[1])).any():
        q = ranked(q, _best(np.where((gap < _NEAR)[:, None], shifted().q, q)))
    return Solution(values, q)


def _is_vast(mdp: MDP, gamma: float, usual: float) -> bool:
    """A large map, most of which is over a horizon away from any end or unusual reward."""
    if mdp.states < _VAST or mdp.shared_chances() is None:
        return False
    unusual = np.count_nonzero(_moving(mdp) & (mdp.ended | (mdp.reward != usual)))
    return bool(unusual < mdp.states * (1 - gamma) ** 2)


def _moving(mdp: MDP) -> Bools:
    return mdp.next_state != mdp.by_outcome(np.arange(mdp.states, dtype=np.int32))


def _best(q: Floats) -> Bools:
    return q == row_max(q)[:, None]


def _usual_reward(mdp: MDP) -> float:
    """What a move to another state mostly pays, or 0 if a sample shows that rewards are all different."""
    sample = np.linspace(0, len(mdp.reward) - 1, min(_SAMPLE, len(mdp.reward))).astype(np.int64)
    if len(np.unique(mdp.reward[sample])) > _SAMPLE / 2:
        return 0.0
    walking = ~mdp.ended & _moving(mdp)
    return float(np.median(mdp.reward[walking])) if walking.any() else 0.0


def _magnifying(mdp: MDP, gamma: float, solver: Solver, in_whole: Ints | None = None) -> Solution:
    """States whose values are too faint are solved again, with rewards magnified."""
    part, states, unit = mdp, np.arange(mdp.states), 1.0
    in_whole = states if in_whole is None else in_whole
    values = found = solver(mdp, in_whole)
    q, best = ranked_action_values(mdp, gamma, values), None
    while True:
        least = FAINT * np.abs(found).max(where=np.isfinite(found), initial=0.0)
        faint = np.abs(found) < least
        if not found[faint].any():
            break
        part, states, unit = _part(part, gamma, found, faint), states[faint], unit * least
        part = part._replace(reward=np.clip(part.reward, -_LARGEST * least, _LARGEST * least) / least)
        found, best = solver(part, in_whole[states]), _best(q) if best is None else best
        values[states], best[states] = found * unit, _best(ranked_action_values(part, gamma, found))
    return Solution(values, q if best is None else ranked(ranked_action_values(mdp, gamma, values), best))


def _part(mdp: MDP, gamma: float, values: Floats, kept: Bools) -> MDP:
    """The kept states alone. A move to another ends, and is paid its value."""
    outcomes, (first, start, size, first_chance) = mdp.by_outcome(kept), mdp.layout
    next_state, ended = mdp.next_state[outcomes], mdp.ended[outcomes]
    leaves = ~ended & ~kept[next_state]
    reward = mdp.reward[outcomes] + np.where(leaves, gamma * values[next_state], 0.0)
    renumbered = np.maximum(np.cumsum(kept, dtype=np.int32) - 1, 0)
    moved = np.append(0, np.diff(first)[kept].cumsum()).astype(np.int32)
    start = start[kept] + (moved[:-1] - first[:-1][kept])[:, None]
    layout = Layout(moved, start, size[kept], first_chance[kept])
    return MDP(layout, mdp.probability, renumbered[next_state], reward, ended | leaves)
