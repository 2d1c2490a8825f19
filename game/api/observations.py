"""Observations from other programs, as rows of an agent's table."""

import reprlib
from contextlib import suppress

import numpy as np

from agents.support.arrays import Ints
from agents.support.errors import InputError
from game.worlds.world import World


def encoded(world: World, observation: object) -> Ints:
    """From a state's number or name, or from the world's variables."""
    problem = world.problem
    if problem and isinstance(observation, str):
        observation = problem.state_numbers.get(observation, observation)
    # As in a Gymnasium loop, where the checks below would cost most.
    if problem and type(observation) is int and 0 <= observation < world.shape.rows:
        return np.array([observation], np.int32)
    seen = np.empty(0)
    with suppress(ValueError):  # it is ragged
        seen = np.asarray(observation)
    if seen.dtype.kind in "iuf" and np.isfinite(seen).all():
        if problem and not seen.ndim and 0 <= seen < world.shape.rows and seen % 1 == 0:
            return seen[None].astype(np.int32)
        if seen.shape == (len(world.variables),) and world.could_observe(row := seen[None].astype(float))[0]:
            return world.encode(row)[0]
    wanted = f"a state's number from 0 to {world.shape.rows - 1:,}" if problem else ", ".join(world.variables)
    raise InputError(
        f"{reprlib.repr(observation)} is not an observation of this {world.level.world} level, "
        f"which is {wanted if problem else f'finite numbers for {wanted}'}"
    )
