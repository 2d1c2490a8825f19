"""The optimum at γ = 1, where an episode that never ends may be worth +∞, −∞ or nothing."""

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.exact.backup import by_action
from agents.exact.evaluation import expected_rewards
from agents.exact.graph import (
    Links,
    Report,
    actions_with,
    any_in_row,
    leading_to,
    links_into,
    moves_of,
    sustainable,
)
from agents.exact.improvement import improve
from agents.exact.sweeper import STOP
from agents.model import Model


def undiscounted_values(model: Model, links: Links, order: Ints, tolerance: float, report: Report) -> Floats:
    rewards = expected_rewards(model)
    unbounded = _unbounded(model, links, order, rewards, tolerance, report)
    allowed = np.repeat(~unbounded[:, None], rewards.shape[1], axis=1)
    # Where the agent can go on for ever at no cost, it may as well stop.
    resting = any_in_row(sustainable(model, links, allowed & (rewards == 0)))
    del rewards
    allowed, nearest_first = _sure_to_finish(model, links, allowed, resting, report)
    start = np.where(resting, STOP, _heading_out(model, allowed, nearest_first))
    finite = any_in_row(allowed)
    values = np.where(finite, 0.0, np.where(unbounded, np.inf, -np.inf))
    order = order[finite[order]]
    values[order] = improve(model, 1.0, order, allowed, start[order], tolerance, report)
    return values


def _unbounded(
    model: Model, links: Links, order: Ints, rewards: Floats, tolerance: float, report: Report
) -> Bools:
    """The states that can reach a rewarding loop.

    An agent that may stop whenever it likes gives that up for a loop only if the loop pays.
    """
    unbounded = np.zeros(len(rewards), np.bool_)
    endless = sustainable(model, links, ~actions_with(model, model.ended))
    while (rewards[endless] > 0).any():
        states = order[any_in_row(endless)[order]]
        values = improve(model, 1.0, states, endless, np.full(len(states), STOP), tolerance, report)
        if not np.isposinf(values).any():
            break
        unbounded[leading_to(links, states[np.isposinf(values)])] = True
        endless[unbounded] = False
    return unbounded


def _sure_to_finish(
    model: Model, links: Links, allowed: Bools, resting: Bools, report: Report
) -> tuple[Bools, Ints]:
    """The actions that keep an end or a rest certain, and the states that have any, nearest to one first."""
    while True:
        report()
        moves = moves_of(model, allowed)
        finishes = np.flatnonzero(resting | any_in_row(moves & model.ended))
        hopeful = leading_to(links_into(model.next_state, moves & ~model.ended), finishes)
        if len(hopeful) == np.count_nonzero(any_in_row(allowed)):
            return allowed, hopeful
        kept = np.zeros_like(allowed)
        kept[hopeful] = allowed[hopeful]
        allowed = sustainable(model, links, kept)


def _heading_out(model: Model, allowed: Bools, nearest_first: Ints) -> Ints:
    """For each state, the allowed action most likely to bring it nearer to finishing."""
    rank = np.zeros(len(allowed), np.int32)
    rank[nearest_first] = np.arange(len(nearest_first))
    nearer = model.ended | (rank[model.next_state] < rank[:, None])
    return (allowed * by_action(model, nearer.astype(np.float64))).argmax(axis=1)
