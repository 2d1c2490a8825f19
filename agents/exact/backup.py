"""The Bellman backup, one step at a time, as textbooks show it."""

import numpy as np

from agents.exact.mdp import MDP, fitted
from agents.support.arrays import Bools, Floats, row_max
from agents.support.jit import kernel, unsigned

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


def best_actions(q: Floats) -> Bools:
    """Every action that only rounding can have set apart from the best, at any scale."""
    doubt = _ROUNDING * np.nan_to_num(np.abs(q), posinf=0.0)
    return q + doubt >= row_max(q - doubt)[..., None]


def ranked(q: Floats, best: Bools) -> Floats:
    """Q with its last digits set so that exactly these actions equal the highest."""
    top = row_max(q)[..., None]
    return np.where(best, top, np.minimum(q, np.nextafter(top, -np.inf)))


def ranked_action_values(mdp: MDP, gamma: float, values: Floats) -> Floats:
    """Q from V, in which `==` finds every tie."""
    mdp.check()
    mdp.check_layout()
    q = np.empty(mdp.layout.size.shape)
    _rank(mdp, float(gamma), fitted(values, (mdp.states,)), q, np.empty(mdp.layout.size.shape[1]))
    return q


@kernel
def _rank(mdp: MDP, gamma: float, values: Floats, q: Floats, doubt: Floats) -> None:
    for state in range(len(q)):
        top = sure = -np.inf
        for action in range(len(doubt)):
            start, size, first = mdp.layout.span(state, action)
            total, terms = 0.0 if size else -np.inf, 0.0
            for index in range(size):
                outcome, chance = unsigned(start + index), mdp.probability[unsigned(first + index)]
                if chance > 0:
                    goes_on = gamma > 0 and not mdp.ended[outcome]
                    onward = gamma * values[unsigned(mdp.next_state[outcome])] if goes_on else 0.0
                    total += chance * (mdp.reward[outcome] + onward)
                    terms += chance * (abs(mdp.reward[outcome]) + abs(onward))
            # Rounding is a share of the terms, even where they cancel.
            doubt[action] = _ROUNDING * terms if terms < np.inf else 0.0
            q[state, action] = total = total if total == total else np.inf
            top, sure = max(top, total), max(sure, total - doubt[action])
        for action in range(len(doubt)):
            if q[state, action] + doubt[action] >= sure:
                q[state, action] = top
