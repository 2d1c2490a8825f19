"""What each move does in a maze. Training, people and the solvers all read the one table made from this."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream, uniform
from game.worlds.finite.maze.grid import FIRST_SPECIAL, Grid
from game.worlds.finite.maze.level import Slip

ACTIONS = ("up", "right", "down", "left")
STAY = 4  # the fifth move, which only a slip can cause
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
# A move's payer is the kind of special cell that it fires, or else one of these.
_STEP, _BUMP, _NOTHING = range(FIRST_SPECIAL)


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


def prices_of(grid: Grid) -> Floats:
    """The reward that each payer gives."""
    prices = grid.kinds.reward.copy()
    prices[[_STEP, _BUMP, _NOTHING]] = grid.level.step_reward, grid.level.setting("bump_reward"), 0.0
    return prices


def outcomes_of(grid: Grid, states: Ints) -> tuple[Ints, Ints, Bools]:
    """Where each of the five moves leads from each of `states`, its payer, and whether it ends."""
    next_state = np.empty((len(states), 5), np.int32)
    payer = np.empty((len(states), 5), grid.kind.dtype)
    ended = np.zeros((len(states), 5), np.bool_)
    leaving = np.flatnonzero(grid.on_leave[states])
    for move in range(5):
        landing, blocked = landing_of(grid, states, move)
        payer[:, move] = np.where(blocked, _BUMP, _STEP)
        entering = np.flatnonzero(grid.on_enter[landing] & (landing != states))
        # Leaving comes second, because it overrides slip, wind and whatever lies next door.
        for firing, cells in ((entering, landing[entering]), (leaving, states[leaving])):
            payer[firing, move] = kind = grid.kind[cells]
            ended[firing, move] = grid.kinds.ends[kind]
            landing[firing] = np.where(grid.kinds.target[kind] < 0, cells, grid.kinds.target[kind])
        next_state[:, move] = landing
    void = np.flatnonzero(~grid.standing[states])
    next_state[void], payer[void], ended[void] = states[void, None], _NOTHING, True
    return next_state, payer, ended


def landing_of(grid: Grid, states: Ints, move: int) -> tuple[Ints, Bools]:
    """The cell that a move and then the wind lead to, and whether the move itself was blocked."""
    columns = grid.shape[1]
    blocked = grid.blocked(states, *OFFSETS[move]) & (move != STAY)
    landing = np.where(blocked, states, states + (OFFSETS[move][0] * columns + OFFSETS[move][1]))
    if grid.wind.any() and len(states):
        above, below = grid.headroom(landing)
        landing = landing - columns * np.clip(grid.wind[states % columns], -below, above)
    return landing, blocked


def affected_states(grid: Grid, earlier: Grid) -> Ints:
    """The cells for which `outcomes_of` may differ between two grids of one shape."""
    if grid.kind is earlier.kind:
        return np.empty(0, np.int32)
    changed = grid.kind != earlier.kind
    for kind, (ours, theirs) in enumerate(zip(grid.cells, earlier.cells, strict=False)):
        if ours and theirs and (ours.on, ours.then) != (theirs.on, theirs.then):
            changed[grid.special_cells[grid.kind[grid.special_cells] == kind]] = True
    changed = changed.reshape(grid.shape)
    near = changed.copy()
    near[1:] |= changed[:-1]
    near[:-1] |= changed[1:]
    near[:, 1:] |= changed[:, :-1]
    near[:, :-1] |= changed[:, 1:]
    if grid.wind.any() or earlier.wind.any():  # which can carry the mover anywhere along a column
        near |= (grid.wind != earlier.wind) | ((grid.wind != 0) & near.any(axis=0))
    return np.flatnonzero(near).astype(np.int32)
