"""On-policy Monte Carlo control (Sutton & Barto, 2nd ed., section 5.4), with a step size α.

A pair learns from its first visit in an episode. A continuous state never comes back, so there every step
is a first visit.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from agents.agent import Formula, Method
from agents.memory.trajectory import Trajectory
from agents.parts import Parts
from agents.support.arrays import Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import epsilon_greedy, expected_value
from agents.values.values import Values, count_visit, learning_rate


class MonteCarlo(NamedTuple):
    q: Values  # its visits count the returns learned from, so that α falls with those and not with steps
    episode: Trajectory
    settings: LiveSettings
    rng: Stream
    first_visit: Ints  # (rows, actions): scratch, valid only for the pairs in the episode

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        episode, lane = self.episode, step.lane
        episode.add_step(self.q, step, episode.length[lane])
        if episode.is_complete(step):
            # A cut-off is not an ending: Q stands in for the rewards that were still to come.
            rest = 0.0 if step.terminated else expected_value(self.q, step.next_state, self.settings.epsilon)
            _sum_returns(self, lane, rest)
            _learn_returns(self, lane)
            episode.length[lane] = 0


@inline
def _sum_returns(agent: MonteCarlo, lane: int, rest: float) -> None:
    """Replace each reward by the return from that step on, and find each pair's first visit."""
    episode, gamma = agent.episode, agent.settings.gamma
    for slot in range(episode.length[lane] - 1, -1, -1):
        rest = episode.reward[lane, slot] = episode.reward[lane, slot] + gamma * rest
        agent.first_visit[episode.rows[lane, slot, 0], episode.action[lane, slot]] = slot


@inline
def _learn_returns(agent: MonteCarlo, lane: int) -> None:
    """Latest pair first, so that the update on show is that of the move just made."""
    q, episode = agent.q, agent.episode
    for slot in range(episode.length[lane] - 1, -1, -1):
        rows, action = episode.rows[lane, slot], episode.action[lane, slot]
        first = agent.first_visit[rows[0], action] if q.states_recur() else slot
        if first >= 0:
            state, target = q.state_of(rows), episode.reward[lane, first]
            alpha = learning_rate(q, agent.settings, state, action)
            q[state, action] += alpha * (target - q[state, action])
            q.log.note_update(alpha, target, 0.0)
            count_visit(q, state, action)
            agent.first_visit[rows[0], action] = -1


def _build(parts: Parts) -> MonteCarlo:
    first_visit = np.zeros(parts.action_values().weights.shape, np.int32)
    episode = parts.whole_episode()
    return MonteCarlo(parts.with_own_visits("returns"), episode, parts.settings, parts.rng, first_visit)


def _tune(tuning: Tuning, shape: Shape, settings: LiveSettings) -> Tuning:
    # A whole return is far noisier than one step, so it takes a smaller α and more episodes.
    if shape.tiled:
        return replace(tuning, alpha=0.1, alpha_patience=1000, alpha_floor=0.002, budget=3 * tuning.budget)
    if tuning.alpha == 1 and not shape.uniform:
        # In an MDP with no luck of its own, a move is judged by those that followed, so all need many tries.
        tuning = replace(tuning, epsilon_decay=tuning.epsilon_decay ** (1 / 20))
    # A pair learns only once an episode, so one that goes in circles is cut off sooner.
    limit = max(200, tuning.episode_limit // 8)
    return replace(
        tuning, alpha_patience=10, alpha_floor=0.001, episode_limit=limit, budget=4 * tuning.budget
    )


MONTE_CARLO = Method(
    name="monte-carlo",
    title="Monte Carlo",
    about="Waits for the episode to end, then learns from the return that really followed.",
    build=_build,
    formula=Formula(None, reward="G"),
    tune=_tune,
    on_policy=True,
    waits=True,
    extra_updates="earlier in the episode",
)
