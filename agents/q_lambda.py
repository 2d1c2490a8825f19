"""Watkins's Q(λ) with replacing traces (Sutton & Barto, 2nd ed., section 12.10).

The traces are a short list of the latest steps, not a second table, so a step costs the same in any maze.
"""

from dataclasses import replace
from typing import Annotated, NamedTuple

from agents.agent import Formula, Method
from agents.memory.trajectory import Trajectory
from agents.support.declare import number
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import best_value, epsilon_greedy
from agents.values.values import Values, learning_rate, rate_after

_LONGEST = 256  # steps in a trace
_FAINTEST = 1e-4
_REPLACED = -1


class TraceSettings(LiveSettings):
    trace_decay: Annotated[float, number("Trace decay λ", "how far back an error is passed", 0, 1, 0.05)] = (
        0.8
    )


class QLambda(NamedTuple):
    q: Values
    trace: Trajectory
    settings: TraceSettings
    rng: Stream

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        q, state, action = self.q, step.state, step.action
        # What follows a move that is not greedy says nothing about the greedy policy before it.
        if q[state, action] < best_value(q, state):
            self.trace.length[step.lane] = 0
        alpha, gamma = learning_rate(q, self.settings, state, action), self.settings.gamma
        future = 0.0 if step.terminated else best_value(q, step.next_state)
        target = step.reward + gamma * future
        error = target - q[state, action]
        q[state, action] += alpha * error
        q.log.note_update(alpha, step.reward, future)
        _pass_back(self, step, error)
        self.trace.add_step(q, step, self.trace.length[step.lane] % _LONGEST)
        if step.terminated or step.truncated:
            self.trace.length[step.lane] = 0


@inline
def _pass_back(agent: QLambda, step: Step, error: float) -> None:
    """The step taken n steps ago gets (γλ)ⁿ of the error."""
    q, trace, settings, lane = agent.q, agent.trace, agent.settings, step.lane
    rows, length, eligibility = q.rows_of(step.state), trace.length[lane], 1.0
    for age in range(1, min(length, _LONGEST) + 1):
        eligibility *= settings.gamma * settings.trace_decay
        if eligibility < _FAINTEST:
            break
        slot = (length - age) % _LONGEST
        action = trace.action[lane, slot]
        for index in range(len(rows)):
            row = trace.rows[lane, slot, index]
            if row == rows[index] and action == step.action:
                trace.rows[lane, slot, index] = _REPLACED
            elif row != _REPLACED:
                alpha = rate_after(settings, q.visits[row, action])
                q.add_to_row(row, action, alpha * eligibility * error)


def _tune(tuning: Tuning, shape: Shape, settings: TraceSettings) -> Tuning:
    # With tiles, the steps along a trace overlap, and their updates add up.
    return replace(tuning, alpha=tuning.alpha / 5) if shape.tiled else tuning


Q_LAMBDA = Method(
    name="q-lambda",
    title="Q(λ)",
    about="Q-learning that passes each surprise back along the path just taken.",
    build=lambda parts: QLambda(parts.action_values(), parts.trajectory(_LONGEST), parts.settings, parts.rng),
    formula=Formula("max Q(s′, ·)"),
    settings=TraceSettings,
    tune=_tune,
    extra_updates="along the trace",
)
