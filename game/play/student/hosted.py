"""A student's agent as a world's compiled loop sees it. Only their own two methods run in Python."""

import math
from collections.abc import Callable
from typing import NamedTuple

from agents.support.arrays import Ints
from agents.support.callback import call
from agents.support.jit import inline
from agents.support.schedule import LiveSettings
from agents.support.step import State, Step
from agents.values.values import Values, learning_rate


class Hosted(NamedTuple):
    q: Values
    settings: LiveSettings
    handed: Ints  # (2, width): the rows of the state and of the next state, since a callback takes no arrays
    changed: Ints  # the rows that a watched `learn` changed; `on_learn` returns how many
    renew: Callable[[], None]
    on_act: Callable[..., int]
    on_learn: Callable[..., int]
    on_bad_value: Callable[..., int]

    @inline
    def act(self, state: State, lane: int) -> int:
        rates = self.settings.gamma, self.settings.epsilon, self.settings.alpha
        return call(self.on_act, (lane, _hand_over(self, 0, state), *rates))

    @inline
    def learn(self, step: Step) -> None:
        q, settings, notes = self.q, self.settings, self.q.log.notes
        row, next_row = _hand_over(self, 0, step.state), _hand_over(self, 1, step.next_state)
        before = q[step.state, step.action] if notes.watched else 0.0
        rates = settings.gamma, settings.epsilon, learning_rate(q, settings, step.state, step.action)
        facts = row, step.action, step.reward, next_row, step.terminated, step.truncated
        for index in range(call(self.on_learn, (step.lane, notes.watched, *facts, *rates))):
            q.log.note_row(self.changed[index])
        for place in range(q.feasible_count(step.state)):
            if not math.isfinite(q.weights[row, q.action_at(step.state, place)]):
                call(self.on_bad_value, (step.lane,))
        if notes.watched:
            q.log.note_entry(row, step.action, before, q[step.state, step.action])
            notes.updates = 1


@inline
def _hand_over(agent: Hosted, place: int, state: State) -> int:
    """Returns its first row, which in a finite world is its number."""
    rows = agent.q.rows_of(state)
    for index in range(len(rows)):
        agent.handed[place, index] = rows[index]
    return rows[0]
