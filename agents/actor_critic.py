"""One-step actor-critic with a softmax policy (Sutton & Barto, 2nd ed., section 13.5).

As is usual in practice, the actor's step is not scaled by γᵗ.
"""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np

from agents.agent import Formula, Method
from agents.parts import Parts
from agents.support.arrays import Floats
from agents.support.declare import number
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import drawn_action, set_softmax
from agents.values.values import Values, count_visit, learning_rate

# A policy that became certain would never again try anything else, and so could never mend a mistake.
_BOUND = 2.0


class ActorSettings(LiveSettings):
    actor_rate: Annotated[
        float, number("Actor's rate β", "step size of an actor's preferences", 0, 10**12, 0.01, (0, 2))
    ]


class ActorCritic(NamedTuple):
    h: Values  # the actor's preferences
    v: Values  # the critic's values, as those of one action numbered 0
    settings: ActorSettings
    rng: Stream
    pi: Floats  # (actions,): scratch for the policy in one state

    @inline
    def act(self, state: State, lane: int) -> int:
        set_softmax(self.h, state, self.pi)
        return drawn_action(self.h, state, self.pi, self.rng)

    @inline
    def learn(self, step: Step) -> None:
        h, v, state = self.h, self.v, step.state
        alpha, beta, gamma = (
            learning_rate(v, self.settings, state, 0),
            self.settings.actor_rate,
            self.settings.gamma,
        )
        future = 0.0 if step.terminated else v.possible(v[step.next_state, 0])
        target = step.reward + gamma * future
        error = target - v[state, 0]
        v[state, 0] += alpha * error
        v.log.note_update(alpha, step.reward, future)
        count_visit(v, state, 0)
        set_softmax(h, state, self.pi)
        for place in range(h.feasible_count(state)):
            action = h.action_at(state, place)
            gradient = (action == step.action) - self.pi[action]  # of ln π(a|s)
            h[state, action] = min(max(h[state, action] + beta * error * gradient, -_BOUND), _BOUND)


def _build(parts: Parts) -> ActorCritic:
    pi = np.zeros(parts.shape.actions)
    return ActorCritic(parts.preferences(), parts.state_values(), parts.settings, parts.rng, pi)


def _tune(tuning: Tuning, shape: Shape, settings: ActorSettings) -> Tuning:
    # The critic has to keep up with a changing policy, so α stops falling.
    if shape.tiled:
        return replace(tuning, alpha_floor=0.05)
    return replace(tuning, alpha_floor=0.005, budget=2 * tuning.budget)


ACTOR_CRITIC = Method(
    name="actor-critic",
    title="Actor-critic",
    about="A critic learns values, and an actor makes the moves that beat them more likely.",
    build=_build,
    formula=Formula("V(s′)", entry="V(s)"),
    settings=ActorSettings,
    suggest=lambda tuning: {"actor_rate": float(f"{1 / tuning.reward_size:.2g}")},
    tune=_tune,
    on_policy=True,
    stochastic=True,
    actor=lambda settings: (settings.actor_rate, True),
)
