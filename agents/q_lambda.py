"""Watkins's Q(λ) with replacing traces (Sutton & Barto, 2nd ed., section 12.10).

The traces are a short list of the latest steps, not a second table, so a step costs the same in any maze.
"""

from dataclasses import replace
from typing import NamedTuple

from agents.history import History, new_history, note
from agents.jit import inline
from agents.method import Formula, Method
from agents.policies import best_value, epsilon_greedy
from agents.q_learning import q_learning_update
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table, adjust, learning_rate, possible_part, q_value

_LONGEST = 256  # steps in a trace
_FAINTEST = 1e-4
_REPLACED = -1


class QLambda(NamedTuple):
    table: Table
    trace: History

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        table = self.table
        # What follows a move that is not greedy says nothing about the greedy policy before it.
        if q_value(table, step.state, step.action) < best_value(table, step.state):
            table.carry[step.lane] = 0
        error = q_learning_update(table, step)
        _pass_back(table, self.trace, step, error)
        note(self.trace, table.carry[step.lane] % _LONGEST, step)
        table.carry[step.lane] += 1


@inline
def _pass_back(table: Table, trace: History, step: Step, error: float) -> None:
    """The step taken n steps ago gets (γλ)ⁿ of the error."""
    lane, length = step.lane, table.carry[step.lane]
    eligibility = 1.0
    for age in range(1, min(length, _LONGEST) + 1):
        eligibility *= table.dials.gamma * table.dials.trace_decay
        if eligibility < _FAINTEST:
            break
        slot = (length - age) % _LONGEST
        action = trace.action[lane, slot]
        for index in range(len(step.state)):
            row = trace.state[lane, slot, index]
            if row == step.state[index] and action == step.action:
                trace.state[lane, slot, index] = _REPLACED
            elif row != _REPLACED:
                change = learning_rate(table, (row,), action) * eligibility * error
                if len(step.state) > 1:
                    change = possible_part(table, row, action, change)
                adjust(table, (row,), action, change)


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    # With tiles, the steps along a trace overlap, and their updates add up.
    return tuning if shape.width == 1 else replace(tuning, alpha=tuning.alpha / 5)


Q_LAMBDA = Method(
    name="q-lambda",
    title="Q(λ)",
    about="Q-learning that passes each surprise back along the path just taken.",
    build=lambda plan: QLambda(plan.table, new_history(plan.shape, _LONGEST)),
    formula=Formula("max Q(s′, ·)"),
    settings=("trace_decay",),
    extra_updates="along the trace",
    tune=_tune,
)
