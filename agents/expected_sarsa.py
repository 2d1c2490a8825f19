"""Expected SARSA (van Seijen et al., 2009; Sutton & Barto, 2nd ed., section 6.6)."""

from typing import NamedTuple

from agents.agent import Formula, Method
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings
from agents.support.step import State, Step
from agents.values.policies import epsilon_greedy, expected_value
from agents.values.values import Values, learning_rate


class ExpectedSarsa(NamedTuple):
    q: Values
    settings: LiveSettings
    rng: Stream

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        """SARSA, with the luck of the next choice averaged out."""
        q, state, action = self.q, step.state, step.action
        alpha, gamma = learning_rate(q, self.settings, state, action), self.settings.gamma
        future = 0.0 if step.terminated else expected_value(q, step.next_state, self.settings.epsilon)
        target = step.reward + gamma * future
        q[state, action] += alpha * (target - q[state, action])
        q.log.note_update(alpha, step.reward, future)


EXPECTED_SARSA = Method(
    name="expected-sarsa",
    title="Expected SARSA",
    about="Like SARSA, but averages over the next action instead of drawing one.",
    build=lambda parts: ExpectedSarsa(parts.action_values(), parts.settings, parts.rng),
    formula=Formula("Σ π(a′|s′) Q(s′, a′)"),
    on_policy=True,
)
