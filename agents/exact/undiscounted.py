"""The optimum at γ = 1, where an episode that never ends may be worth +∞, −∞ or nothing."""

import numpy as np

from agents.exact.evaluation import expected_rewards
from agents.exact.graph import Heartbeat, Links, leading_to, links_into, onward_graph, sustainable
from agents.exact.improvement import improve
from agents.exact.mdp import MDP
from agents.exact.sweeper import STOP
from agents.support.arrays import Bools, Floats, Ints, row_max


def undiscounted_values(mdp: MDP, links: Links, order: Ints, tolerance: float, report: Heartbeat) -> Floats:
    rewards = expected_rewards(mdp)
    unbounded = _unbounded(mdp, links, order, rewards, tolerance, report)
    allowed = mdp.feasible & ~unbounded[:, None]
    # Where the agent can go on for ever at no cost, it may as well stop.
    resting = row_max(sustainable(mdp, links, allowed & (rewards == 0)))
    del rewards
    allowed, nearest_first = _sure_to_finish(mdp, links, allowed, resting, report)
    start = np.where(resting, STOP, _heading_out(mdp, allowed, nearest_first))
    finite = row_max(allowed)
    values = np.where(finite | ~row_max(mdp.feasible), 0.0, np.where(unbounded, np.inf, -np.inf))
    order = order[finite[order]]
    values[order] = improve(mdp, 1.0, order, allowed, start[order], tolerance, report)
    return values


def _unbounded(
    mdp: MDP, links: Links, order: Ints, rewards: Floats, tolerance: float, report: Heartbeat
) -> Bools:
    """The states that can reach a rewarding loop.

    An agent that may stop whenever it likes gives that up for a loop only if the loop pays.
    """
    unbounded = np.zeros(len(rewards), np.bool_)
    endless = sustainable(mdp, links, mdp.feasible & (mdp.expected(mdp.ended) == 0))
    while (rewards[endless] > 0).any():
        states = order[row_max(endless)[order]]
        values = improve(mdp, 1.0, states, endless, np.full(len(states), STOP), tolerance, report)
        if not np.isposinf(values).any():
            break
        unbounded[leading_to(links, states[np.isposinf(values)])] = True
        endless[unbounded] = False
    return unbounded


def _sure_to_finish(
    mdp: MDP, links: Links, allowed: Bools, resting: Bools, report: Heartbeat
) -> tuple[Bools, Ints]:
    """The actions that keep an end or a rest certain, and the states that have any, nearest to one first."""
    may_end = mdp.expected(mdp.ended) > 0
    while True:
        report()
        finishes = np.flatnonzero(resting | row_max(allowed & may_end))
        hopeful = leading_to(links_into(onward_graph(mdp, allowed)), finishes)
        if len(hopeful) == np.count_nonzero(row_max(allowed)):
            return allowed, hopeful
        kept = np.zeros_like(allowed)
        kept[hopeful] = allowed[hopeful]
        allowed = sustainable(mdp, links, kept)


def _heading_out(mdp: MDP, allowed: Bools, nearest_first: Ints) -> Ints:
    """For each state, the allowed action most likely to bring it nearer to finishing."""
    rank = np.zeros(len(allowed), np.int32)
    rank[nearest_first] = np.arange(len(nearest_first))
    nearer = mdp.ended | (rank[mdp.next_state] < mdp.by_outcome(rank))
    return (allowed * mdp.expected(nearer)).argmax(axis=1)
