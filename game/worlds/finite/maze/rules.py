"""Compiles a maze level to the one transition table that training, people and the solvers all read."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream, uniform
from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.level import Slip

ACTIONS = ("up", "right", "down", "left")
STAY = 4  # the fifth move, which only a slip can cause
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))


class Moves(NamedTuple):
    """An action draws one of five moves by chance, and each move has one result in each cell.

    A cell that nobody can stand on ends at once with no reward.
    """

    next_state: Ints  # int32 (cells, 5)
    reward: Floats  # (cells, 5)
    ended: Bools  # (cells, 5)
    probability: Floats  # (actions, 5); each row sums to 1


class Chances(NamedTuple):
    """Slips are drawn as the mover sees them, so that two movers can share their luck."""

    thresholds: Floats  # (4,): running totals of ahead, right, back and left; beyond them is stay
    move: Ints  # for each of the 5 kinds of slip in turn, that of each action

    @inline
    def draw(self, state: int, action: int, rng: Stream) -> int:
        """The outcome of the move that really happens when `action` is tried."""
        drawn, slip = uniform(rng), 0
        for index in range(4):
            slip += drawn >= self.thresholds[index]
        return 5 * state + self.move[4 * slip + action]


def chances_of(slip: Slip) -> tuple[Chances, Floats]:
    """Slips in the form for drawing, and as each action's probability of each move."""
    shares = np.array([slip.ahead, slip.right, slip.back, slip.left, slip.stay])
    shares /= shares.sum()
    move = np.array([[(action + turn) % 4 for action in range(4)] for turn in range(4)] + [[STAY] * 4])
    probability = np.zeros((4, 5))
    probability[np.arange(4), move] = shares[:, None]
    thresholds = np.cumsum(shares)
    thresholds[np.flatnonzero(shares)[-1] :] = 1.0  # rounding must not make an impossible slip possible
    return Chances(thresholds[:4].copy(), move.astype(np.uint32).ravel()), probability


def compile_moves(grid: Grid, probability: Floats) -> Moves:
    return Moves(*_outcomes(grid, np.arange(len(grid.kind), dtype=np.int32)), probability)


def affected_states(grid: Grid, earlier: Grid) -> Ints | None:
    """The cells whose moves an edit may have changed, or None if that could be any of them."""
    if not grid.same_rules(earlier):
        return None
    different = (grid.symbols != earlier.symbols).reshape(grid.shape)
    near_rows = _widened(different.any(axis=1), 1 + int(np.abs(grid.wind).max()))
    near_columns = _widened(different.any(axis=0), 1)
    return (near_rows[:, None] * grid.shape[1] + near_columns).ravel().astype(np.int32)


def patched_moves(old: Moves, grid: Grid, probability: Floats, states: Ints) -> Moves:
    """A copy with only those rows worked out again."""
    next_state, reward, ended = old.next_state.copy(), old.reward.copy(), old.ended.copy()
    next_state[states], reward[states], ended[states] = _outcomes(grid, states)
    return Moves(next_state, reward, ended, probability)


def _widened(flags: Bools, reach: int) -> Ints:
    return np.flatnonzero(np.convolve(flags, np.ones(2 * reach + 1))[reach:-reach])


def _outcomes(grid: Grid, states: Ints) -> tuple[Ints, Floats, Bools]:
    """Where each of the five moves leads from each of `states`, what it pays and whether it ends."""
    level = grid.level
    bump = level.step_reward if level.bump_reward is None else level.bump_reward
    next_state = np.empty((len(states), 5), np.int32)
    reward = np.empty((len(states), 5))
    ended = np.zeros((len(states), 5), np.bool_)
    leaving = np.flatnonzero(grid.on_leave[states])
    for move in range(5):
        landing, blocked = landing_of(grid, states, move)
        reward[:, move] = np.where(blocked, bump, level.step_reward)
        entering = np.flatnonzero(grid.on_enter[landing] & (landing != states))
        # Leaving comes second, because it overrides slip, wind and whatever lies next door.
        for firing, cells in ((entering, landing[entering]), (leaving, states[leaving])):
            kind = grid.kind[cells]
            reward[firing, move] = grid.kinds.reward[kind]
            ended[firing, move] = grid.kinds.ends[kind]
            landing[firing] = np.where(grid.kinds.target[kind] < 0, cells, grid.kinds.target[kind])
        next_state[:, move] = landing
    void = np.flatnonzero(~grid.standing[states])
    next_state[void], reward[void], ended[void] = states[void, None], 0.0, True
    return next_state, reward, ended


def landing_of(grid: Grid, states: Ints, move: int) -> tuple[Ints, Bools]:
    """The cell that a move and then the wind lead to, and whether the move itself was blocked."""
    columns = grid.shape[1]
    blocked = grid.blocked(*OFFSETS[move])[states] & (move != STAY)
    landing = np.where(blocked, states, states + (OFFSETS[move][0] * columns + OFFSETS[move][1]))
    if grid.wind.any():
        above, below = grid.headroom
        landing = landing - columns * np.clip(grid.wind[states % columns], -below[landing], above[landing])
    return landing, blocked
