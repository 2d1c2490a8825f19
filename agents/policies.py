"""Ways to choose an action from a table."""

from agents.jit import inline
from agents.luck import below, uniform
from agents.table import State, Table, q_value


@inline
def best_value(table: Table, state: State) -> float:
    """max over a of Q(state, a)."""
    best = q_value(table, state, 0)
    for action in range(1, len(table.actions)):
        value = q_value(table, state, action)
        best = value if value > best else best
    return best


@inline
def greedy(table: Table, state: State) -> int:
    """An action with the highest Q. Ties are broken at random, or a fresh agent would only ever go up."""
    best = best_value(table, state)
    choice, ties = 0, 0
    for action in range(len(table.actions)):
        is_best = q_value(table, state, action) == best
        choice += action * is_best  # sums, not branches: which action wins is hard for a CPU to predict
        ties += is_best
    return choice if ties == 1 else _break_tie(table, state, best, ties)


@inline
def _break_tie(table: Table, state: State, best: float, ties: int) -> int:
    skip = below(table.luck, ties)
    for action in range(len(table.actions)):
        if q_value(table, state, action) == best:
            if skip == 0:
                return action
            skip -= 1
    return 0  # only if Q has overflowed


@inline
def explores(table: Table, lane: int) -> bool:
    """True with chance ε."""
    exploring = uniform(table.luck) < table.dials.epsilon
    if table.report.watched and lane == 0:
        table.report.explored = exploring
    return exploring


@inline
def epsilon_greedy(table: Table, state: State, lane: int) -> int:
    """Any action with chance ε, and otherwise a greedy one."""
    if explores(table, lane):
        return below(table.luck, len(table.actions))
    return greedy(table, state)
