"""A finite MDP, learned by counting what each action led to. That keeps it right under chance."""

from typing import NamedTuple

import numpy as np

from agents.exact.mdp import Layout
from agents.memory.replay import StillTrue
from agents.support.arrays import Array, Bools, Floats, Ints
from agents.support.errors import InputError
from agents.support.jit import inline, unsigned
from agents.support.random_streams import Purpose, Stream, below, stream
from agents.support.records import record
from agents.support.settings import LARGEST_REWARD
from agents.support.step import Step

NEEDS_FINITE = "its model counts where each state leads, and a continuous state never comes back"
_MOST = 2**15 - 1  # that a count can hold
_AFTER_EDIT = 32  # counts shrink to this, because an edit may have changed the chances
_CHUNK = 1 << 14  # states revised at once, which bounds the memory needed


class Totals:
    steps: int
    states: int  # how many are listed in `seen`


class _EvenRoom(NamedTuple):
    """A layout in which all of a state's actions share as many outcomes as any other's, as in a maze.

    Working places out is much quicker than looking them up.
    """

    actions: tuple[int, ...]
    outcomes: tuple[int, ...]

    @inline
    def span(self, state: int, action: int) -> tuple[int, int, int]:
        size = len(self.outcomes)
        return state * size, size, (state * len(self.actions) + action) * size


class LearnedModel(NamedTuple):
    """Laid out as an `MDP` is, with counts for probabilities. The world says only how much room to leave."""

    layout: Layout
    room: Layout | _EvenRoom  # the same, for kernels
    counts: Ints
    next_state: Ints
    reward: Floats
    terminated: Bools
    happened_at: Ints  # (outcomes,): the step at which each last happened; 0 while its place is free
    tried_at: Ints  # (states, actions): the step of the latest try
    known: Bools  # (states,)
    seen: Ints  # the known states
    totals: Totals
    rng: Stream

    def revise(self, still_true: StillTrue, rows: Ints | None = None) -> None:
        """Forget every state from which something remembered can no longer happen."""
        seen = self.seen[: self.totals.states] if rows is None else rows[self.known[rows]]
        for states in np.split(seen, range(_CHUNK, len(seen), _CHUNK)):
            pair, outcome, place = self._counted(states)
            state, action = states[pair // self.tried_at.shape[1]], pair % self.tried_at.shape[1]
            facts = self.reward[outcome], self.next_state[outcome], self.terminated[outcome]
            self.known[state[~still_true(state, action, *facts)]] = False
            largest = np.full(self.tried_at[states].size, _AFTER_EDIT, self.counts.dtype)
            np.maximum.at(largest, pair, self.counts[place])
            self.counts[place] = np.ceil(self.counts[place] / largest[pair] * _AFTER_EDIT) * self.known[state]
            self.happened_at[outcome[~self.known[state]]] = 0
        self._list_states()

    def saved(self) -> dict[str, Array]:
        """Where every state has the same room, as in a maze, the arrays have a row for each."""
        arrays = {"next_state": self.next_state, "reward": self.reward, "terminated": self.terminated}
        states, actions = self.tried_at.shape
        if isinstance(self.room, Layout):
            return arrays | {"counts": self.counts, "tried_at": self.tried_at}
        in_use = np.count_nonzero(self.happened_at.reshape(states, -1), axis=1).astype(np.int8)
        arrays = {name: array.reshape(states, -1) for name, array in arrays.items()} | {"outcomes": in_use}
        return arrays | {"counts": self.counts.reshape(states, actions, -1), "tried_at": self.tried_at}

    def restore(self, arrays: dict[str, Array]) -> None:
        next_state, reward, counts, tried_at = (
            arrays[name] for name in ("next_state", "reward", "counts", "tried_at")
        )
        if (
            not 0 <= next_state.min() <= next_state.max() < len(tried_at)
            or not 0 <= tried_at.min() <= tried_at.max() < 2**62
            or np.abs(reward).max() > LARGEST_REWARD
            or counts.min() < 0
        ):
            raise InputError("its learned model does not fit its level")
        self.next_state[:], self.reward[:], self.counts[:] = (
            next_state.ravel(),
            reward.ravel(),
            counts.ravel(),
        )
        self.terminated[:], self.tried_at[:] = arrays["terminated"].ravel(), tried_at
        self.totals.steps, self.happened_at[:], self.known[:] = int(tried_at.max()), 0, False
        for states in np.split(np.arange(len(tried_at)), range(_CHUNK, len(tried_at), _CHUNK)):
            pair, outcome, _ = self._counted(states)
            self.happened_at[outcome], self.known[states[pair // tried_at.shape[1]]] = 1, True
        self._list_states()
        if not np.array_equal(self.saved().get("outcomes", 0), arrays.get("outcomes", 0)):
            raise InputError("its learned model does not agree with itself")

    def _counted(self, states: Ints) -> tuple[Ints, Ints, Ints]:
        """For each of their counts above 0: its pair, numbered among theirs, its outcome, and its place."""
        start, size, first = (column[states].ravel() for column in self.layout[1:])
        pair = np.repeat(np.arange(len(size)), size)
        index = np.arange(len(pair)) - np.repeat(size.cumsum() - size, size)
        place = first[pair] + index
        kept = self.counts[place] > 0
        return pair[kept], (start[pair] + index)[kept], place[kept]

    def _list_states(self) -> None:
        states = np.flatnonzero(self.known)
        self.seen[: len(states)], self.totals.states = states, len(states)


def new_model(room: Layout, even: bool, seed: int) -> LearnedModel:
    (states, actions), outcomes, ends = (
        room.size.shape,
        room.first_outcome[-1],
        room.size.cumsum(dtype=np.int32),
    )
    layout, each = room._replace(first_chance=ends.reshape(room.size.shape) - room.size), int(room.size[0, 0])
    return LearnedModel(
        layout=layout,
        room=_EvenRoom(tuple(range(actions)), tuple(range(each))) if even and states > 1 else layout,
        counts=np.zeros(ends[-1], np.int16),
        next_state=np.zeros(outcomes, np.int32),
        reward=np.zeros(outcomes),
        terminated=np.zeros(outcomes, np.bool_),
        happened_at=np.zeros(outcomes, np.int64),
        tried_at=np.zeros(room.size.shape, np.int64),
        known=np.zeros(states, np.bool_),
        seen=np.zeros(states, np.int32),
        totals=record(Totals),
        rng=stream(seed, Purpose.MEMORY),
    )


@inline
def observe(model: LearnedModel, step: Step) -> None:
    """Count a real step."""
    state, action, totals = step.state, step.action, model.totals
    if not model.known[state]:
        model.known[state], model.seen[totals.states] = True, state
        totals.states += 1
    start, size, first = model.room.span(state, action)
    outcome = _outcome_of(model, step)
    place = unsigned(first + outcome - start)
    if model.counts[place] == _MOST:
        for other in range(first, first + size):
            model.counts[other] -= model.counts[other] // 2
    model.counts[place] += 1
    totals.steps += 1
    model.tried_at[state, action] = model.happened_at[outcome] = totals.steps


@inline
def _outcome_of(model: LearnedModel, step: Step) -> int:
    """This step's outcome. A new one takes a free place or, if the world has changed, that of the stalest."""
    start, size, _ = model.room.span(step.state, step.action)
    stalest = unsigned(start)
    for index in range(size):
        outcome = unsigned(start + index)
        if (
            model.next_state[outcome] == step.next_state
            and model.reward[outcome] == step.reward
            and model.terminated[outcome] == step.terminated
            and model.happened_at[outcome]
        ):
            return outcome
        stalest = outcome if model.happened_at[outcome] < model.happened_at[stalest] else stalest
    for action in range(model.tried_at.shape[1]):
        start, size, first = model.room.span(step.state, action)
        if start <= stalest < start + size:
            model.counts[first + stalest - start] = 0
    model.next_state[stalest], model.reward[stalest] = step.next_state, step.reward
    model.terminated[stalest] = step.terminated
    return stalest


@inline
def tries(model: LearnedModel, state: int, action: int) -> int:
    total, (_, size, first) = 0, model.room.span(state, action)
    for index in range(size):
        total += int(model.counts[unsigned(first + index)])
    return total


@inline
def draw_outcome(model: LearnedModel, state: int, action: int) -> int:
    """One outcome of a tried pair, as often as it has really happened."""
    left, (outcome, size, first) = (
        below(model.rng, tries(model, state, action)),
        model.room.span(state, action),
    )
    for index in range(size - 1):
        left -= int(model.counts[unsigned(first + index)])
        outcome += left >= 0
    return unsigned(outcome)


@inline
def imagined(model: LearnedModel, state: int, action: int, outcome: int, bonus: float) -> Step:
    reward, next_state = model.reward[outcome] + bonus, unsigned(model.next_state[outcome])
    return Step(state, action, reward, next_state, model.terminated[outcome], False, 0)
