"""Learning from a demo: its recorded moves go through the method's own rule."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from agents.agent import Agent
from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import kernel, unsigned
from agents.support.step import Step
from agents.values.values import Values
from game.play.training.run import Run
from game.worlds.env import Move
from game.worlds.world import World

_ROUNDS = 3  # each is a pass forwards and a pass backwards
_CHUNK = 4096  # moves between progress reports


class _Lesson(NamedTuple):
    state: Ints  # (moves, width)
    action: Ints
    reward: Floats
    next_state: Ints
    terminated: Bools
    truncated: Bools

    def at(self, moves: Any) -> "_Lesson":
        return _Lesson(*(np.ascontiguousarray(column[moves]) for column in self))


@kernel
def _feed(agent: Agent, q: Values, lesson: _Lesson) -> None:
    for move in range(len(lesson.action)):
        state, next_state = q.state_of(lesson.state[move]), q.state_of(lesson.next_state[move])
        action, reward = unsigned(lesson.action[move]), lesson.reward[move]
        agent.learn(
            Step(state, action, reward, next_state, lesson.terminated[move], lesson.truncated[move], 0)
        )


def study(run: Run, moves: Sequence[Move], report: Callable[[float], None] | None = None) -> int:
    """Learn from those of `moves` that could happen in the run's level, and return how many they are.

    The run's counters and its episode under way are left alone. `report` is told the share done.
    """
    lesson = _lesson(run.world, moves)
    count = len(lesson.action)
    if not count:
        return 0
    if run.world.problem:
        run.learner.trust(_best_exits(lesson, run.gamma))
    # Forwards, traces and returns see whole episodes. Backwards, one-step rules carry a reward all the way.
    passes = [lesson, lesson._replace(truncated=~lesson.terminated).at(slice(None, None, -1))] * _ROUNDS
    q, run.last = run.learner.stepper.tried, None
    with run.learner.studying(lesson.state, lesson.action) as agent:
        feed = _feed.prepare(agent, q, lesson.at(slice(1))) if run.method.compiled else _feed.python
        for number, order in enumerate(passes):
            for first in range(0, count, _CHUNK):
                feed(agent, q, order.at(slice(first, first + _CHUNK)))
                if report:
                    report((number + min(1, (first + _CHUNK) / count)) / len(passes))
    return count


def _lesson(world: World, moves: Sequence[Move]) -> _Lesson:
    size, actions = len(world.variables), range(len(world.actions))
    fit = [
        move for move in moves if len(move.state) == len(move.next_state) == size and move.action in actions
    ]
    numbers = np.array(
        [(*m.state, *m.next_state, m.action, m.reward, m.terminated, m.truncated) for m in fit]
    )
    numbers = numbers.astype(np.float64).reshape(-1, 2 * size + 4)
    numbers = numbers[np.isfinite(numbers).all(axis=1)]
    numbers = numbers[
        world.could_observe(numbers[:, :size]) & world.could_observe(numbers[:, size : 2 * size])
    ]
    before, after = numbers[:, :size], numbers[:, size : 2 * size]
    action, reward, terminated, truncated = numbers[:, -4:].T
    lesson = _Lesson(
        world.encode(before),
        action.astype(np.int32),
        reward,
        world.encode(after),
        terminated > 0,
        truncated > 0,
    )
    kept = np.arange(len(action))
    if world.problem:
        state, next_state = lesson.state[:, 0], lesson.next_state[:, 0]
        kept = kept[world.still_true(state, lesson.action, reward, next_state, lesson.terminated)]
    gap = np.ones(len(kept), np.bool_)
    gap[:-1] = (after[kept[:-1]] != before[kept[1:]]).any(axis=1)
    lesson = lesson.at(kept)
    return lesson._replace(truncated=(lesson.truncated | gap) & ~lesson.terminated)


def _best_exits(lesson: _Lesson, gamma: float) -> dict[int, tuple[float, int]]:
    """For each cell on the way to a goal, the best return that followed it, and by which action."""
    best: dict[int, tuple[float, int]] = {}
    rows, actions, rewards = lesson.state[:, 0].tolist(), lesson.action.tolist(), lesson.reward.tolist()
    for before, last in pairwise([-1, *np.flatnonzero(lesson.terminated | lesson.truncated).tolist()]):
        # A pit is an ending that pays less than an ordinary step.
        if lesson.terminated[last] and rewards[last] >= np.median(rewards[before + 1 : last + 1]):
            returned = 0.0
            for move in range(last, before, -1):
                returned = rewards[move] + gamma * returned
                if rows[move] not in best or returned > best[rows[move]][0]:
                    best[rows[move]] = returned, actions[move]
    return best
