"""A policy as Python callers give one."""

import os

import numpy as np
from numpy.typing import ArrayLike

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.api.python.arguments import File, numbers, text
from game.api.python.results import Values
from game.api.settings import with_policy_named
from game.play.training.fit import kind_of
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.policies import remembered_text, with_policy
from game.worlds.problem import Problem

Policy = File | ArrayLike | Values | None
_ROUNDING = 1e-6  # float32's


def following(level: Level, policy: Policy) -> Level:
    """The policy is random, optimal, a file, a result's greedy policy, or an array."""
    if policy is None or isinstance(policy, str | os.PathLike):
        return with_policy_named(level, None if policy is None else text("policy", policy))
    if not (problem := (world := world_of(level)).problem):
        raise InputError(f"policy needs a finite world, and {level.world} is continuous")
    if isinstance(policy, Values):
        if (other := kind_of(policy.level._opened.level)) != kind_of(level):
            raise InputError(f"policy is for {other}, but this is {kind_of(level)}")
        policy = policy.best
    return with_policy(level, remembered_text(chances_of(policy, problem), world))


def chances_of(policy: ArrayLike, problem: Problem) -> Floats:
    """From an action for each state, or from (states, actions) chances or flags."""
    feasible, standing = problem.mdp.feasible, problem.standing
    flags = getattr(policy, "dtype", None) == np.bool_ and np.shape(policy) == feasible.shape
    given = numbers("policy", np.asarray(policy, float) if flags else policy)
    if given.shape == feasible.shape[:1]:
        chances = (given[:, None] == np.arange(feasible.shape[1])).astype(np.float64)
    elif given.shape == feasible.shape:
        chances = given / np.maximum(given.sum(axis=1, keepdims=True), 1) if flags else given.copy()
    else:
        raise InputError(
            f"policy has shape {given.shape}, but must be {feasible.shape[:1]} or {feasible.shape}"
        )
    chances[~standing] = 0
    sound = (chances >= 0).all(axis=1) & (np.abs(chances.sum(axis=1) - 1) < _ROUNDING)
    for state in np.flatnonzero(standing & (~sound | ((chances > 0) & ~feasible).any(axis=1)))[:1].tolist():
        wanted = "one of" if given.ndim == 1 else "chances that add up to 1, over"
        actions = f"that state's actions, {problem.feasible_actions(state)}"
        raise InputError(f"policy[{state}] is {given[state].tolist()}, but must be {wanted} {actions}")
    return chances / np.where(standing, chances.sum(axis=1), 1)[:, None]
