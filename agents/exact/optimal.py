"""The best that any policy can do (Sutton & Barto, 2nd ed., chapter 4)."""

import numpy as np

from agents.exact.graph import Heartbeat, Links, leading_to, links_into, onward_graph
from agents.exact.improvement import improve
from agents.exact.mdp import MDP, check_discount
from agents.exact.modified import quick_values
from agents.exact.undiscounted import undiscounted_values
from agents.support.arrays import Floats, Ints


def optimal_values(mdp: MDP, gamma: float, tolerance: float = 0.0, report: Heartbeat | None = None) -> Floats:
    """V* of each state, as exact as rounding allows, or sooner to within a `tolerance`."""
    check_discount(gamma)
    report = report or (lambda: None)
    if mdp.shared_chances() is None and (quick := quick_values(mdp, gamma, tolerance, report)) is not None:
        return quick
    links = links_into(onward_graph(mdp))
    order = _outward_from_goal(mdp, links)
    report()
    if gamma == 1:
        return undiscounted_values(mdp, links, order, tolerance, report)
    values = np.zeros(mdp.states)
    values[order] = improve(mdp, gamma, order, mdp.feasible, None, tolerance, report)
    return values


def _outward_from_goal(mdp: MDP, links: Links) -> Ints:
    """Every state but the void ones, which end at once for nothing. Any order is right; this one is quick."""
    waiting = mdp.by_state(np.logical_or, ~mdp.ended | (mdp.reward != 0))
    prizes = np.flatnonzero((mdp.ended | (mdp.reward > 0)) & mdp.by_outcome(waiting))
    rewards, paying = mdp.reward[prizes], mdp.origin(prizes)
    near = leading_to(links, paying[rewards == rewards.max(initial=-np.inf)])
    waiting[near] = False
    # Parts that are cut off from the best prize may have lesser ones.
    far = leading_to(links, paying[waiting[paying]])
    far = far[waiting[far]]
    waiting[far] = False
    return np.concatenate([near, far, np.flatnonzero(waiting)], dtype=np.int32)
