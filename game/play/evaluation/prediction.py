"""Measures learned values against the exact ones: those of the level's given policy, or else the optimal."""

from dataclasses import dataclass, replace

import numpy as np

from agents.exact.graph import Heartbeat
from agents.exact.solution import solve
from agents.support.arrays import Floats, row_max
from agents.values.estimates import Estimates
from agents.values.given_policy import preferences_for
from game.play.evaluation.measures import Optimum, computed_estimates, from_start, optimum
from game.worlds.policies import given_policy
from game.worlds.problem import Problem
from game.worlds.world import World


@dataclass(frozen=True)
class PolicyValues(Optimum):
    """Each action that the policy takes has the state's value as its `q`, so that none is a mistake."""

    estimates: Estimates  # as an agent that had learned them exactly would be shown


def exact_values(world: World, gamma: float, report: Heartbeat | None = None) -> Optimum | None:
    """What the level's agent is trying to learn. None for worlds that cannot be solved exactly."""
    if not (world.level.agent.policy and (problem := world.problem)):
        return optimum(world, gamma, report)
    policy = given_policy(world)
    values = solve(problem.mdp, gamma, policy, report).values
    shown = computed_estimates(np.where(problem.mdp.feasible, preferences_for(policy), -np.inf), values)
    q = np.where(policy > 0, values[:, None], -np.inf)
    return PolicyValues(q, from_start(problem, values), replace(shown, stochastic=True))


def errors(problem: Problem, estimates: Estimates, exact: Optimum) -> Floats:
    """For each state in which an episode can be."""
    states = problem.practice_starts
    return estimates.values(states) - row_max(exact.q[states])


def rms(numbers: Floats) -> float:
    return float(np.sqrt(numbers @ numbers / len(numbers)))
