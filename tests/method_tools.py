"""Small levels and runs for the tests of learning methods."""

from game.play.training.run import Run
from game.worlds.catalogue import level_from

CLIFF = {
    "map": "............\n............\n............\nSCCCCCCCCCCG",
    "step_reward": -1,
    "slip": {},
    "cells": {"C": {"reward": -100, "then": [3, 0]}, "G": {"reward": -1}},
}
NOISY = {"map": "...G\n.#.H\nS..."}
UP, RIGHT, DOWN, LEFT = range(4)


def level_of(world, **settings):
    return level_from(world | {"agent": settings})


def run_of(world, name="q-learning", seed=0, method=None, **settings):
    return Run(level_of(world, name=name, **settings), seed, method)


def tables_of_returns(run):
    """The arrays in which the update on show may be made: a critic's V, each of several estimates, or Q."""
    tables = [array for name, array in run.learner.saved().items() if name.endswith(".q")]
    return tables[1:] or tables


def greedy_steps(run, limit=200):
    """The length of the greedy route through a maze without slip, or None if it never ends."""
    model, state = run.world.moves, run.world.grid.starts[0]
    for steps in range(1, limit):
        action = run.estimates().q[state].argmax()
        if model.ended[state, action]:
            return steps
        state = model.next_state[state, action]
    return None
