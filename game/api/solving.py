"""The exact values of a level."""

import time
from typing import NamedTuple

import numpy as np

from agents.exact.backup import ranked_action_values, sweep
from agents.exact.mdp import MDP
from agents.exact.solution import solve
from agents.support.arrays import Floats
from agents.support.errors import InputError
from agents.support.jit import seconds_compiling
from agents.values.estimates import Estimates
from game.play.evaluation.measures import computed_estimates, discount_of, from_start
from game.worlds.listing import Listing
from game.worlds.policies import given_policy
from game.worlds.problem import Problem
from game.worlds.world import World


class Solved(NamedTuple):
    gamma: float
    values: Floats
    table: Estimates | Listing  # a listing, where a table of states × actions would be nearly all empty
    start_value: float
    seconds: float


def problem_in(world: World, name: str) -> Problem:
    if not world.problem:
        remedy = f"try `qarcade train {name}`"
        raise InputError(f"{name}: only mazes and other finite MDPs can be solved exactly; {remedy}")
    return world.problem


def solved(world: World, sweeps: int | None, needs_table: bool) -> Solved:
    """Under the level's policy, if it has one."""
    level, problem = world.level, world.problem
    assert problem
    gamma, began = discount_of(level, world), _clock()
    needs_table = needs_table or bool(level.agent.policy) or sweeps is not None
    table: Estimates | Listing
    if listing := None if needs_table else problem.ragged_optimum(gamma):
        values, table = listing.values, listing
    else:
        mdp, policy = problem.mdp, given_policy(world) if level.agent.policy else None
        began = _clock()
        values, q = _solve(mdp, gamma, policy, sweeps)
        table = computed_estimates(q, values)
    seconds = _clock() - began
    return Solved(gamma, values, table, from_start(problem, values), seconds)


def _clock() -> float:
    return time.perf_counter() - seconds_compiling()


def _solve(mdp: MDP, gamma: float, policy: Floats | None, sweeps: int | None) -> tuple[Floats, Floats]:
    """Values and action values."""
    if sweeps is None:
        return solve(mdp, gamma, policy)
    values = np.zeros(mdp.states)
    for _ in range(sweeps):
        earlier, values = values, sweep(mdp, gamma, values, policy)
        if np.array_equal(values, earlier):
            break
    return values, ranked_action_values(mdp, gamma, values)
