"""REINFORCE, with or without a baseline (Williams, 1992; Sutton & Barto, 2nd ed., sections 13.3 and 13.4).

As is usual in practice, the step is not scaled by γᵗ.
"""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np

from agents.actor_critic import ActorSettings
from agents.agent import Formula, Method
from agents.memory.trajectory import Trajectory
from agents.parts import Parts
from agents.support.arrays import Floats
from agents.support.declare import about
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import drawn_action, set_softmax
from agents.values.values import Values, count_visit, learning_rate

_BOUND = 3.0  # a policy that became certain could never mend a mistake


class ReinforceSettings(ActorSettings):
    baseline: Annotated[bool, about("judge each return against V(s), and not against 0", "Baseline")] = True


class Reinforce(NamedTuple):
    h: Values  # preferences
    v: Values  # the baseline, as the values of one action numbered 0
    episode: Trajectory
    settings: ReinforceSettings
    rng: Stream
    pi: Floats  # (actions,): scratch for the policy in one state

    @inline
    def act(self, state: State, lane: int) -> int:
        set_softmax(self.h, state, self.pi)
        return drawn_action(self.h, state, self.pi, self.rng)

    @inline
    def learn(self, step: Step) -> None:
        """Latest step first, so that the update on show is that of the move just made."""
        v, episode, lane = self.v, self.episode, step.lane
        episode.add_step(v, step, episode.length[lane])
        if episode.is_complete(step):
            # A cut-off is not an ending: V stands in for the rewards that were still to come.
            returned = 0.0 if step.terminated else v.possible(v[step.next_state, 0])
            for slot in range(episode.length[lane] - 1, -1, -1):
                returned = episode.reward[lane, slot] + self.settings.gamma * returned
                _update(self, v.state_of(episode.rows[lane, slot]), episode.action[lane, slot], returned)
            episode.length[lane] = 0


@inline
def _update(agent: Reinforce, state: State, taken: int, returned: float) -> None:
    h, v, settings = agent.h, agent.v, agent.settings
    alpha, beta = learning_rate(v, settings, state, 0), settings.actor_rate
    advantage = returned - v[state, 0] if settings.baseline else returned
    v[state, 0] += alpha * (returned - v[state, 0])
    v.log.note_update(alpha, returned, 0.0)
    count_visit(v, state, 0)
    set_softmax(h, state, agent.pi)
    for place in range(h.feasible_count(state)):
        action = h.action_at(state, place)
        gradient = (action == taken) - agent.pi[action]  # of ln π(a|s)
        h[state, action] = min(max(h[state, action] + beta * advantage * gradient, -_BOUND), _BOUND)


def _build(parts: Parts) -> Reinforce:
    h, v, pi = parts.preferences(), parts.state_values(), np.zeros(parts.shape.actions)
    return Reinforce(h, v, parts.whole_episode(), parts.settings, parts.rng, pi)


def _tune(tuning: Tuning, shape: Shape, settings: ReinforceSettings) -> Tuning:
    # The baseline has to keep up with a changing policy, and whole returns are noisy, so it takes longer.
    if shape.tiled:
        return replace(tuning, alpha=0.1, alpha_floor=0.02, budget=3 * tuning.budget)
    limit = max(200, tuning.episode_limit // 8)
    return replace(tuning, alpha_floor=0.005, episode_limit=limit, budget=4 * tuning.budget)


REINFORCE = Method(
    name="reinforce",
    title="REINFORCE",
    about="After each episode, makes the moves that led to a good return more likely.",
    build=_build,
    formula=Formula(
        None,
        entry="V(s)",
        reward="G",
        note="The preferences then move by β × (G − V(s)) × ∇ ln π(a|s). With no baseline, V(s) is left out.",
    ),
    settings=ReinforceSettings,
    suggest=lambda tuning: {"actor_rate": float(f"{0.1 / tuning.reward_size:.2g}")},
    tune=_tune,
    on_policy=True,
    stochastic=True,
    actor=lambda settings: (settings.actor_rate, settings.baseline),
    waits=True,
    extra_updates="earlier in the episode",
)
