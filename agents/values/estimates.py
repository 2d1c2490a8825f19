"""What an agent has learned, as overlays and reports read it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints, row_max, row_sum

Rows = Any  # anything that indexes the table's rows
_LOWEST = np.finfo(float).min


def row_any(mask: Bools) -> Bools:
    """`mask.any(axis=-1)`. A maze's four flags are read at once, as one number."""
    return np.ascontiguousarray(mask).view(np.uint32)[..., 0] != 0 if mask.shape[-1] == 4 else row_max(mask)


class Appraisal(NamedTuple):
    values: Floats
    shown: Bools  # visited, or given an initial guess other than zero
    learned: Bools  # the value rests on an action that was tried, and is not just the initial guess


@dataclass(frozen=True)
class Estimates:
    """In a live run these are the agent's own arrays, not copies."""

    q: Floats  # (rows, actions); preferences if `stochastic`; −∞ where an action is not feasible
    visits: Ints  # (rows, actions)
    earlier_visits: Ints | None = None  # those that were set aside to raise α again
    critic: Floats | None = None  # (rows,): state values, where they are not max Q
    stochastic: bool = False
    initial: Floats | None = None  # Q's first guess, if an action can be tried and not yet be updated

    @property
    def computed(self) -> bool:
        """Whether a solver made them. It has no visits, so one count is broadcast over every row."""
        return not self.visits.strides[0]

    @property
    def diverged(self) -> bool:
        return not (np.isfinite(self.q) | (np.isneginf(self.q) & (self.visits == 0))).all()

    def values(self, rows: Rows = slice(None)) -> Floats:
        """A state with no action is worth 0."""
        if self.critic is not None:
            return self.critic[rows]
        highest = row_max(self.q[rows])
        return highest if self.computed else np.where(highest == -np.inf, 0.0, highest)

    def tries(self, rows: Rows = slice(None)) -> Ints:
        """Visits to each action."""
        return (
            self.visits[rows]
            if self.earlier_visits is None
            else self.visits[rows] + self.earlier_visits[rows]
        )

    def known(self, rows: Rows = slice(None)) -> Bools:
        return row_any(self.visits[rows] > 0)

    def learned(self, rows: Rows = slice(None)) -> Bools:
        """For each action, whether its value is more than the first guess."""
        tried, initial = self.visits[rows] > 0, self.initial
        if initial is None:
            return tried
        return tried & (self.q[rows] != np.broadcast_to(initial, self.q.shape)[rows])

    def appraise(self, rows: Rows = slice(None)) -> Appraisal:
        values, learned = self.values(rows), self.known(rows)
        shown = learned | (values != 0)
        if self.critic is None and not self.computed:
            learned = row_any(self.learned(rows) & (self.q[rows] == values[..., None]))
        return Appraisal(values, shown, learned)

    def greedy(self, rows: Rows = slice(None)) -> Bools:
        """Every action that ranks first. To a solver, even a feasible one may be worth −∞."""
        q = self.q[rows]
        highest = row_max(q) if self.computed else np.maximum(row_max(q), _LOWEST)
        return q == highest[..., None]

    def choose(self, state: Ints, rng: np.random.Generator) -> int:
        """A greedy action in one encoded state, with ties broken at random."""
        values = self.q.take(state, axis=0).sum(axis=0)
        (best,) = (values == values[values.argmax()]).nonzero()
        return int(best[0 if len(best) == 1 else rng.integers(len(best))])

    def summed(self, states: Ints) -> Floats:
        """Numbers that rank the actions of each of some (count, width) encoded states as Q does."""
        return self.q.take(states.T, axis=0).sum(axis=0)

    def at(self, states: Ints) -> "Estimates":
        """One row for each of some (count, width) encoded states."""
        critic = None if self.critic is None else self.critic[states].mean(axis=1)
        return Estimates(
            self.q[states].mean(axis=1), self.tries(states).min(axis=1), None, critic, self.stochastic
        )

    def copy(self) -> "Estimates":
        critic = None if self.critic is None else self.critic.copy()
        return Estimates(self.q.copy(), self.tries().copy(), None, critic, self.stochastic, self.initial)


def softmax(preferences: Floats) -> Floats:
    """All zeros for a state with no action."""
    weights = np.exp(preferences - np.maximum(row_max(preferences), _LOWEST)[..., None])
    return weights / np.maximum(row_sum(weights), 1.0)[..., None]
