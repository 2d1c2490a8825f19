"""A finite Markov decision process, and the few sums through which everything reads one."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Array, Bools, Floats, Ints, check_indices
from agents.support.errors import InputError
from agents.support.jit import inline, kernel, prefetch, unsigned
from agents.support.random_streams import Stream, uniform

Transition = tuple[int, int, int, float, float, bool]  # state, action, next state, probability, reward, ended
_ROUNDING = 1e-9  # of chances that should add up to 1
_REPEATED_AT_ONCE = 20_000  # states; np.repeat keeps the GIL, which a frame may be waiting for


class Layout(NamedTuple):
    """Which outcomes belong to each state, and which of those to each of its actions.

    Actions of one state may share outcomes, and states may share probabilities. A maze does both.
    """

    first_outcome: Ints  # (states + 1,): state s has outcomes first_outcome[s] up to first_outcome[s + 1]
    start: Ints  # (states, actions): the action's first outcome
    size: Ints  # (states, actions): how many it has; none if it is not feasible
    first_chance: Ints  # (states, actions): where their probabilities begin

    @inline
    def span(self, state: int, action: int) -> tuple[int, int, int]:
        return self.start[state, action], self.size[state, action], self.first_chance[state, action]


class MDP(NamedTuple):
    """Build one with a function below. A state with no feasible action is worth 0."""

    layout: Layout
    probability: Floats
    # One entry for each outcome. `next_state` is a valid state even where `ended` is set.
    next_state: Ints
    reward: Floats
    ended: Bools

    @property
    def states(self) -> int:
        return len(self.layout.size)

    @property
    def feasible(self) -> Bools:
        return self.layout.size > 0

    def random_policy(self) -> Floats:
        """Every feasible action is as likely as any other."""
        return self.feasible / np.maximum(self.feasible.sum(axis=1, keepdims=True), 1)

    def check(self) -> None:
        """That the outcomes, which a caller may replace, fit the layout. Each sum checks the layout."""
        if {column.shape for column in self[2:]} != {(self.layout.first_outcome[-1],)}:
            raise InputError("an MDP needs a next state, a reward and an ending for each of its outcomes")
        check_indices(self.next_state, self.states)

    def check_layout(self) -> None:
        first, *by_pair = self.layout
        shapes = {(len(first) - 1, *by_pair[0].shape[1:2]), *(column.shape for column in by_pair)}
        if len(shapes) > 1 or first[0] or not _is_laid_out(self.layout, len(self.probability)):
            raise InputError("an MDP's layout does not fit its outcomes and their probabilities")

    @inline
    def draw(self, state: int, action: int, rng: Stream) -> int:
        """One of a feasible action's outcomes, by its probability."""
        # In a large MDP the time goes on waiting for memory, so the waits are made to overlap.
        prefetch(self.layout.start, state * self.layout.start.shape[1])
        prefetch(self.layout.size, state * self.layout.size.shape[1])
        left, drawn, (start, size, first) = uniform(rng), 0, self.layout.span(state, action)
        prefetch(self.next_state, start)
        prefetch(self.next_state, start + size - 1)
        prefetch(self.reward, start)
        prefetch(self.ended, start)
        for index in range(size):
            chance = self.probability[unsigned(first + index)]
            drawn = index if (chance > 0) & (left >= 0) else drawn
            left -= chance
        return start + drawn

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """(probability, next state, reward, ended) of each outcome that can happen."""
        start, count, first = map(int, self.layout.span(state, action))
        columns = (column[start : start + count].tolist() for column in self[2:])
        listed = zip(self.probability[first : first + count].tolist(), *columns, strict=True)
        return [outcome for outcome in listed if outcome[0] > 0]

    def expected(self, of_outcomes: Floats | Bools) -> Floats:
        """Each action's mean of a number for each outcome, shaped (states, actions). +∞ outweighs −∞."""
        self.check_layout()
        means = np.empty(self.layout.size.shape)
        _expect(self, fitted(of_outcomes, (self.layout.first_outcome[-1],)), means)
        return means

    def chances(self, policy: Floats | Bools) -> Floats:
        """Of each outcome, from its own state, under (states, actions) probabilities."""
        self.check_layout()
        chances = np.zeros(self.layout.first_outcome[-1])
        _mix(self, fitted(policy, self.layout.size.shape), chances)
        return chances

    def by_state(self, combine: np.ufunc, of_outcomes: Array, empty: Any = 0) -> Array:
        """Each state's outcomes combined, as by `np.add` or `np.maximum`."""
        first = self.layout.first_outcome
        combined = combine.reduceat(np.append(of_outcomes, of_outcomes.dtype.type(empty)), first)[:-1]
        combined[first[1:] == first[:-1]] = empty
        return combined

    def by_outcome(self, of_states: Array) -> Array:
        """For each outcome, the entry of the state that it comes from."""
        counts, band = np.diff(self.layout.first_outcome), _REPEATED_AT_ONCE
        bands = (slice(first, first + band) for first in range(0, max(len(counts), 1), band))
        return np.concatenate([np.repeat(of_states[states], counts[states]) for states in bands])

    def origin(self, outcomes: Ints) -> Ints:
        """The states that these outcomes come from."""
        return np.searchsorted(self.layout.first_outcome, outcomes, "right") - 1

    def shared_chances(self) -> Floats | None:
        """(actions, outcomes of a state), if every state has the same."""
        actions, moves = self.layout.size.shape[1], len(self.reward) // self.states
        same = len(self.probability) == actions * moves and bool((self.layout.size == moves).all())
        return self.probability.reshape(actions, moves) if same and self.states > 1 else None


def mdp_of(transitions: Iterable[Transition] | Floats, states: int, actions: int) -> MDP:
    """From rows in any order. An action is feasible in the states where it has a row."""
    rows = np.array(list(transitions), np.float64).reshape(-1, 6)
    if not np.isfinite(rows).all() or (rows[:, :4] < 0).any() or (rows[:, :3] % 1).any():
        raise InputError("transitions must be finite, with whole numbers from 0 and no negative chance")
    state, action, next_state = rows[:, :3].T.astype(np.int64)
    return mdp_of_columns(state, action, next_state, rows[:, 3], rows[:, 4], states, actions, rows[:, 5] != 0)


def mdp_of_columns(
    state: Ints,
    action: Ints,
    next_state: Ints,
    probability: Floats,
    reward: Floats,
    states: int,
    actions: int,
    ended: Bools | None = None,
) -> MDP:
    """From an entry for each transition, in any order. Reaching a state with no action ends an episode."""
    if not (np.isfinite(reward).all() and (probability >= 0).all()):
        raise InputError("transitions must be finite, with no negative chance")
    sized = (state, states), (action, actions), (next_state, states)
    if not len(state) or any(column.min() < 0 or column.max() >= size for column, size in sized):
        raise InputError(f"transitions must be among {states:,} states and {actions:,} actions")
    pair = state.astype(np.int64) * actions + action
    count, total = (np.bincount(pair, weights, states * actions) for weights in (None, probability))
    if len(wrong := np.flatnonzero((count > 0) & (np.abs(total - 1) > _ROUNDING))):
        place = "state {}, action {}".format(*divmod(wrong[0], actions))
        raise InputError(f"the chances of {place} add up to {total[wrong[0]]:g}, not 1")
    order = slice(None) if (pair[1:] >= pair[:-1]).all() else np.argsort(pair, kind="stable")
    first = np.append(0, count.cumsum()).astype(np.int32)
    start, count = first[:-1].reshape(states, actions), count.reshape(states, actions).astype(np.int32)
    next_state = np.array(next_state[order], np.int32)
    over = (count.sum(axis=1) == 0)[next_state] | (False if ended is None else ended[order])
    layout = Layout(first[::actions].copy(), start, count, start)
    probability, reward = (np.array(column[order], np.float64) for column in (probability, reward))
    return MDP(layout, probability, next_state, reward, over)


def with_shared_chances(probability: Floats, next_state: Ints, reward: Floats, ended: Bools) -> MDP:
    """Each action draws one of a few moves by (actions, moves) chances. The rest are (states, moves)."""
    layout = _shared_layout(len(reward), *probability.shape)
    return MDP(layout, probability.ravel(), next_state.ravel(), reward.ravel(), ended.ravel())


@lru_cache(4)  # a maze is made again at every edit
def _shared_layout(states: int, actions: int, moves: int) -> Layout:
    first = np.arange(states + 1, dtype=np.int32) * np.int32(moves)
    first_chance = np.tile(np.arange(actions, dtype=np.int32) * np.int32(moves), (states, 1))
    start = first[:-1, None].repeat(actions, axis=1)
    return Layout(first, start, np.full((states, actions), moves, np.int32), first_chance)


def fitted(array: Array, shape: tuple[int, ...]) -> Floats:
    if array.shape != shape:
        raise InputError(f"an array of shape {array.shape} was given where the MDP needs {shape}")
    return np.require(array, np.float64, ("C", "W"))


def check_discount(gamma: float) -> None:
    if not 0 <= gamma <= 1:
        raise InputError(f"γ must be from 0 to 1, not {gamma}")


@kernel
def _is_laid_out(layout: Layout, chances: int) -> bool:
    fits = True
    for state in range(len(layout.size)):
        low, high = layout.first_outcome[state], layout.first_outcome[state + 1]
        for action in range(layout.size.shape[1]):
            start, size, first = layout.span(state, action)
            fits &= (
                (low <= start)
                & (size >= 0)
                & (start + size <= high)
                & (first >= 0)
                & (first + size <= chances)
            )
    return fits


@kernel
def _expect(mdp: MDP, of_outcomes: Floats, means: Floats) -> None:
    for state in range(len(means)):
        for action in range(means.shape[1]):
            total, (start, size, first) = 0.0, mdp.layout.span(state, action)
            for index in range(size):
                chance = mdp.probability[unsigned(first + index)]
                total += chance * of_outcomes[unsigned(start + index)] if chance > 0 else 0.0
            means[state, action] = total if total == total else np.inf


@kernel
def _mix(mdp: MDP, policy: Floats, chances: Floats) -> None:
    for state in range(len(policy)):
        for action in range(policy.shape[1]):
            start, size, first = mdp.layout.span(state, action)
            for index in range(size if policy[state, action] else 0):
                chance = policy[state, action] * mdp.probability[unsigned(first + index)]
                chances[unsigned(start + index)] += chance
