"""Mazes that are made up for a match."""

import numpy as np

from agents.catalogue import Settings
from game.worlds.finite.maze.generators import braided
from game.worlds.finite.maze.grid import map_of
from game.worlds.finite.maze.level import FLOOR, START, WALL, Cell, MazeLevel, Slip
from game.worlds.finite.maze.reach import walking_distances

_FLOOR, _WALL, _START, _GOAL, _PIT, _PRIZE = map(ord, FLOOR + WALL + START + "GHp")
_SECRET_SHAPE, _SECRET_PITS = (7, 9), 2
_PRIZE_MOVES, _GOAL_MOVES = (4, 6), (8, 11)  # the goal then always returns more
_CROSSROADS_COLUMNS = 9


def crossroads(seed: int) -> MazeLevel:
    """Three lanes on slippery ground. The shorter the lane, the more pits beside it."""
    rng, inner = np.random.default_rng(seed), np.arange(1, _CROSSROADS_COLUMNS - 1)
    symbols = np.full((6, _CROSSROADS_COLUMNS), _FLOOR)
    symbols[1, inner] = symbols[3, inner] = symbols[5] = _WALL
    symbols[4, 0], symbols[4, -1] = _START, _GOAL
    for row, pits in ((1, 0), (3, rng.integers(1, 3))):
        gap, *holes = rng.permutation(inner[1:-1])[: 1 + pits]
        symbols[row, gap], symbols[row, holes] = _FLOOR, _PIT
    symbols[5, rng.permutation(inner)[: rng.integers(2, 5)]] = _PIT
    slip, step = float(rng.choice([0.05, 0.05, 0.1])), float(rng.choice([0.03, 0.04, 0.05]))
    return MazeLevel(
        title="Crossroads",
        map=map_of(symbols[:: rng.choice([-1, 1])]),
        step_reward=-step,
        slip=Slip(left=slip, right=slip),
        agent=Settings(gamma=1.0),
    )


def secret_maze(seed: int) -> MazeLevel:
    """A goal somewhere far, a lesser prize nearby, and pits. Few cells lie beyond an ending."""
    rng = np.random.default_rng(seed)
    walls = braided(*_SECRET_SHAPE, rng)[0]
    while True:
        start, goal, prize, *pits = cells = rng.permutation(np.flatnonzero(~walls))[: 3 + _SECRET_PITS]
        blocked = walls.copy()
        blocked.flat[cells[1:]] = True
        safe = walking_distances(blocked, cells[:1])
        if (safe[~blocked.ravel()] < 0).sum() > 4:
            continue
        moves = []
        for ending in cells[1:]:
            blocked.flat[ending] = False
            moves.append(walking_distances(blocked, cells[:1])[ending])
            blocked.flat[ending] = True
        far, near = (
            _GOAL_MOVES[0] <= moves[0] <= _GOAL_MOVES[1],
            _PRIZE_MOVES[0] <= moves[1] <= _PRIZE_MOVES[1],
        )
        if far and near and min(moves[2:]) >= 3:
            break
        walls = braided(*_SECRET_SHAPE, rng)[0]
    symbols = np.where(walls, _WALL, _FLOOR)
    symbols.flat[[start, goal, prize]], symbols.flat[pits] = (_START, _GOAL, _PRIZE), _PIT
    return MazeLevel(title="Secret maze", map=map_of(symbols), slip=Slip(), cells={"p": Cell(reward=0.3)})
