"""Small levels and runs for the tests of learning methods."""

from agents.catalogue import METHODS
from game.play.run import Run
from game.worlds.catalogue import level_from

CLIFF = {
    "map": "............\n............\n............\nSCCCCCCCCCCG",
    "step_reward": -1,
    "slip": {},
    "cells": {"C": {"reward": -100, "then": [3, 0]}, "G": {"reward": -1}},
}
NOISY = {"map": "...G\n.#.H\nS..."}
UP, RIGHT, DOWN, LEFT = range(4)
OTHER_METHODS = [name for name in METHODS if name != "q-learning"]


def level_of(world, **settings):
    return level_from(world | {"agent": settings})


def run_of(world, name="q-learning", seed=0, method=None, **settings):
    return Run(level_of(world, name=name, **settings), seed, method)


def greedy_steps(run, limit=200):
    """The length of the greedy route through a maze without slip, or None if it never ends."""
    model, state = run.world.model, run.world.grid.starts[0]
    for steps in range(1, limit):
        action = run.table.q[state].argmax()
        if model.ended[state, action]:
            return steps
        state = model.next_state[state, action]
    return None
