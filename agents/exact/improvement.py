"""Raises a lower bound to the optimum: by sweeps, and by policy iteration where they crawl."""

import numpy as np

from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat, onward_graph
from agents.exact.mdp import MDP
from agents.exact.modified import LONGEST_HORIZON
from agents.exact.sweeper import STOP, Sweeper
from agents.support.arrays import Bools, Floats, Ints

_SWEEPS = 300  # about the cost of one exact evaluation of a map
_FIRST_SWEEPS = 4  # of any other MDP, whose evaluation may cost far less; doubled each round
_ROUNDING = 1e-13  # relative error of an evaluation
_SETBACK = 1e-10  # a relative fall that is more than that error


def improve(
    mdp: MDP,
    gamma: float,
    order: Ints,
    allowed: Bools,
    start: Ints | None,
    tolerance: float,
    report: Heartbeat,
) -> Floats:
    """The best values of the states in `order`. Returns early, with some +∞, on finding a rewarding loop.

    At γ = 1 it needs a policy to `start` from, in the same order, that is sure to end or STOP.
    """
    if not len(order):
        return np.zeros(0)
    sweeper = Sweeper(mdp, gamma, order, allowed)
    values, policy = sweeper.values, sweeper.policy
    if start is None:
        values[:] = sweeper.floor
        proven = np.full(len(order), -np.inf)
    else:
        policy[:] = start
        values[:] = proven = _evaluate(mdp, gamma, order, policy, report)
    sweeps = _FIRST_SWEEPS if mdp.shared_chances() is None else _SWEEPS
    while True:
        earlier = policy.copy()
        # A residual of e on every step adds up to an error of at most e × the horizon.
        horizon = _horizon(mdp, gamma, values)
        residual = tolerance / 2 / horizon
        settled, sweeps = sweeper.settle(residual, sweeps, report), min(2 * sweeps, _SWEEPS)
        if settled and (sweeper.rounding <= residual if tolerance else horizon <= LONGEST_HORIZON):
            return values
        exact = _evaluate(mdp, gamma, order, policy, report)
        # Only rounding can make a policy worse, by closing a loop of tied actions.
        np.copyto(policy, earlier, where=exact < proven - _SETBACK * np.abs(values).max())
        np.maximum(values, exact, out=values)
        noise = _ROUNDING * np.abs(values) + 1e-6 * tolerance
        if np.isposinf(exact).any() or (exact <= proven + noise).all():
            return values
        proven = np.maximum(proven, exact)


def _evaluate(mdp: MDP, gamma: float, order: Ints, actions: Ints, report: Heartbeat) -> Floats:
    report()
    acting = actions != STOP
    policy = np.zeros(mdp.feasible.shape)
    policy[order[acting], actions[acting]] = 1.0
    return policy_values(mdp, gamma, policy, report=report)[order]


def _horizon(mdp: MDP, gamma: float, lower_bound: Floats) -> float:
    """At least the expected number of discounted steps that the best policy takes."""
    if gamma < 1:
        return 1 / (1 - gamma)
    cost = -float(mdp.reward.max(where=onward_graph(mdp).usable, initial=-np.inf))
    prize = float(mdp.reward.max(where=mdp.ended, initial=0.0))
    # If every step costs something, a policy that took longer would fall below the bound.
    return 1 + (prize - float(lower_bound.min())) / cost if cost > 0 else np.inf
