"""The Bellman backup, one step at a time, as textbooks show it."""

import numpy as np

from agents.exact.mdp import MDP
from agents.support.arrays import Bools, Floats, row_max

_ROUNDING = 2e-13  # of a sum, as a share of the size of its terms


def targets(mdp: MDP, gamma: float, values: Floats) -> Floats:
    """r + γ V(next), for each outcome."""
    if gamma == 0:  # nothing times an infinite value is still nothing
        return mdp.reward
    return mdp.reward + np.where(mdp.ended, 0.0, (gamma * values).take(mdp.next_state))


def action_values(mdp: MDP, gamma: float, values: Floats) -> Floats:
    """Q(s, a) = Σ p · (r + γ V(next)), shaped (states, actions); −∞ where the action is not feasible."""
    return np.where(mdp.feasible, mdp.expected(targets(mdp, gamma, values)), -np.inf)


def sweep(mdp: MDP, gamma: float, values: Floats, policy: Floats | None = None) -> Floats:
    """Back up every state at once, under `policy` or else under the best action."""
    q = action_values(mdp, gamma, values)
    if policy is None:
        return np.where(row_max(mdp.feasible), row_max(q), 0.0)
    with np.errstate(invalid="ignore"):
        means = np.einsum("sa,sa->s", np.where(mdp.feasible & (policy > 0), q, 0.0), policy)
    return np.where(np.isnan(means), np.inf, means)  # +∞ outweighs −∞


def term_sizes(mdp: MDP, gamma: float, values: Floats) -> Floats:
    """Q with losses counted as gains. Rounding is a share of this, even where the terms of Q cancel."""
    return mdp.expected(targets(mdp._replace(reward=np.abs(mdp.reward)), gamma, np.abs(values)))


def best_actions(q: Floats, sizes: Floats | None = None) -> Bools:
    """Every action that only rounding can have set apart from the best, at any scale."""
    doubt = _ROUNDING * np.nan_to_num(np.abs(q) if sizes is None else sizes, posinf=0.0)
    return q + doubt >= row_max(q - doubt)[..., None]


def ranked(q: Floats, best: Bools) -> Floats:
    """Q with its last digits set so that exactly these actions equal the highest."""
    top = row_max(q)[..., None]
    return np.where(best, top, np.minimum(q, np.nextafter(top, -np.inf)))


def ranked_action_values(mdp: MDP, gamma: float, values: Floats) -> Floats:
    """Q from V, in which `==` finds every tie."""
    q = action_values(mdp, gamma, values)
    return ranked(q, best_actions(q, term_sizes(mdp, gamma, values)))
