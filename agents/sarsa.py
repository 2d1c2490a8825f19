"""SARSA (Rummery & Niranjan, 1994; Sutton & Barto, 2nd ed., section 6.4).

The update needs the next action, so `learn` chooses it, and `act` then keeps that promise.
"""

from typing import NamedTuple

from agents.jit import inline
from agents.luck import below, uniform
from agents.method import Formula, Method
from agents.policies import epsilon_greedy, greedy
from agents.table import State, Step, Table, move_toward, q_value


class Sarsa(NamedTuple):
    table: Table

    def act(self, state: State, lane: int) -> int:
        if self.table.carry[lane] == 0:
            return epsilon_greedy(self.table, state, lane)
        return _promised(self.table, lane)

    def learn(self, step: Step) -> None:
        """Learn about the action that comes next, even a random one: that makes it on-policy."""
        table = self.table
        future = 0.0
        if not step.terminated:
            future = q_value(table, step.next_state, _promise(table, step.next_state, step.lane))
        move_toward(table, step.state, step.action, step.reward, future)


@inline
def _promise(table: Table, state: State, lane: int) -> int:
    """Choose ε-greedily, and carry the action over as action + 1, negated if it explores."""
    exploring = uniform(table.luck) < table.dials.epsilon
    action = below(table.luck, len(table.actions)) if exploring else greedy(table, state)
    table.carry[lane] = -(action + 1) if exploring else action + 1
    return action


@inline
def _promised(table: Table, lane: int) -> int:
    promise = table.carry[lane]
    if table.report.watched and lane == 0:
        table.report.explored = promise < 0
    return abs(promise) - 1


SARSA = Method(
    name="sarsa",
    title="SARSA",
    about="Learns the value of what it really does, random moves included.",
    build=lambda plan: Sarsa(plan.table),
    formula=Formula("Q(s′, a′)"),
    on_policy=True,
)
