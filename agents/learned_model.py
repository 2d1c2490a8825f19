"""A model of a maze, learned by counting what each action led to. Counting keeps it right under slip."""

from typing import NamedTuple

import numpy as np

from agents.arrays import Array, Bools, Floats, Ints
from agents.errors import InputError
from agents.jit import inline, record, unsigned
from agents.luck import Purpose, Stream, below, stream
from agents.replay import StillTrue
from agents.settings import LARGEST_REWARD
from agents.table import Shape, Step

NEEDS_CELLS = "its model counts where each cell leads, and a continuous state never comes back"
OUTCOMES = 5  # whichever action is tried in a cell, it ends in one of four moves or in none
_MOST = 2**15 - 1  # that a count can hold
_AFTER_EDIT = 32  # counts shrink to this, because an edit may have changed the chances
_SAVED = ("next_state", "reward", "terminated", "outcomes", "counts", "tried_at")
_CHUNK = 1 << 14  # states revised at once, which bounds the memory needed


class Progress:
    steps: int
    states: int  # how many are listed in `seen`


class LearnedModel(NamedTuple):
    next_state: Ints  # (states, OUTCOMES)
    reward: Floats  # (states, OUTCOMES)
    terminated: Bools  # (states, OUTCOMES)
    outcomes: Ints  # (states,): how many are in use
    counts: Ints  # (states, actions, OUTCOMES)
    tried_at: Ints  # (states, actions): the step of the latest try
    seen: Ints  # the states that have outcomes
    progress: Progress
    luck: Stream

    def revise(self, still_true: StillTrue, rows: Ints | None = None) -> None:
        """Forget every state from which something remembered can no longer happen."""
        seen = self.seen[: self.progress.states] if rows is None else rows
        for states in np.split(seen, range(_CHUNK, len(seen), _CHUNK)):
            count = self.counts[states]
            index, action, outcome = np.nonzero(count)
            at = states[index], outcome
            true = still_true(at[0], action, self.reward[at], self.next_state[at], self.terminated[at])
            count[index[~true]] = 0
            largest = np.maximum(count.max(axis=2, keepdims=True), _AFTER_EDIT)
            self.counts[states] = np.ceil(count / largest * _AFTER_EDIT)
            self.outcomes[at[0][~true]] = 0
        self._list_states()

    def saved(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in _SAVED}

    def restore(self, arrays: dict[str, Array]) -> None:
        next_state, reward, _, outcomes, count, tried_at = (arrays[name] for name in _SAVED)
        counted = count.any(axis=1)
        if (
            not 0 <= next_state.min() <= next_state.max() < len(outcomes)
            or not 0 <= tried_at.min() <= tried_at.max() < 2**62
            or np.abs(reward).max() > LARGEST_REWARD
            or not 0 <= outcomes.min() <= outcomes.max() <= OUTCOMES
            or count.min() < 0
            or (counted != (np.arange(OUTCOMES) < outcomes[:, None])).any()
        ):
            raise InputError("its learned model does not fit its level")
        for name in _SAVED:
            getattr(self, name)[:] = arrays[name]
        self.progress.steps = int(tried_at.max())
        self._list_states()

    def _list_states(self) -> None:
        states = np.flatnonzero(self.outcomes)
        self.seen[: len(states)], self.progress.states = states, len(states)


def new_model(shape: Shape, seed: int) -> LearnedModel:
    return LearnedModel(
        next_state=np.zeros((shape.rows, OUTCOMES), np.int32),
        reward=np.zeros((shape.rows, OUTCOMES)),
        terminated=np.zeros((shape.rows, OUTCOMES), np.bool_),
        outcomes=np.zeros(shape.rows, np.int8),
        counts=np.zeros((shape.rows, shape.actions, OUTCOMES), np.int16),
        tried_at=np.zeros((shape.rows, shape.actions), np.int64),
        seen=np.zeros(shape.rows, np.int32),
        progress=record(Progress),
        luck=stream(seed, Purpose.MEMORY),
    )


@inline
def observe(model: LearnedModel, step: Step) -> None:
    """Count a real step."""
    state, action, progress = step.state[0], step.action, model.progress
    if model.outcomes[state] == 0:
        model.seen[progress.states] = state
        progress.states += 1
    outcome = _outcome_of(model, step)
    if model.counts[state, action, outcome] == _MOST:
        for other in range(OUTCOMES):
            model.counts[state, action, other] -= model.counts[state, action, other] // 2
    model.counts[state, action, outcome] += 1
    progress.steps += 1
    model.tried_at[state, action] = progress.steps


@inline
def _outcome_of(model: LearnedModel, step: Step) -> int:
    """The number of this step's outcome, which is added if it is new."""
    state = step.state[0]
    for known in range(model.outcomes[state]):
        if (
            model.next_state[state, known] == step.next_state[0]
            and model.reward[state, known] == step.reward
            and model.terminated[state, known] == step.terminated
        ):
            return known
    new = model.outcomes[state] % OUTCOMES
    if new == 0:  # the first outcome, or one too many, which shows that the world has changed
        for action in range(model.counts.shape[1]):
            for outcome in range(OUTCOMES):
                model.counts[state, action, outcome] = 0
    model.next_state[state, new], model.reward[state, new] = step.next_state[0], step.reward
    model.terminated[state, new], model.outcomes[state] = step.terminated, new + 1
    return new


@inline
def tries(model: LearnedModel, state: int, action: int) -> int:
    total = 0
    for outcome in range(OUTCOMES):
        total += int(model.counts[state, action, outcome])
    return total


@inline
def draw_outcome(model: LearnedModel, state: int, action: int) -> int:
    """One outcome of a tried pair, as often as it has really happened."""
    draw, outcome = below(model.luck, tries(model, state, action)), 0
    for passed in range(OUTCOMES - 1):
        draw -= int(model.counts[state, action, passed])
        outcome += draw >= 0
    return unsigned(outcome)


@inline
def imagined(model: LearnedModel, state: int, action: int, outcome: int, bonus: float) -> Step:
    reward, next_state = model.reward[state, outcome] + bonus, unsigned(model.next_state[state, outcome])
    return Step((state,), action, reward, (next_state,), model.terminated[state, outcome], False, 0)
