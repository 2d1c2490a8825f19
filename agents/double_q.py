"""Double Q-learning (van Hasselt, 2010; Sutton & Barto, 2nd ed., section 6.7).

The highest of several noisy estimates is too high, so Q-learning's targets are biased upward. Here one
estimate picks the best action and the other says what it is worth, which removes that bias.
"""

from dataclasses import replace
from typing import NamedTuple

from agents.agent import Formula, Method
from agents.parts import Parts
from agents.support.jit import inline
from agents.support.random_streams import Stream, uniform
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import epsilon_greedy, greedy
from agents.values.values import Values, learning_rate


class DoubleQ(NamedTuple):
    q: Values  # the mean of the two estimates, which the agent acts on
    first: Values
    second: Values
    settings: LiveSettings
    rng: Stream

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        if uniform(self.rng) < 0.5:
            _update(self, self.first, self.second, step)
        else:
            _update(self, self.second, self.first, step)
        for row in self.q.rows_of(step.state):
            total = self.first.weights[row, step.action] + self.second.weights[row, step.action]
            self.q.weights[row, step.action] = total / 2
            self.q.leaders.note_value(row, step.action, total / 2)


@inline
def _update(agent: DoubleQ, q: Values, other: Values, step: Step) -> None:
    state, action = step.state, step.action
    alpha, gamma = learning_rate(q, agent.settings, state, action), agent.settings.gamma
    future = 0.0 if step.terminated else other[step.next_state, greedy(q, step.next_state, agent.rng)]
    target = step.reward + gamma * future
    q[state, action] += alpha * (target - q[state, action])
    q.log.note_update(alpha, step.reward, future)


def _build(parts: Parts) -> DoubleQ:
    q = parts.action_values()
    first, second = parts.more_action_values("first"), parts.more_action_values("second")
    return DoubleQ(q, first, second, parts.settings, parts.rng)


def _tune(tuning: Tuning, shape: Shape, settings: LiveSettings) -> Tuning:
    # Each estimate learns from only half of the visits.
    tuning = replace(tuning, alpha_patience=2 * tuning.alpha_patience, budget=2 * tuning.budget)
    # On tiles, Q-learning's bias keeps it hopeful. Without that, it takes more random moves to find the way.
    return replace(tuning, epsilon_floor=0.25) if shape.tiled else tuning


DOUBLE_Q = Method(
    name="double-q",
    title="Double Q-learning",
    about="Keeps two estimates, so that luck in one does not pass for a good move.",
    build=_build,
    formula=Formula(
        "Q₂(s′, argmax Q₁)",
        entry="Q₁(s, a)",
        note="A coin picks which of two estimates is Q₁ in each step. The board shows the mean of Q₁ and Q₂.",
    ),
    tune=_tune,
)
