"""Expected SARSA (van Seijen et al., 2009; Sutton & Barto, 2nd ed., section 6.6)."""

from typing import NamedTuple

from agents.jit import inline
from agents.method import Formula, Method
from agents.policies import best_value, epsilon_greedy
from agents.table import State, Step, Table, move_toward, q_value


@inline
def expected_value(table: Table, state: State) -> float:
    """The mean of Q(state, ·) under the ε-greedy policy."""
    total = 0.0
    for action in range(len(table.actions)):
        total += q_value(table, state, action)
    epsilon = table.dials.epsilon
    return (1.0 - epsilon) * best_value(table, state) + epsilon * total / len(table.actions)


class ExpectedSarsa(NamedTuple):
    table: Table

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        """SARSA, with the luck of the next choice averaged out."""
        future = 0.0 if step.terminated else expected_value(self.table, step.next_state)
        move_toward(self.table, step.state, step.action, step.reward, future)


EXPECTED_SARSA = Method(
    name="expected-sarsa",
    title="Expected SARSA",
    about="Like SARSA, but averages over the next action instead of drawing one.",
    build=lambda plan: ExpectedSarsa(plan.table),
    formula=Formula("Σ π(a′|s′) Q(s′, a′)"),
    on_policy=True,
)
