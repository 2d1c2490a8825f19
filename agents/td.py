"""TD(0), which learns the values of a given policy (Sutton, 1988; Sutton & Barto, 2nd ed., section 6.1)."""

from dataclasses import replace
from typing import NamedTuple

from agents.agent import Formula, Method
from agents.support.jit import inline
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.given_policy import NEEDS_FINITE, GivenPolicy
from agents.values.values import Values, count_visit, learning_rate


class TemporalDifference(NamedTuple):
    policy: GivenPolicy
    v: Values  # as those of one action numbered 0
    settings: LiveSettings

    @inline
    def act(self, state: State, lane: int) -> int:
        return self.policy.act(state, lane)

    @inline
    def learn(self, step: Step) -> None:
        v, state = self.v, step.state
        alpha, gamma = learning_rate(v, self.settings, state, 0), self.settings.gamma
        future = 0.0 if step.terminated else v[step.next_state, 0]
        target = step.reward + gamma * future
        v[state, 0] += alpha * (target - v[state, 0])
        v.log.note_update(alpha, step.reward, future)
        count_visit(v, state, 0)


def _tune(tuning: Tuning, shape: Shape, settings: LiveSettings) -> Tuning:
    # A policy may wander far longer than the best one does, and values have to travel all that way.
    return replace(tuning, alpha_patience=5 * tuning.alpha_patience, budget=4 * tuning.budget)


TD = Method(
    name="td",
    title="TD(0)",
    about="Learns what a given policy is worth, from each reward and the next state's value.",
    build=lambda parts: TemporalDifference(parts.given_policy(), parts.state_values(), parts.settings),
    formula=Formula("V(s′)", entry="V(s)"),
    tune=_tune,
    needs_finite=NEEDS_FINITE,
    stochastic=True,
    predicts=True,
)
