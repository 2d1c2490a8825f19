"""The Bellman backup, one step at a time, as textbooks show it."""

import numpy as np

from agents.arrays import Bools, Floats
from agents.model import Model

TOLERANCE = 1e-9
_BY_ACTION = "sm,am->sa"
_ROUNDING = 1e-13  # relative; it takes over from TOLERANCE where values are large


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


def best_actions(q: Floats) -> Bools:
    """Every action that the solver cannot tell from the best."""
    best = _row_max(q)[..., None]
    size = np.where(np.isfinite(best), np.abs(best), 0.0)
    return q >= best - (2 * TOLERANCE + _ROUNDING * size)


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
