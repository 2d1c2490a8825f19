"""Measures an agent against the best that can be done."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat
from agents.exact.solution import FAINT, solve
from agents.support.arrays import Bools, Floats, row_max, row_sum
from agents.support.schedule import Tuning
from agents.values.estimates import Estimates
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.world import World


@dataclass(frozen=True)
class Optimum:
    q: Floats  # Q*, in which `==` finds every tie
    start_value: float


def discount_of(level: Level, world: World) -> float:
    """Finite worlds share one default. Their tuning needs a whole table, which a solver may do without."""
    if level.agent.gamma is not None:
        return level.agent.gamma
    return Tuning.gamma if world.problem else world.tuning.gamma


def optimum(world: World, gamma: float, report: Heartbeat | None = None) -> Optimum | None:
    """None for worlds that cannot be solved exactly."""
    if not (problem := world.problem):
        return None
    values, q = solve(problem.mdp, gamma, report=report)
    return Optimum(q, from_start(problem, values))


def computed_estimates(q: Floats, values: Floats | None = None) -> Estimates:
    """A solver's result in the form that overlays read. Every state counts as known."""
    return Estimates(q, np.broadcast_to(np.int64(1), q.shape), critic=values)


def greedy_policy(estimates: Estimates) -> Floats:
    """Ties are shared evenly, as they are when acting."""
    best = estimates.greedy().astype(np.float64)
    return best / np.maximum(row_sum(best), 1)[:, None]


def greedy_return(
    world: World,
    estimates: Estimates,
    gamma: float,
    seed: int,
    episodes: int = 100,
    report: Heartbeat | None = None,
) -> float:
    """Exact and discounted where there is an MDP; elsewhere the undiscounted mean of fresh episodes."""
    if problem := world.problem:
        return start_value(problem, gamma, greedy_policy(estimates), report)
    return float(greedy_returns(world, estimates, episodes, seed).mean())


def greedy_returns(world: World, estimates: Estimates, episodes: int = 100, seed: int = 0) -> Floats:
    """Of each fresh episode, in a world with no MDP."""
    return deque(world.greedy_play(estimates, episodes, seed), maxlen=1).pop()


def start_value(problem: Problem, gamma: float, policy: Floats, report: Heartbeat | None = None) -> float:
    value = from_start(problem, policy_values(problem.mdp, gamma, policy, report))
    # Plain evaluation is quicker, but rounds the faintest values up.
    return (
        from_start(problem, solve(problem.mdp, gamma, policy, report).values)
        if 0 < abs(value) < FAINT
        else value
    )


def chance_of(
    problem: Problem, policy: Floats, endings: Bools, report: Heartbeat | None, gamma: float = 1.0
) -> float:
    """That an episode from the start ends by one of these outcomes. With γ below 1, late ones count less."""
    mdp = problem.mdp._replace(reward=(endings & problem.mdp.ended).astype(np.float64))
    return from_start(problem, policy_values(mdp, gamma, policy, report))


def mistaken(q: Floats, exact: Floats) -> Bools:
    """Rows in which some greedy action is not optimal."""
    wrong = (q == row_max(q)[..., None]) & (exact != row_max(exact)[..., None])
    return row_max(wrong)


def optimal_share(problem: Problem, estimates: Estimates, exact: Floats) -> float:
    """Of the states that are not sealed off, the share whose greedy move is optimal."""
    states = problem.practice_starts
    return 1 - float(mistaken(estimates.q[states], exact[states]).mean())


def from_start(problem: Problem, values: Floats) -> float:
    at_starts = values[problem.starts]
    if np.isneginf(at_starts).any():
        return -np.inf
    return float(np.average(at_starts, weights=problem.start_chances))
