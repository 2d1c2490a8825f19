"""Dyna-Q, and Dyna-Q+ when it has a bonus (Sutton & Barto, 2nd ed., sections 8.2 and 8.3)."""

import math
from dataclasses import replace
from typing import Annotated, NamedTuple

from agents.agent import Formula, Method
from agents.memory.learned_model import (
    NEEDS_FINITE,
    LearnedModel,
    draw_outcome,
    imagined,
    observe,
    tries,
)
from agents.support.declare import number
from agents.support.jit import inline, unsigned
from agents.support.random_streams import Stream, below
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import State, Step
from agents.values.policies import best_value, epsilon_greedy, random_action
from agents.values.values import Values, learning_rate


class DynaSettings(LiveSettings):
    planning_steps: Annotated[
        int, number("Planning steps", "simulated updates after each real step", 0, 1024, 1, (0, 100))
    ] = 10
    bonus: Annotated[
        float, number("Exploration bonus κ", "planning adds κ·√(steps since tried)", 0, 1, 0.0001, (0, 0.005))
    ] = 0.0


class DynaQ(NamedTuple):
    q: Values
    model: LearnedModel
    settings: DynaSettings
    rng: Stream

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        _update(self, step)
        observe(self.model, step)
        for _ in range(self.settings.planning_steps):
            _update(self, _simulated_step(self))


@inline
def _update(agent: DynaQ, step: Step) -> None:
    """Q-learning's, for real and simulated steps alike."""
    q, state, action = agent.q, step.state, step.action
    alpha, gamma = learning_rate(q, agent.settings, state, action), agent.settings.gamma
    future = 0.0 if step.terminated else best_value(q, step.next_state)
    target = step.reward + gamma * future
    q[state, action] += alpha * (target - q[state, action])
    q.log.note_update(alpha, step.reward, future)


@inline
def _simulated_step(agent: DynaQ) -> Step:
    """Out of a state seen before."""
    model, kappa = agent.model, agent.settings.bonus
    state = unsigned(model.seen[below(model.rng, model.totals.states)])
    action = random_action(agent.q, state, model.rng)
    while kappa == 0 and tries(model, state, action) == 0:
        action = random_action(agent.q, state, model.rng)
    bonus = kappa * math.sqrt(model.totals.steps - model.tried_at[state, action]) if kappa else 0.0
    if tries(model, state, action) == 0:  # an action never tried is supposed to stay put, and to pay nothing
        return Step(state, action, bonus, state, False, False, 0)
    return imagined(model, state, action, draw_outcome(model, state, action), bonus)


def planning_tuning(tuning: Tuning, updates: int) -> Tuning:
    """With more updates to a step, α has to fall sooner, and fewer steps are needed."""
    factor = math.sqrt(1 + updates)
    return replace(tuning, alpha_patience=tuning.alpha_patience / factor, budget=int(tuning.budget / factor))


DYNA_Q = Method(
    name="dyna-q",
    title="Dyna-Q",
    about="Learns a model of the world, and practises on it between real steps.",
    build=lambda parts: DynaQ(parts.action_values(), parts.learned_model(), parts.settings, parts.rng),
    formula=Formula("max Q(s′, ·)"),
    settings=DynaSettings,
    tune=lambda tuning, shape, settings: planning_tuning(tuning, settings.planning_steps),
    needs_finite=NEEDS_FINITE,
    bonus="bonus",
    extra_updates="planned",
)
