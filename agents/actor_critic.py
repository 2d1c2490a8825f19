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
from agents.policies import best_value
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table, adjust, count_visit, move_toward, q_value

# A policy that became certain would never again try anything else, and so could never mend a mistake.
_BOUND = 4.0


class ActorCritic(NamedTuple):
    table: Table
    critic: Table
    policy: Floats  # (lanes, actions): π in the present state, if `table.carry` is set

    def act(self, state: State, lane: int) -> int:
        _softmax(self, state, lane)
        self.table.carry[lane] = 1
        draw, action = uniform(self.table.luck), 0
        for passed in range(len(self.table.actions) - 1):
            draw -= self.policy[lane, passed]
            action += draw >= 0.0
        return action

    def learn(self, step: Step) -> None:
        table, critic = self.table, self.critic
        if not table.carry[step.lane]:  # somebody else chose the action
            _softmax(self, step.state, step.lane)
        table.carry[step.lane] = 0
        future = 0.0 if step.terminated else q_value(critic, step.next_state, 0)
        error = move_toward(critic, step.state, 0, step.reward, future)
        count_visit(critic, step.state, 0)
        for action in range(len(table.actions)):
            gradient = (action == step.action) - self.policy[step.lane, action]  # of ln π
            now = q_value(table, step.state, action)
            wanted = now + table.dials.actor_rate * error * gradient
            adjust(table, step.state, action, min(max(wanted, -_BOUND), _BOUND) - now)


@inline
def _softmax(agent: ActorCritic, state: State, lane: int) -> None:
    table, policy = agent.table, agent.policy
    highest, total = best_value(table, state), 0.0
    for action in range(len(table.actions)):
        policy[lane, action] = math.exp(q_value(table, state, action) - highest)
        total += policy[lane, action]
    for action in range(len(table.actions)):
        policy[lane, action] /= total


def _build(plan: Plan) -> ActorCritic:
    table, shape = plan.table, plan.shape
    # An initial Q is a guess at values, so it goes to the critic, and the actor starts with no preference.
    critic = table._replace(q=table.q[:, :1].copy(), visits=table.visits[:, :1].copy())
    table.q[:] = 0.0
    return ActorCritic(table, critic, np.zeros((shape.lanes, shape.actions)))


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    # The critic has to keep up with a changing policy, so α stops falling.
    return replace(tuning, alpha_floor=0.05)


ACTOR_CRITIC = Method(
    name="actor-critic",
    title="Actor-critic",
    about="A critic learns values, and an actor makes the moves that beat them more likely.",
    build=_build,
    formula=Formula("V(s′)", entry="V(s)"),
    settings=("actor_rate",),
    stochastic=True,
    tune=_tune,
)
