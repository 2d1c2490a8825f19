"""Measures an agent against the best that can be done."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from agents.arrays import Bools, Floats
from agents.exact.evaluation import policy_values
from agents.exact.solution import FAINT, solve
from game.play.beliefs import Beliefs, row_max, row_sum
from game.worlds.level import Level
from game.worlds.maze.world import Maze
from game.worlds.physical.world import Physical
from game.worlds.world import World

Report = Callable[[], None] | None


@dataclass(frozen=True)
class Optimum:
    q: Floats  # Q*, in which `==` finds every tie
    start_value: float


def discount_of(level: Level, world: World) -> float:
    return world.tuning.gamma if level.agent.gamma is None else level.agent.gamma


def optimum(world: World, gamma: float, report: Report = None) -> Optimum | None:
    """None for worlds that cannot be solved exactly."""
    if not isinstance(world, Maze):
        return None
    values, q = solve(world.model, gamma, report=report)
    return Optimum(q, from_start(world, values))


def computed_beliefs(q: Floats, values: Floats | None = None) -> Beliefs:
    """A solver's result in the form that overlays read. Every cell counts as known."""
    return Beliefs(q, np.broadcast_to(np.int64(1), q.shape), critic=values)


def greedy_policy(beliefs: Beliefs) -> Floats:
    """Ties are shared evenly, as they are when acting."""
    best = beliefs.greedy().astype(np.float64)
    return best / row_sum(best)[:, None]


def greedy_return(
    world: World, beliefs: Beliefs, gamma: float, seed: int, episodes: int = 100, report: Report = None
) -> float:
    """Exact and discounted in a maze; elsewhere the undiscounted mean of fresh episodes."""
    if isinstance(world, Physical):
        return float(world.greedy_returns(beliefs.q, episodes, seed).mean())
    assert isinstance(world, Maze)
    policy = greedy_policy(beliefs)
    value = from_start(world, policy_values(world.model, gamma, policy, report=report))
    # Plain evaluation is quicker, but rounds the faintest values up.
    return (
        from_start(world, solve(world.model, gamma, policy, report).values)
        if 0 < abs(value) < FAINT
        else value
    )


def mistaken(q: Floats, exact: Floats) -> Bools:
    """Rows in which some greedy action is not optimal."""
    wrong = (q == row_max(q)[..., None]) & (exact != row_max(exact)[..., None])
    return row_max(wrong)


def optimal_share(maze: Maze, beliefs: Beliefs, exact: Floats) -> float:
    """Of the cells that are not sealed off, the share whose greedy move is optimal."""
    cells = maze.practice_starts
    return 1 - float(mistaken(beliefs.q[cells], exact[cells]).mean())


def from_start(maze: Maze, values: Floats) -> float:
    at_starts = values[maze.grid.starts]
    return -np.inf if np.isneginf(at_starts).any() else float(at_starts.mean())
