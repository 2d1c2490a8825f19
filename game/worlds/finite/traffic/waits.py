"""How long cars wait in the long run, under a policy or a fixed timer. Nothing here is simulated."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats
from game.worlds.finite.traffic.junction import (
    FLOWS,
    LONGEST_QUEUE,
    NEXT_STATE,
    STEP_SECONDS,
    arrival_chances,
    flow,
)

TURNED_AWAY_WAIT = 20  # steps of waiting that are as bad as a car turned away
GREENS = np.array([*range(1, 17), 18, 20, 24, 28, 32, 40, 50, 64, 80, 100])  # steps, of the timers tried
_RESTART = 1e-12
_NEVER = 1e-7  # a rate below this is only the trace that `_RESTART` leaves


class Waits(NamedTuple):
    """Mean cars a step, on each road."""

    waiting: Floats
    through: Floats
    turned_away: Floats

    @property
    def by_road(self) -> Floats:
        """A car's mean wait in seconds, by Little's law. It is endless in a queue that is never served."""
        unserved = np.where(self.waiting > _NEVER, np.inf, 0.0)
        return np.divide(STEP_SECONDS * self.waiting, self.through, unserved, where=self.through > _NEVER)

    @property
    def mean(self) -> float:
        """Over the cars of both roads."""
        waits = self.by_road
        return (
            np.inf if np.isinf(waits).any() else float(waits @ self.through / max(self.through.sum(), _NEVER))
        )

    @property
    def share_turned_away(self) -> float:
        return float(self.turned_away.sum() / max((self.through + self.turned_away).sum(), _NEVER))


class Timer(NamedTuple):
    greens: tuple[int, int]  # steps for each road, with a step of amber after each
    waits: Waits


def _long_run(transitions: Floats, groups: int = 1) -> Floats:
    """The share of time in each state, from state 0, of one chain or a stack of them.

    A vanishing chance of starting again makes it unique even where a policy splits the chain into parts.
    If the states fall in `groups` that lead only to their neighbours, those are eliminated one by one. One
    large solve would wake LAPACK's threads, which can hold up a frame for 100 ms on a busy machine.
    """
    equations = (np.eye(transitions.shape[-1]) - (1 - _RESTART) * transitions).swapaxes(-1, -2)
    blocks = [np.split(row, groups, axis=-1) for row in np.split(equations, groups, axis=-2)]
    own, from_previous = blocks[-1][-1], []
    for group in range(groups - 1, 0, -1):
        from_previous.append(-np.linalg.solve(own, blocks[group][group - 1]))
        own = blocks[group - 1][group - 1] + blocks[group - 1][group] @ from_previous[-1]
    parts = [np.linalg.solve(own, np.eye(own.shape[-1], 1))]
    for factor in reversed(from_previous):
        parts.append(factor @ parts[-1])
    shares = np.concatenate(parts, axis=-2)[..., 0]
    return shares / shares.sum(axis=-1, keepdims=True)


def waits_under(policy: Floats, rates: tuple[float, float]) -> Waits:
    """`policy` is (states, actions) probabilities. The roads begin empty."""
    chances, states = policy[..., None] * arrival_chances(rates), len(policy)
    transitions = np.zeros((states, states))
    np.add.at(transitions, (np.arange(states)[:, None, None], NEXT_STATE), chances)
    # The main road's queue changes by at most one car a step.
    often = _long_run(transitions, LONGEST_QUEUE + 1)[:, None, None] * chances
    return Waits(*(np.einsum("sao,saor->r", often, cars) for cars in FLOWS))


@lru_cache(maxsize=8)
def best_timer(rates: tuple[float, float]) -> Timer:
    """Of 676 fixed timers, the one with the least waiting. Turning cars away does not let it off."""
    main, side = _timed_road(rates[0]), _timed_road(rates[1]).swapaxes(0, 1)
    cars = Waits(*np.moveaxis(np.stack([main, side], axis=-1), 2, 0))
    cost = (cars.waiting + TURNED_AWAY_WAIT * cars.turned_away).sum(axis=-1)
    best = np.unravel_index(cost.argmin(), cost.shape)
    return Timer((int(GREENS[best[0]]), int(GREENS[best[1]])), Waits(*(each[best] for each in cars)))


@lru_cache(maxsize=8)
def _timed_road(rate: float) -> Floats:
    """Under a timer each queue is a chain of its own. Its `Flow`, by its green and the other's."""
    reds = GREENS + 2  # with the amber before and after
    after_green, while_green = (each[GREENS, None] for each in _spells(rate, True))
    after_red, while_red = (each[None, reds] for each in _spells(rate, False))
    queue = _long_run(after_green @ after_red)[..., None, :]  # as its green begins
    return (queue @ (while_green + after_green @ while_red))[..., 0, :] / (GREENS[:, None] + reds)[..., None]


def _spells(rate: float, green: bool) -> tuple[Floats, Floats]:
    """By a light's length and the queue as it begins: the chance of each queue after it, and its `Flow`."""
    queues, chances = np.arange(LONGEST_QUEUE + 1), np.array([1 - rate, rate])
    cars = flow(queues[:, None], np.arange(2), np.array(green))
    step, each_step = chances @ (cars.waiting[..., None] == queues), (np.array(cars) @ chances).T
    after, summed = [np.eye(len(queues))], [np.zeros_like(each_step)]
    for _ in range(GREENS[-1] + 2):
        summed.append(summed[-1] + after[-1] @ each_step)
        after.append(after[-1] @ step)
    return np.array(after), np.array(summed)
