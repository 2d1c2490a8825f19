"""Modified policy iteration (Puterman, 1994, section 6.5): the quick way to V* where states mix well.

What is left of the error after a few sweeps is then nearly the same in every state, and is added at once. An
action is backed up again only if the values have moved far enough for it to have become the best.
"""

from typing import NamedTuple

import numpy as np

from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP
from agents.support.arrays import Floats, Ints
from agents.support.jit import inline, kernel, prefetch, unsigned

LONGEST_HORIZON = 1e5  # steps; over more, the rounding that sweeps overlook could add up to something
_NOISE = 2e-15  # of a backup, as a share of the size of its terms
_MOST_SWEEPS = 40  # of one policy
_AHEAD = 20  # entries of a list; the memory for one is asked for this much sooner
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
    greedy: Ints  # (states,): −1 where there is none
    rivals: Ints  # room to list each (state, action) that could have become the best


def quick_values(mdp: MDP, gamma: float, tolerance: float, report: Heartbeat) -> Floats | None:
    """V*, proved by its residual. None if this way turns out to be slow, or cannot give every digit."""
    if (1 - gamma) * LONGEST_HORIZON < 1:
        return None
    mdp.check()
    rewards, states = mdp.expected(mdp.reward), mdp.states
    rivals = np.empty((rewards.size + 1, 2), np.uint32)
    actions = _Actions(rewards, np.empty_like(rewards), np.empty(states, np.int64), rivals)
    policy, gamma = _room_for_a_policy(mdp), float(gamma)
    _begin(mdp, actions)
    _switch(mdp, gamma, actions, policy)
    (values, earlier, better, kept, terms), ends = np.zeros((5, states)), bool(mdp.ended.any())
    drift, least, fewest, failures, wanted = 0.0, np.inf, np.inf, 0, tolerance * (1 - gamma) / 2
    better[:], residual, switches = policy.reward, float(np.abs(policy.reward).max()), states
    while failures < _PATIENCE:
        earlier[:], values[:] = values, better
        # A policy that is still changing is not worth knowing well.
        aim = max(residual * min(0.1, (switches / states) ** 1.5), wanted / 2)
        _evaluate(policy, values, kept, switches > states / 10, aim)
        rise = float((values - earlier).max())
        drift += gamma * (max(rise, 0.0) if ends else rise)  # no Q has risen by more
        rivals_listed = _back_up_policy(policy, actions, values, better, terms, drift)
        _back_up_rivals(mdp, gamma, actions, rivals_listed, values, better, drift)
        change = np.abs(better - values)
        if (residual := float(change.max())) <= wanted or (change <= _NOISE * terms).all():
            return better.copy()
        switches = _switch(mdp, gamma, actions, policy)
        report()
        failures += not (residual < least / 2 or switches < 0.8 * fewest)
        least, fewest = min(least, residual), min(fewest, switches)
    return None


def _room_for_a_policy(mdp: MDP) -> _Policy:
    first = np.zeros(mdp.states + 1, np.uint32)
    _widest(mdp.layout.size, first)
    action, size = np.full(mdp.states, -1, np.int64), np.zeros(mdp.states, np.uint32)
    outcomes = np.empty(first[-1], np.uint32), np.empty(first[-1])
    return _Policy(action, first, size, *outcomes, np.zeros(mdp.states))


def _switch(mdp: MDP, gamma: float, actions: _Actions, policy: _Policy) -> int:
    """To the greedy actions. Returns how many states that changes."""
    states = np.flatnonzero(actions.greedy != policy.action)
    _copy_outcomes(mdp, gamma, actions, policy, states)
    return len(states)


@kernel
def _widest(size: Ints, first: Ints) -> None:
    for state in range(len(size)):
        most = 0
        for action in range(size.shape[1]):
            most = max(most, size[state, action])
        first[state + 1] = first[state] + most


@kernel
def _begin(mdp: MDP, actions: _Actions) -> None:
    """With every value at 0, the best action is the one that pays most."""
    for state in range(len(actions.greedy)):
        best, chosen = -np.inf, -1
        for action in range(actions.reward.shape[1]):
            q = actions.reward[state, action] if mdp.layout.size[state, action] else -np.inf
            actions.ceiling[state, action], chosen, best = q, action if q > best else chosen, max(best, q)
        actions.greedy[state] = chosen


@kernel
def _back_up_policy(
    policy: _Policy, actions: _Actions, values: Floats, better: Floats, terms: Floats, drift: float
) -> int:
    """Into `better`, and the size of each sum into `terms`. Lists the rivals, and returns their number."""
    count = 0
    for state in range(len(values)):
        held, q, size = policy.action[state], policy.reward[state], abs(policy.reward[state])
        for term in range(policy.first[state], policy.first[state] + policy.size[state]):
            worth = policy.chance[unsigned(term)] * values[policy.onward[unsigned(term)]]
            q, size = q + worth, size + abs(worth)
        better[state], terms[state] = q, size
        if held >= 0:
            actions.ceiling[state, held] = -np.inf  # it is no rival of its own
            floor, hopeful = q - drift - 1e-13 * (size + abs(drift)), False
            # These loops have no branch, which the processor could not foresee. The first is the quicker.
            for action in range(actions.reward.shape[1]):
                hopeful |= actions.ceiling[state, action] > floor
            for action in range(actions.reward.shape[1] if hopeful else 0):
                actions.rivals[unsigned(count), 0], actions.rivals[unsigned(count), 1] = state, action
                count += actions.ceiling[state, action] > floor
            actions.ceiling[state, held] = q - drift
    return count


@kernel
def _back_up_rivals(
    mdp: MDP, gamma: float, actions: _Actions, count: int, values: Floats, better: Floats, drift: float
) -> None:
    for index in range(count):
        later = unsigned(min(index + _AHEAD, count - 1))
        _prefetch_outcomes(mdp, actions.rivals[later, 0], actions.rivals[later, 1])
        state, action = actions.rivals[index, 0], actions.rivals[index, 1]
        onward, (start, size, first) = 0.0, mdp.layout.span(state, action)
        for offset in range(size):
            outcome = unsigned(start + offset)
            worth = mdp.probability[unsigned(first + offset)] * values[unsigned(mdp.next_state[outcome])]
            onward += 0.0 if mdp.ended[outcome] else worth
        q, best, greedy = actions.reward[state, action] + gamma * onward, better[state], actions.greedy[state]
        actions.ceiling[state, action] = q - drift
        better[state], actions.greedy[state] = max(best, q), action if q > best else greedy


@kernel
def _copy_outcomes(mdp: MDP, gamma: float, actions: _Actions, policy: _Policy, states: Ints) -> None:
    for index in range(len(states)):
        later = states[min(index + _AHEAD, len(states) - 1)]
        _prefetch_outcomes(mdp, later, actions.greedy[later])
        state, action = states[index], actions.greedy[states[index]]
        start, size, first = mdp.layout.span(state, action)
        for offset in range(size):
            outcome, term = unsigned(start + offset), unsigned(policy.first[state] + offset)
            chance = gamma * mdp.probability[unsigned(first + offset)]
            policy.onward[term] = mdp.next_state[outcome]
            policy.chance[term] = 0.0 if mdp.ended[outcome] else chance
        policy.action[state], policy.size[state] = action, size
        policy.reward[state] = actions.reward[state, action]


@inline
def _prefetch_outcomes(mdp: MDP, state: int, action: int) -> None:
    start, size, first = mdp.layout.span(state, action)
    prefetch(mdp.probability, first)
    prefetch(mdp.probability, first + size - 1)
    prefetch(mdp.next_state, start)
    prefetch(mdp.next_state, start + size - 1)
    prefetch(mdp.ended, start)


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
