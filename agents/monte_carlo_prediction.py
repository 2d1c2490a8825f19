"""Every-visit Monte Carlo, which learns the values of a given policy (Sutton & Barto, 2nd ed., eq. 6.1)."""

from dataclasses import replace
from typing import NamedTuple

from agents.agent import Formula, Method
from agents.memory.trajectory import Trajectory
from agents.parts import Parts
from agents.support.jit import inline
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.given_policy import NEEDS_FINITE, GivenPolicy
from agents.values.values import Values, count_visit, learning_rate


class MonteCarloPrediction(NamedTuple):
    policy: GivenPolicy
    v: Values  # as those of one action numbered 0
    episode: Trajectory
    settings: LiveSettings

    @inline
    def act(self, state: State, lane: int) -> int:
        return self.policy.act(state, lane)

    @inline
    def learn(self, step: Step) -> None:
        """Latest step first, so that the update on show is that of the move just made."""
        v, episode, lane = self.v, self.episode, step.lane
        episode.add_step(v, step, episode.length[lane])
        if episode.is_complete(step):
            # A cut-off is not an ending: V stands in for the rewards that were still to come.
            returned = 0.0 if step.terminated else v[step.next_state, 0]
            for slot in range(episode.length[lane] - 1, -1, -1):
                state = v.state_of(episode.rows[lane, slot])
                returned = episode.reward[lane, slot] + self.settings.gamma * returned
                alpha = learning_rate(v, self.settings, state, 0)
                v[state, 0] += alpha * (returned - v[state, 0])
                v.log.note_update(alpha, returned, 0.0)
                count_visit(v, state, 0)
            episode.length[lane] = 0


def _build(parts: Parts) -> MonteCarloPrediction:
    policy, v = parts.given_policy(), parts.state_values()
    return MonteCarloPrediction(policy, v, parts.whole_episode(), parts.settings)


def _tune(tuning: Tuning, shape: Shape, settings: LiveSettings) -> Tuning:
    # Nearly the plain mean of the returns. The first few fade, since at a cut-off they leaned on a poor V.
    return replace(tuning, alpha_patience=2, budget=4 * tuning.budget)


MONTE_CARLO_PREDICTION = Method(
    name="monte-carlo",
    title="Monte Carlo",
    about="Learns what a given policy is worth, from the returns that really followed.",
    build=_build,
    formula=Formula(None, entry="V(s)", reward="G"),
    tune=_tune,
    needs_finite=NEEDS_FINITE,
    stochastic=True,
    predicts=True,
    waits=True,
    extra_updates="earlier in the episode",
)
