"""The best that any policy can do (Sutton & Barto, 2nd ed., chapter 4)."""

import numpy as np

from agents.arrays import Floats, Ints
from agents.exact.graph import Links, Report, any_in_row, leading_to, links_into
from agents.exact.improvement import improve
from agents.exact.undiscounted import undiscounted_values
from agents.model import Model


def optimal_values(
    model: Model, gamma: float, tolerance: float = 0.0, report: Report | None = None
) -> Floats:
    """V* of each state, as exact as rounding allows, or sooner to within a `tolerance`."""
    report = report or (lambda: None)
    links = links_into(model.next_state, model.probability.any(axis=0) & ~model.ended)
    order = _outward_from_goal(model, links)
    report()
    if gamma == 1:
        return undiscounted_values(model, links, order, tolerance, report)
    values = np.zeros(len(model.reward))
    allowed = np.ones((len(values), len(model.probability)), np.bool_)
    values[order] = improve(model, gamma, order, allowed, None, tolerance, report)
    return values


def _outward_from_goal(model: Model, links: Links) -> Ints:
    """Every state but the void ones, which end at once for nothing. Any order is right; this one is quick."""
    moves = model.reward.shape[1]
    waiting = any_in_row(~model.ended | (model.reward != 0))
    prizes = np.flatnonzero((model.ended | (model.reward > 0)) & waiting[:, None])
    rewards = model.reward.ravel()[prizes]
    near = leading_to(links, prizes[rewards == rewards.max(initial=-np.inf)] // moves)
    waiting[near] = False
    # Parts that are cut off from the best prize may have lesser ones.
    far = leading_to(links, prizes[waiting[prizes // moves]] // moves)
    far = far[waiting[far]]
    waiting[far] = False
    return np.concatenate([near, far, np.flatnonzero(waiting)], dtype=np.int32)
