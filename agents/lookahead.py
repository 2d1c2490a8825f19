"""Planning at decision time, on a learned model (after Sutton & Barto, 2nd ed., sections 8.6 to 8.10).

On reaching a state, the agent imagines one path for each action tried there: that action, then greedy ones
up to the horizon. It learns from each path backwards, so what it saw ahead is in Q by the time it chooses.
"""

from typing import Annotated, NamedTuple

import numpy as np

from agents.agent import Formula, Method
from agents.dyna_q import planning_tuning
from agents.memory.learned_model import NEEDS_FINITE, LearnedModel, draw_outcome, imagined, observe, tries
from agents.parts import Parts
from agents.support.arrays import Ints
from agents.support.declare import number
from agents.support.jit import inline, unsigned
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings
from agents.support.step import State, Step
from agents.values.policies import best_value, epsilon_greedy, greedy
from agents.values.values import Values, learning_rate

_LONGEST = 32  # horizon


class LookaheadSettings(LiveSettings):
    horizon: Annotated[
        int, number("Horizon", "steps that each simulated path looks ahead", 1, _LONGEST, 1)
    ] = 4


class Lookahead(NamedTuple):
    q: Values
    model: LearnedModel
    settings: LookaheadSettings
    rng: Stream
    # For each first action, the path imagined in the last step:
    length: Ints  # (actions,)
    states: Ints  # (actions, longest horizon + 1)
    actions: Ints
    outcomes: Ints

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        _update(self, step)
        observe(self.model, step)
        for path in range(len(self.q.actions)):
            over = step.terminated or step.truncated
            self.length[path] = 0 if over else _imagine(self, path, step.next_state)
            _back_up(self, path)

    def paths(self) -> tuple[tuple[int, ...], ...]:
        rows = zip(self.states.tolist(), self.length.tolist(), strict=True)
        return tuple(tuple(states[: length + 1]) for states, length in rows if length)


@inline
def _update(agent: Lookahead, step: Step) -> None:
    """Q-learning's, for real and imagined steps alike."""
    q, state, action = agent.q, step.state, step.action
    alpha, gamma = learning_rate(q, agent.settings, state, action), agent.settings.gamma
    future = 0.0 if step.terminated else best_value(q, step.next_state)
    target = step.reward + gamma * future
    q[state, action] += alpha * (target - q[state, action])
    q.log.note_update(alpha, step.reward, future)


@inline
def _imagine(agent: Lookahead, path: int, start: int) -> int:
    """Simulate until the horizon, an ending or a move never tried. Returns the number of steps."""
    model = agent.model
    agent.states[path, 0] = start
    for depth in range(agent.settings.horizon):
        state = unsigned(agent.states[path, depth])
        action = greedy(agent.q, state, agent.rng) if depth else path
        if tries(model, state, action) == 0:
            return depth
        outcome = draw_outcome(model, state, action)
        agent.actions[path, depth], agent.outcomes[path, depth] = action, outcome
        agent.states[path, depth + 1] = model.next_state[outcome]
        if model.terminated[outcome]:
            return depth + 1
    return agent.settings.horizon


@inline
def _back_up(agent: Lookahead, path: int) -> None:
    for depth in range(agent.length[path] - 1, -1, -1):
        state, action = unsigned(agent.states[path, depth]), unsigned(agent.actions[path, depth])
        step = imagined(agent.model, state, action, unsigned(agent.outcomes[path, depth]), 0.0)
        _update(agent, step)


def _build(parts: Parts) -> Lookahead:
    actions = parts.shape.actions
    paths = map(
        parts.per_episode, (np.zeros(actions, np.int64), *np.zeros((3, actions, _LONGEST + 1), np.int32))
    )
    return Lookahead(parts.action_values(), parts.learned_model(), parts.settings, parts.rng, *paths)


LOOKAHEAD = Method(
    name="lookahead",
    title="Lookahead",
    about="Before each move, tries out a few paths in its model of the world.",
    build=_build,
    formula=Formula("max Q(s′, ·)"),
    settings=LookaheadSettings,
    tune=lambda tuning, shape, settings: planning_tuning(tuning, shape.actions * settings.horizon),
    needs_finite=NEEDS_FINITE,
    extra_updates="simulated",
    looks_ahead=True,
    imagined_paths=Lookahead.paths,
)
