import numpy as np
import pytest

from game.files.levels import built_in
from game.play.planning.sweeps import first_sweep
from game.play.training.run import Run
from game.worlds.catalogue import level_from

# Russell & Norvig, 3rd ed., Fig. 17.3.
NOISY_VALUES = [0.812, 0.868, 0.918, 1.0, 0.762, 0, 0.660, -1.0, 0.705, 0.655, 0.611, 0.388]


def begin(plan, level, steps=0):
    run = Run(level)
    run.advance(steps)
    return first_sweep(plan, run.world.problem, run.gamma, run.estimates())


def converged(sweep):
    while not sweep.converged:
        assert sweep.sweeps < 5000
        sweep = sweep.following()
    return sweep


@pytest.mark.parametrize("plan", ["value-iteration", "policy-iteration"])
def test_both_iterations_reach_the_books_values_and_policy(plan):
    sweep = converged(begin(plan, built_in("noisy-maze").level))
    assert sweep.values == pytest.approx(NOISY_VALUES, abs=0.00051)
    assert sweep.q[8:].argmax(axis=1).tolist() == [0, 3, 3, 3]


def test_evaluating_the_random_policy_follows_the_book_sweep_by_sweep():
    # Sutton & Barto, 2nd ed., Fig. 4.1.
    rules = {"slip": {}, "step_reward": -1, "cells": {"G": {"reward": -1}}, "agent": {"gamma": 1}}
    sweep = begin("evaluate-random", level_from({"map": "G...\n....\n....\n...G", **rules}))
    assert sweep.following().following().values[:4].tolist() == [0, -1.75, -2, -2]
    assert converged(sweep).values[:4] == pytest.approx([0, -14, -20, -22], abs=1e-6)


def test_evaluating_a_trained_agent_gives_its_true_return():
    assert converged(begin("evaluate-greedy", built_in("cliff").level, 500_000)).values[36] == -13


def test_a_backup_lists_each_outcome_and_adds_up_to_the_next_sweep():
    sweep = begin("value-iteration", built_in("noisy-maze").level).following()
    up, right, _, _ = sweep.backup(2)
    assert right == [(0.8, -0.04, 1.0), (0.1, -0.04, -0.04), (0.1, -0.04, -0.04)]
    assert sum(np.array(up)[:, 0]) == pytest.approx(1)
    assert sweep.following().values[2] == pytest.approx(-0.04 + 0.8 * 1 + 0.2 * -0.04)
