"""Ways to choose an action from Q, and what a state is worth under each."""

from agents.support.jit import inline
from agents.support.random_streams import Stream, below, uniform
from agents.support.step import State
from agents.values.values import Values


@inline
def best_value(q: Values, state: State) -> float:
    """max over a of Q(state, a)."""
    return q.possible(_highest(q, state))


@inline
def expected_value(q: Values, state: State, epsilon: float) -> float:
    """The mean of Q(state, ·) under the ε-greedy policy."""
    total = 0.0
    for action in range(len(q.actions)):
        total += q[state, action]
    return q.possible((1.0 - epsilon) * _highest(q, state) + epsilon * total / len(q.actions))


@inline
def epsilon_greedy(q: Values, state: State, epsilon: float, rng: Stream, lane: int) -> int:
    """Any action with chance ε, and otherwise a greedy one."""
    explores = uniform(rng) < epsilon
    q.log.note_choice(lane, explores)
    return below(rng, len(q.actions)) if explores else greedy(q, state, rng)


@inline
def greedy(q: Values, state: State, rng: Stream) -> int:
    """An action with the highest Q. Ties are broken at random, or a fresh agent would only ever go up."""
    best = _highest(q, state)
    choice, ties = 0, 0
    for action in range(len(q.actions)):
        is_best = q[state, action] == best
        choice += action * is_best  # sums, not branches: which action wins is hard for a CPU to predict
        ties += is_best
    return choice if ties == 1 else _tied_action(q, state, best, below(rng, ties))


@inline
def _highest(q: Values, state: State) -> float:
    best = q[state, 0]
    for action in range(1, len(q.actions)):
        value = q[state, action]
        best = value if value > best else best
    return best


@inline
def _tied_action(q: Values, state: State, best: float, skip: int) -> int:
    for action in range(len(q.actions)):
        if q[state, action] == best:
            if skip == 0:
                return action
            skip -= 1
    return 0  # only if Q has overflowed
