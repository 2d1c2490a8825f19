"""Learning results from Sutton & Barto, 2nd ed., averaged over seeds."""

import numpy as np
import pytest
from pytest import approx

from game.worlds.episodes import LENGTH, RETURN
from tests.method_tools import CLIFF, RIGHT, greedy_steps, level_of, run_of

BOOK = {"epsilon": 0.1, "random_starts": 0.0, "episode_limit": 10**6}
FREE_STEPS = {"step_reward": 0, "slip": {}}
DYNA_MAZE = FREE_STEPS | {"map": ".......#G\n..#....#.\nS.#....#.\n..#......\n.....#...\n........."}
SHORTCUT_MAZE = "........G\n.........\n.........\n.#######{}\n.........\n...S....."


def episodes_of(run, **length):
    log = []
    run.on_episodes = log.append
    run.advance(**length)
    return np.concatenate(log)


@pytest.mark.parametrize(("name", "published"), [("q-learning", -50), ("sarsa", -25)])
def test_example_6_6_sarsa_earns_more_on_the_cliff(name, published):
    runs = [run_of(CLIFF, name, seed, gamma=1, alpha=0.5, **BOOK) for seed in range(50)]
    returns = [episodes_of(run, episodes=500)[100:, RETURN] for run in runs]
    assert np.mean(returns) == approx(published, abs=5)
    if name == "q-learning":
        assert {greedy_steps(run) for run in runs} == {13}


@pytest.mark.parametrize(("planning_steps", "published"), [(0, 25), (5, 5), (50, 3)])
def test_example_8_1_planning_shortens_learning(planning_steps, published):
    settings = BOOK | {"gamma": 0.95, "alpha": 0.1, "planning_steps": planning_steps}
    runs = [run_of(DYNA_MAZE, "dyna-q", seed, **settings) for seed in range(30)]
    lengths = np.mean([episodes_of(run, episodes=50)[:, LENGTH] for run in runs], axis=0)
    assert 1 + np.argmax(lengths < 25) == approx(published, rel=0.2, abs=1)


@pytest.mark.parametrize(("bonus", "takes_shortcut"), [(0.001, 1.0), (0.0, 0.0)])
def test_example_8_3_only_the_bonus_finds_the_shortcut(bonus, takes_shortcut):
    settings = BOOK | {"gamma": 0.95, "alpha": 1, "planning_steps": 50, "bonus": bonus, "adapt": False}
    shortest = []
    for seed in range(20):
        run = run_of(FREE_STEPS | {"map": SHORTCUT_MAZE.format("#")}, "dyna-q", seed, **settings)
        run.advance(3000)
        run.edit(level_of(FREE_STEPS | {"map": SHORTCUT_MAZE.format(".")}, name="dyna-q", **settings))
        run.advance(2500)
        shortest.append(episodes_of(run, steps=500)[:, LENGTH].min())
    # The long way takes 16 steps, and the shortcut 10.
    assert np.mean(np.less(shortest, 16)) == approx(takes_shortcut, abs=0.1)


def test_double_q_is_free_of_q_learnings_maximisation_bias():
    """As in example 6.7: every action is a fair bet, so every value is 0, but the highest estimate is not."""
    exits = {symbol: {"reward": reward} for symbol, reward in zip("ABCD", (1, 1, -1, -1), strict=True)}
    bets = {
        "map": "#A#\nCSD\n#B#\n###\n#T#",  # T leads to the bets
        "slip": {"left": 0.25, "right": 0.25},
        "step_reward": 0,
        "cells": exits | {"T": {"on": "leave", "then": [1, 1]}},
    }
    found = {}
    for name in ("q-learning", "double-q"):
        runs = [run_of(bets, name, seed, gamma=1, alpha=0.2, epsilon=1.0) for seed in range(100)]
        for run in runs:
            run.advance(5000)
        found[name] = np.mean([run.estimates().q[13, RIGHT] for run in runs])
    assert found["q-learning"] > 0.2 and abs(found["double-q"]) < 0.08
