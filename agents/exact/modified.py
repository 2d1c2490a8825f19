"""Modified policy iteration (Puterman, 1994, section 6.5): the quick way to V* where states mix well.

What is left of the error after a few sweeps is then nearly the same in every state, and is added at once. An
action is backed up again only if the values have moved far enough for it to have become the best.
"""

from typing import NamedTuple

import numpy as np

from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP
from agents.support.arrays import Floats, Ints
from agents.support.jit import inline, kernel, unsigned

LONGEST_HORIZON = 1e5  # steps; over more, the rounding that sweeps overlook could add up to something
_NOISE = 2e-15  # of a backup, as a share of the size of its terms
_MOST_SWEEPS = 40  # of one policy
_PATIENCE = 8  # rounds that may neither halve the residual nor switch clearly fewer actions


class _Policy(NamedTuple):
    """The chosen actions' outcomes, copied together. Those of state s begin at first[s]."""

    action: Ints
    first: Ints
    size: Ints
    onward: Ints
    chance: Floats  # times γ; 0 for an outcome that ends
    reward: Floats


class _Actions(NamedTuple):
    reward: Floats  # (states, actions): expected
    ceiling: Floats  # Q when it was last backed up, less the drift until then
    rivals: Ints  # (actions,): room for those of one state that could have become the best


def quick_values(mdp: MDP, gamma: float, tolerance: float, report: Heartbeat) -> Floats | None:
    """V*, proved by its residual. None if this way turns out to be slow, or cannot give every digit."""
    if (1 - gamma) * LONGEST_HORIZON < 1:
        return None
    mdp.check()
    rewards, states = mdp.expected(mdp.reward), mdp.states
    actions = _Actions(rewards, np.empty_like(rewards), np.empty(rewards.shape[1], np.uint32))
    policy = _room_for_a_policy(mdp)
    _begin(mdp, gamma := float(gamma), actions, policy)
    (values, earlier, better, kept), ends = np.zeros((4, states)), bool(mdp.ended.any())
    drift, least, fewest, failures, wanted = 0.0, np.inf, np.inf, 0, tolerance * (1 - gamma) / 2
    better[:], residual, switches = policy.reward, float(np.abs(policy.reward).max()), states
    while failures < _PATIENCE:
        earlier[:], values[:] = values, better
        # A policy that is still changing is not worth knowing well.
        aim = max(residual * min(0.1, switches / states), wanted / 2)
        _evaluate(policy, values, kept, switches > states / 10, aim)
        rise = float((values - earlier).max())
        drift += gamma * (max(rise, 0.0) if ends else rise)  # no Q has risen by more
        residual, settled, switches = _improve(mdp, gamma, actions, policy, values, better, drift)
        if settled or residual <= wanted:
            return better.copy()
        report()
        failures += not (residual < least / 2 or switches < 0.8 * fewest)
        least, fewest = min(least, residual), min(fewest, switches)
    return None


def _room_for_a_policy(mdp: MDP) -> _Policy:
    first = np.zeros(mdp.states + 1, np.uint32)
    _widest(mdp.layout.size, first)
    action, size = np.zeros(mdp.states, np.int64), np.zeros(mdp.states, np.uint32)
    outcomes = np.empty(first[-1], np.uint32), np.empty(first[-1])
    return _Policy(action, first, size, *outcomes, np.zeros(mdp.states))


@kernel
def _widest(size: Ints, first: Ints) -> None:
    for state in range(len(size)):
        most = 0
        for action in range(size.shape[1]):
            most = max(most, size[state, action])
        first[state + 1] = first[state] + most


@kernel
def _begin(mdp: MDP, gamma: float, actions: _Actions, policy: _Policy) -> None:
    """With every value at 0, the best action is the one that pays most."""
    for state in range(len(policy.action)):
        best, chosen = -np.inf, -1
        for action in range(actions.reward.shape[1]):
            q = actions.reward[state, action] if mdp.layout.size[state, action] else -np.inf
            actions.ceiling[state, action], chosen, best = q, action if q > best else chosen, max(best, q)
        if chosen >= 0:
            _choose(mdp, gamma, actions, policy, state, chosen)


@kernel
def _improve(
    mdp: MDP, gamma: float, actions: _Actions, policy: _Policy, values: Floats, better: Floats, drift: float
) -> tuple[float, bool, int]:
    """One greedy backup. The largest residual, whether each is just rounding, and the switches of action."""
    residual, settled, switches, rivals = 0.0, True, 0, actions.rivals
    for state in range(len(values)):
        if not policy.size[state]:
            continue
        chosen = held = policy.action[state]
        best, terms = policy.reward[state], abs(policy.reward[state])
        for term in range(policy.first[state], policy.first[state] + policy.size[state]):
            worth = policy.chance[unsigned(term)] * values[policy.onward[unsigned(term)]]
            best, terms = best + worth, terms + abs(worth)
        actions.ceiling[state, held] = best - drift
        floor, hopeful, count = best - drift - 1e-13 * (terms + abs(drift)), 0, 0
        # These loops have no branch, which the processor could not foresee. The first is the quicker.
        for action in range(actions.reward.shape[1]):
            hopeful += actions.ceiling[state, action] >= floor
        for action in range(actions.reward.shape[1] if hopeful > 1 else 0):
            rivals[count] = action
            count += (actions.ceiling[state, action] > floor) & (action != held)
        for index in range(count):
            action = rivals[index]
            q = actions.reward[state, action] + gamma * _onward(mdp, state, action, values)
            actions.ceiling[state, action], chosen, best = (
                q - drift,
                action if q > best else chosen,
                max(best, q),
            )
        if chosen != held:
            _choose(mdp, gamma, actions, policy, state, chosen)
            switches += 1
        change, better[state] = abs(best - values[state]), best
        residual, settled = max(residual, change), settled & (change <= _NOISE * terms)
    return residual, settled, switches


@inline
def _onward(mdp: MDP, state: int, action: int, values: Floats) -> float:
    total, (start, size, first) = 0.0, mdp.layout.span(state, action)
    for index in range(size):
        outcome = unsigned(start + index)
        worth = mdp.probability[unsigned(first + index)] * values[unsigned(mdp.next_state[outcome])]
        total += 0.0 if mdp.ended[outcome] else worth
    return total


@inline
def _choose(mdp: MDP, gamma: float, actions: _Actions, policy: _Policy, state: int, action: int) -> None:
    start, size, first = mdp.layout.span(state, action)
    for index in range(size):
        outcome, term = unsigned(start + index), unsigned(policy.first[state] + index)
        chance = gamma * mdp.probability[unsigned(first + index)]
        policy.onward[term] = mdp.next_state[outcome]
        policy.chance[term] = 0.0 if mdp.ended[outcome] else chance
    policy.action[state], policy.size[state] = action, size
    policy.reward[state] = actions.reward[state, action]


@inline
def _onward_sum(policy: _Policy, state: int, values: Floats) -> float:
    total = 0.0
    for term in range(policy.first[state], policy.first[state] + policy.size[state]):
        total += policy.chance[unsigned(term)] * values[policy.onward[unsigned(term)]]
    return total


@kernel
def _evaluate(policy: _Policy, values: Floats, kept: Floats, renew: bool, aim: float) -> None:
    """Sweep in place until the residual is within `aim`, or is just rounding.

    `kept` is how much of a rise of 1 in every value one sweep would keep. It only has to be near.
    """
    if renew:
        for state in range(len(values)):
            kept[state] = 1.0
        for state in range(len(values)):
            kept[state] = _onward_sum(policy, state, kept)
    lost = 0.0
    for state in range(len(values)):
        lost += 1 - kept[state] if policy.size[state] else 0.0
    for _ in range(_MOST_SWEEPS):
        change = residual = largest = 0.0
        for state in range(len(values)):
            total = policy.reward[state] + _onward_sum(policy, state, values)
            change += total - values[state]
            residual, largest = max(residual, abs(total - values[state])), max(largest, abs(total))
            values[state] = total
        # Adding this to every value before the sweep would have left the changes a mean of 0.
        shift = change / lost
        for state in range(len(values)):
            values[state] += shift * kept[state]
        if residual <= max(aim, _NOISE / 2 * largest):
            break
