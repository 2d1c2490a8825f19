"""Learning from a demo: its recorded moves go through the method's own rule."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.jit import kernel
from agents.method import Agent, Episodic
from agents.table import Step
from game.play.parts import critic_of
from game.play.run import Run
from game.worlds.maze.world import Maze
from game.worlds.world import Move, World

_ROUNDS = 3  # each is a pass forwards and a pass backwards
_CHUNK = 4096  # moves between progress reports
_MARGIN = 0.1


class _Lesson(NamedTuple):
    state: Ints  # (moves, width)
    action: Ints
    reward: Floats
    next_state: Ints
    terminated: Bools
    truncated: Bools

    def at(self, moves: Any) -> "_Lesson":
        return _Lesson(*(np.ascontiguousarray(column[moves]) for column in self))


def _feed(agent: Agent, lesson: _Lesson) -> None:
    for move in range(len(lesson.action)):
        terminated, truncated = lesson.terminated[move], lesson.truncated[move]
        state, next_state = lesson.state[move], lesson.next_state[move]
        agent.learn(
            Step(state, lesson.action[move], lesson.reward[move], next_state, terminated, truncated, 0)
        )
        if terminated or truncated:
            agent.table.carry[0] = 0


# An agent's arrays differ in type between mazes and physical worlds, and a kernel holds one signature for it.
_feed_cells, _feed_tiles = kernel(_feed), kernel(_feed)


def study(run: Run, moves: Sequence[Move], report: Callable[[float], None] | None = None) -> int:
    """Learn from those of `moves` that could happen in the run's level, and return how many they are.

    The run's counters and its episode under way are left alone. `report` is told the share done.
    """
    lesson = _lesson(run.world, moves)
    count, cells = len(lesson.action), isinstance(run.world, Maze)
    if not count:
        return 0
    agent = _with_blank_episode(run.agent)
    if cells:
        _trust_routes(run, lesson)
    # Forwards, traces and returns see whole episodes. Backwards, one-step rules carry a reward all the way.
    passes = [lesson, lesson._replace(truncated=~lesson.terminated).at(slice(None, None, -1))] * _ROUNDS
    feed = _feed if not run.method.compiled else _feed_cells if cells else _feed_tiles
    dials = run.table.dials
    epsilon, dials.epsilon, run.last = dials.epsilon, 0.0, None  # the player was not exploring
    try:
        for number, order in enumerate(passes):
            for first in range(0, count, _CHUNK):
                feed(agent, order.at(slice(first, first + _CHUNK)))
                if report:
                    report((number + min(1, (first + _CHUNK) / count)) / len(passes))
    finally:
        dials.epsilon = epsilon
    np.add.at(run.table.visits, (lesson.state, lesson.action[:, None]), 1)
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
    if isinstance(world, Maze):
        cells = numbers[:, :4]
        numbers = numbers[((cells >= 0) & (cells < world.grid.shape * 2) & (cells % 1 == 0)).all(axis=1)]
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
    if isinstance(world, Maze):
        state, next_state = lesson.state[:, 0], lesson.next_state[:, 0]
        kept = kept[world.still_true(state, lesson.action, reward, next_state, lesson.terminated)]
    gap = np.ones(len(kept), np.bool_)
    gap[:-1] = (after[kept[:-1]] != before[kept[1:]]).any(axis=1)
    lesson = lesson.at(kept)
    return lesson._replace(truncated=(lesson.truncated | gap) & ~lesson.terminated)


def _with_blank_episode(agent: Any) -> Agent:
    """An agent that shares everything learned with this one, but not the episode under way."""
    parts = {name: part.blank() for name, part in agent._asdict().items() if isinstance(part, Episodic)}
    parts |= {name: part.copy() for name, part in agent._asdict().items() if isinstance(part, np.ndarray)}
    return agent._replace(table=agent.table._replace(carry=np.zeros_like(agent.table.carry)), **parts)


def _trust_routes(run: Run, lesson: _Lesson) -> None:
    """Along a route that ended well, let nothing untried look better than what was shown.

    Where every step costs, a move never tried would keep its first value of 0, and so beat the whole route.
    """
    table = critic_of(run.agent) or run.table
    for row, (returned, action) in _best_exits(lesson, run.gamma).items():
        too_hopeful = (table.visits[row] == 0) & (table.q[row] >= returned)
        table.q[row, too_hopeful] = returned - _MARGIN * (abs(returned) or 1.0)
        if table is run.table and too_hopeful[action]:
            table.q[row, action] = returned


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
