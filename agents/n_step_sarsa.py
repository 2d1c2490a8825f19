"""n-step SARSA (Sutton & Barto, 2nd ed., section 7.2).

A pair waits for n rewards, and only then leans on Q. With n = 1 it is SARSA, and with a large n, Monte Carlo.
"""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np

from agents.agent import Formula, Method
from agents.memory.trajectory import Trajectory
from agents.parts import Parts
from agents.sarsa import Sarsa, build_sarsa, choose
from agents.support.arrays import Ints
from agents.support.declare import number
from agents.support.jit import inline
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.values import Values, learning_rate

_LONGEST = 64


class NStepSettings(LiveSettings):
    n_steps: Annotated[
        int, number("Steps n", "rewards that a pair waits for before it learns", 1, _LONGEST, 1, (1, 16))
    ] = 4


class NStepSarsa(NamedTuple):
    q: Values
    sarsa: Sarsa  # which chooses the next action, and keeps to it
    episode: Trajectory  # a ring of the latest steps
    oldest: Ints  # (lanes,): the first step of the episode that has not yet learned
    settings: NStepSettings

    @inline
    def act(self, state: State, lane: int) -> int:
        return self.sarsa.act(state, lane)

    @inline
    def learn(self, step: Step) -> None:
        episode, lane, over = self.episode, step.lane, step.terminated or step.truncated
        episode.add_step(self.q, step, episode.length[lane] % _LONGEST)
        next_action = 0 if step.terminated else choose(self.sarsa, step.next_state, lane)
        self.sarsa.has_chosen[lane] = not over
        # At the end of an episode, the pairs that are still waiting make do with fewer rewards.
        while episode.length[lane] - self.oldest[lane] >= (1 if over else self.settings.n_steps):
            _update_oldest(self, step, next_action)
            self.oldest[lane] += 1
        if over:
            episode.length[lane] = self.oldest[lane] = 0


@inline
def _update_oldest(agent: NStepSarsa, latest: Step, next_action: int) -> None:
    q, episode, gamma, lane = agent.q, agent.episode, agent.settings.gamma, latest.lane
    first = agent.oldest[lane]
    state, action = q.state_of(episode.rows[lane, first % _LONGEST]), episode.action[lane, first % _LONGEST]
    rewards, discount = episode.reward[lane, first % _LONGEST], 1.0
    for later in range(first + 1, episode.length[lane]):
        discount *= gamma
        rewards += discount * episode.reward[lane, later % _LONGEST]
    future = 0.0 if latest.terminated else discount * q.possible(q[latest.next_state, next_action])
    alpha, target = learning_rate(q, agent.settings, state, action), rewards + gamma * future
    q[state, action] += alpha * (target - q[state, action])
    q.log.note_update(alpha, rewards, future)


def _build(parts: Parts) -> NStepSarsa:
    sarsa, oldest = build_sarsa(parts), parts.per_episode(np.zeros(parts.shape.lanes, np.int64))
    return NStepSarsa(sarsa.q, sarsa, parts.trajectory(_LONGEST), oldest, parts.settings)


def _tune(tuning: Tuning, shape: Shape, settings: NStepSettings) -> Tuning:
    # A longer return carries news further, and more luck with it, so α can and must be smaller.
    if shape.tiled:
        return replace(tuning, alpha=tuning.alpha / settings.n_steps**0.5)
    budget = tuning.budget if shape.uniform else 4 * tuning.budget  # a maze's has room to spare
    return replace(tuning, alpha_patience=tuning.alpha_patience / settings.n_steps, budget=budget)


N_STEP_SARSA = Method(
    name="n-step-sarsa",
    title="n-step SARSA",
    about="SARSA that waits for n rewards before it leans on its own values.",
    build=_build,
    formula=Formula(
        "γⁿ⁻¹ Q(sₙ, aₙ)",
        reward="r₁ + … + γⁿ⁻¹rₙ",
        note="s, a is the oldest of the last n moves, and r₁ to rₙ are their rewards.",
    ),
    settings=NStepSettings,
    tune=_tune,
    on_policy=True,
    waits=True,
    extra_updates="more, as the episode is over",
)
