"""Ways to choose an action from Q, and what a state is worth under each."""

import math

from agents.support.arrays import Floats
from agents.support.jit import inline
from agents.support.random_streams import Stream, below, uniform
from agents.support.step import State
from agents.values.leaders import UNKNOWN
from agents.values.values import Values

_LARGEST_POWER = 700.0  # of e that does not overflow


@inline
def best_value(q: Values, state: State) -> float:
    """The highest Q(state, a) of the feasible actions."""
    return q.possible(_highest(q, state))


@inline
def expected_value(q: Values, state: State, epsilon: float) -> float:
    """The mean of Q(state, ·) under the ε-greedy policy."""
    total, count = 0.0, q.feasible_count(state)
    for place in range(count):
        total += q[state, q.action_at(state, place)]
    return q.possible((1.0 - epsilon) * _highest(q, state) + epsilon * total / count)


@inline
def epsilon_greedy(q: Values, state: State, epsilon: float, rng: Stream, lane: int) -> int:
    """Any action with chance ε, and otherwise a greedy one."""
    explores = uniform(rng) < epsilon
    q.log.note_choice(lane, explores)
    return random_action(q, state, rng) if explores else greedy(q, state, rng)


@inline
def random_action(q: Values, state: State, rng: Stream) -> int:
    """Every feasible one is as likely as any other."""
    return q.action_at(state, below(rng, q.feasible_count(state)))


@inline
def greedy(q: Values, state: State, rng: Stream) -> int:
    """An action with the highest Q. Ties are broken at random, or a fresh agent would only ever go up."""
    leader = q.leaders.sole_best(state)
    if leader != UNKNOWN:
        return leader
    choice = q.action_at(state, 0)
    best, ties = q[state, choice], 0
    for place in range(1, q.feasible_count(state)):
        action = q.action_at(state, place)
        value = q[state, action]
        choice, best = action if value > best else choice, value if value > best else best
    for place in range(q.feasible_count(state)):
        ties += q[state, q.action_at(state, place)] == best
    return choice if ties == 1 else _tied_action(q, state, best, below(rng, ties))


@inline
def set_softmax(h: Values, state: State, pi: Floats) -> None:
    """Fill `pi` with the chance of each feasible action, under preferences `h`."""
    total = 0.0
    for place in range(h.feasible_count(state)):
        action = h.action_at(state, place)
        pi[action] = math.exp(min(h[state, action], _LARGEST_POWER))
        total += pi[action]
    for place in range(h.feasible_count(state)):
        pi[h.action_at(state, place)] /= total


@inline
def drawn_action(q: Values, state: State, pi: Floats, rng: Stream) -> int:
    """A feasible action, by its chance in `pi`."""
    left, drawn = uniform(rng), 0
    for place in range(q.feasible_count(state) - 1):
        left -= pi[q.action_at(state, place)]
        drawn += left >= 0
    return q.action_at(state, drawn)


@inline
def _highest(q: Values, state: State) -> float:
    leader = q.leaders.any_best(state)
    if leader != UNKNOWN:
        return q[state, leader]
    best = q[state, q.action_at(state, 0)]
    for place in range(1, q.feasible_count(state)):
        value = q[state, q.action_at(state, place)]
        best = value if value > best else best
    return best


@inline
def _tied_action(q: Values, state: State, best: float, skip: int) -> int:
    for place in range(q.feasible_count(state)):
        action = q.action_at(state, place)
        if q[state, action] == best:
            if skip == 0:
                return action
            skip -= 1
    return q.action_at(state, 0)  # only if Q has overflowed
