"""One-step actor-critic with a softmax policy (Sutton & Barto, 2nd ed., section 13.5).

`table.q` holds the actor's preferences H, and the critic's one column holds V. As is usual in practice,
the actor's step is not scaled by γᵗ.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from agents.arrays import Floats
from agents.jit import inline
from agents.luck import uniform
from agents.method import Formula, Method, Plan
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table, adjust, count_visit, move_toward, q_value

# A policy that became certain would never again try anything else, and so could never mend a mistake.
_BOUND = 2.0


class ActorCritic(NamedTuple):
    table: Table
    critic: Table
    weights: Floats  # (lanes, actions): π in the present state, up to a factor, if `table.carry` is set

    def act(self, state: State, lane: int) -> int:
        self.table.carry[lane] = 1
        draw = uniform(self.table.luck) * _weigh(self, state, lane)
        action, total = 0, 0.0
        for passed in range(len(self.table.actions) - 1):
            total += self.weights[lane, passed]
            action += draw >= total
        return action

    def learn(self, step: Step) -> None:
        table, critic = self.table, self.critic
        if not table.carry[step.lane]:  # somebody else chose the action
            _weigh(self, step.state, step.lane)
        table.carry[step.lane] = 0
        future = 0.0 if step.terminated else q_value(critic, step.next_state, 0)
        error = move_toward(critic, step.state, 0, step.reward, future)
        count_visit(critic, step.state, 0)
        _reinforce(self, step, table.dials.actor_rate * error)


@inline
def _weigh(agent: ActorCritic, state: State, lane: int) -> float:
    """Note e to the power of each preference, and return their sum."""
    total = 0.0
    for action in range(len(agent.table.actions)):
        agent.weights[lane, action] = each = math.exp(q_value(agent.table, state, action))
        total += each
    return total


@inline
def _reinforce(agent: ActorCritic, step: Step, amount: float) -> None:
    """Move the preferences along the gradient of ln π(a|s)."""
    table, total = agent.table, 0.0
    for action in range(len(table.actions)):
        total += agent.weights[step.lane, action]
    share = 1.0 / total
    for action in range(len(table.actions)):
        gradient = (action == step.action) - agent.weights[step.lane, action] * share
        now = q_value(table, step.state, action)
        adjust(table, step.state, action, min(max(amount * gradient, -_BOUND - now), _BOUND - now))


def _build(plan: Plan) -> ActorCritic:
    table, shape = plan.table, plan.shape
    # An initial Q is a guess at values, so it goes to the critic, and the actor starts with no preference.
    critic = table._replace(q=table.q[:, :1].copy(), visits=table.visits[:, :1].copy())
    table.q[:] = 0.0
    return ActorCritic(table, critic, np.zeros((shape.lanes, shape.actions)))


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    # The critic has to keep up with a changing policy, so α stops falling.
    if shape.width > 1:
        return replace(tuning, alpha_floor=0.05)
    return replace(tuning, alpha_floor=0.005, budget=2 * tuning.budget)


ACTOR_CRITIC = Method(
    name="actor-critic",
    title="Actor-critic",
    about="A critic learns values, and an actor makes the moves that beat them more likely.",
    build=_build,
    formula=Formula("V(s′)", entry="V(s)"),
    settings=("actor_rate",),
    on_policy=True,
    stochastic=True,
    tune=_tune,
)
