"""The Bellman backup, one step at a time, as textbooks show it."""

import numpy as np

from agents.arrays import Bools, Floats
from agents.model import Model

_BY_ACTION = "sm,am->sa"
_ROUNDING = 2e-13  # of a sum, as a share of the size of its terms


def by_action(model: Model, per_move: Floats) -> Floats:
    """Each action's mean of some (states, moves) numbers. `@` would wake BLAS's threads, and be slower."""
    return np.einsum(_BY_ACTION, per_move, model.probability)


def action_values(model: Model, gamma: float, values: Floats) -> Floats:
    """Q(s, a) = Σ p · (r + γ V(next)), shaped (states, actions)."""
    outcomes = model.reward
    if gamma > 0:
        outcomes = np.where(model.ended, 0.0, (gamma * values).take(model.next_state))
        outcomes += model.reward
    return _expected(outcomes, model.probability, _BY_ACTION)


def sweep(model: Model, gamma: float, values: Floats, policy: Floats | None = None) -> Floats:
    """Back up every state at once, under `policy` or else under the best action."""
    q = action_values(model, gamma, values)
    return _row_max(q) if policy is None else _expected(q, policy, "sa,sa->s")


def term_sizes(model: Model, gamma: float, values: Floats) -> Floats:
    """Q with losses counted as gains. Rounding is a share of this, even where the terms of Q cancel."""
    return action_values(model._replace(reward=np.abs(model.reward)), gamma, np.abs(values))


def best_actions(q: Floats, sizes: Floats | None = None) -> Bools:
    """Every action that only rounding can have set apart from the best, at any scale."""
    doubt = _ROUNDING * np.nan_to_num(np.abs(q) if sizes is None else sizes, posinf=0.0)
    return q + doubt >= _row_max(q - doubt)[..., None]


def ranked(q: Floats, best: Bools) -> Floats:
    """Q with its last digits set so that exactly these actions equal the highest."""
    top = _row_max(q)[..., None]
    return np.where(best, top, np.minimum(q, np.nextafter(top, -np.inf)))


def ranked_action_values(model: Model, gamma: float, values: Floats) -> Floats:
    """Q from V, in which `==` finds every tie."""
    q = action_values(model, gamma, values)
    return ranked(q, best_actions(q, term_sizes(model, gamma, values)))


def _row_max(q: Floats) -> Floats:
    # numpy reduces a short last axis many times more slowly than a first one.
    return np.ascontiguousarray(np.moveaxis(q, -1, 0)).max(axis=0)


def _expected(outcomes: Floats, chances: Floats, axes: str) -> Floats:
    """A weighted sum in which an impossible infinity counts for nothing, and +∞ outweighs −∞."""
    infinite = np.isinf(outcomes)
    if not infinite.any():
        return np.einsum(axes, outcomes, chances)
    total = _expected(np.where(infinite, 0.0, outcomes), chances, axes)
    for infinity in (-np.inf, np.inf):
        total[_expected((outcomes == infinity).astype(np.float64), chances, axes) > 0] = infinity
    return total
