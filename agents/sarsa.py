"""SARSA (Rummery & Niranjan, 1994; Sutton & Barto, 2nd ed., section 6.4).

The update needs the next action, so `learn` chooses it, and `act` then keeps to that choice.
"""

from typing import NamedTuple

import numpy as np

from agents.agent import Formula, Method
from agents.parts import Parts
from agents.support.arrays import Bools, Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream, uniform
from agents.support.schedule import LiveSettings
from agents.support.step import State, Step
from agents.values.policies import greedy, random_action
from agents.values.values import Values, learning_rate


class Sarsa(NamedTuple):
    q: Values
    settings: LiveSettings
    rng: Stream
    # For each lane:
    has_chosen: Bools
    next_action: Ints
    next_explores: Bools

    @inline
    def act(self, state: State, lane: int) -> int:
        if not self.has_chosen[lane]:
            choose(self, state, lane)
        self.q.log.note_choice(lane, self.next_explores[lane])
        return self.next_action[lane]

    @inline
    def learn(self, step: Step) -> None:
        """Learn about the action that comes next, even a random one: that makes it on-policy."""
        q, state, action = self.q, step.state, step.action
        alpha, gamma = learning_rate(q, self.settings, state, action), self.settings.gamma
        future = 0.0 if step.terminated else q[step.next_state, choose(self, step.next_state, step.lane)]
        target = step.reward + gamma * future
        q[state, action] += alpha * (target - q[state, action])
        q.log.note_update(alpha, step.reward, future)
        self.has_chosen[step.lane] = not (step.terminated or step.truncated)


@inline
def choose(agent: Sarsa, state: State, lane: int) -> int:
    """ε-greedily."""
    q, rng = agent.q, agent.rng
    explores = agent.next_explores[lane] = uniform(rng) < agent.settings.epsilon
    agent.next_action[lane] = random_action(q, state, rng) if explores else greedy(q, state, rng)
    return agent.next_action[lane]


def build_sarsa(parts: Parts) -> Sarsa:
    lanes = parts.shape.lanes
    has_chosen = parts.per_episode(np.zeros(lanes, np.bool_))
    next_action, next_explores = (
        parts.per_episode(np.zeros(lanes, np.int64)),
        parts.per_episode(np.zeros(lanes, np.bool_)),
    )
    return Sarsa(parts.action_values(), parts.settings, parts.rng, has_chosen, next_action, next_explores)


SARSA = Method(
    name="sarsa",
    title="SARSA",
    about="Learns the value of what it really does, random moves included.",
    build=build_sarsa,
    formula=Formula("Q(s′, a′)"),
    on_policy=True,
)
