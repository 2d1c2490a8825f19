"""The reference tries every policy of a tiny maze, with dense linear algebra."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.exact.evaluation import policy_values
from agents.exact.mdp import with_shared_chances
from agents.exact.optimal import optimal_values
from game.worlds.catalogue import level_from, world_of

REWARDS = st.sampled_from([-1, 0, -0.04, 1, 0.5, -3, 2])
SLIPS = st.sampled_from(
    [
        {},
        {},
        {"left": 0.1, "right": 0.1},
        {"left": 1},
        {"stay": 1},
        {"back": 0.3, "stay": 0.2},
        {"right": 0.5},
    ]
)


@st.composite
def models(draw, shapes):
    rows, columns = draw(st.sampled_from(shapes))
    symbols = ["S", *(draw(st.sampled_from("...#GHBTL")) for _ in range(rows * columns - 1))]
    symbols = draw(st.permutations(symbols))
    data = {
        "map": "\n".join("".join(symbols[row * columns :][:columns]) for row in range(rows)),
        "step_reward": draw(st.sampled_from([-1, -1, -0.04, 0, 0, 0.5])),
        "bump_reward": draw(st.sampled_from([-1, -1, -3, 0, 0, 0.5])),
        "slip": draw(SLIPS),
        "wind": [draw(st.sampled_from([0, 0, 0, 1, -1])) for _ in range(columns)],
        "cells": {
            "B": {"reward": draw(REWARDS), "then": "continue"},
            "T": {"reward": draw(REWARDS), "then": divmod(symbols.index("S"), columns)},
            "L": {"reward": draw(REWARDS), "on": "leave"},
        },
    }
    return world_of(level_from(data)).moves


def mdp_for(model):
    return with_shared_chances(model.probability, *model[:3])


def dense_values(model, gamma, policy):
    states = len(policy)
    chance = policy @ model.probability
    by_action = policy * (model.reward @ model.probability.T).round(12)
    reward = by_action.sum(axis=1)
    step = np.zeros((states, states))
    np.add.at(step, (np.arange(states)[:, None], model.next_state), gamma * chance * ~model.ended)
    if gamma < 1:
        return np.linalg.solve(np.eye(states) - step, reward)
    reaches = np.linalg.matrix_power((step > 0) | np.eye(states, dtype=bool), states)
    may_end = reaches @ (chance * model.ended).any(axis=1)
    looping = ~may_end & (reaches <= reaches.T).all(axis=1)
    lap = np.zeros(states)
    for state in np.flatnonzero(looping):
        loop = reaches[state]
        if by_action[loop].any():
            share = np.linalg.solve((np.eye(loop.sum()) - step[loop][:, loop] + 1).T, np.ones(loop.sum()))
            lap[state] = 1 if share @ reward[loop] > 1e-10 else -1
    values, rest = np.zeros(states), ~looping
    values[rest] = np.linalg.solve(np.eye(rest.sum()) - step[rest][:, rest], reward[rest])
    return np.where(reaches @ (lap > 0), np.inf, np.where(reaches @ (lap < 0), -np.inf, values))


@pytest.mark.parametrize("gamma", [0, 0.9, 0.9999, 1])
@given(model=models([(1, 1), (1, 3), (2, 2), (1, 4), (4, 1)]))
def test_the_optimum_is_the_best_of_all_policies(gamma, model):
    choices = [[0] if ended.all() else range(4) for ended in model.ended]
    every = [dense_values(model, gamma, np.eye(4)[list(actions)]) for actions in itertools.product(*choices)]
    assert optimal_values(mdp_for(model), gamma) == pytest.approx(np.max(every, axis=0), abs=2e-9, rel=1e-10)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
@given(model=models([(2, 3), (4, 4), (5, 7)]), seed=st.integers(0, 999), ties=st.sampled_from([0, 0.3, 1]))
def test_a_policy_is_worth_what_dense_algebra_says(gamma, model, seed, ties):
    draws = np.random.default_rng(seed).random((len(model.reward), 4))
    chosen = draws >= draws.max(axis=1, keepdims=True) - ties
    policy = chosen / chosen.sum(axis=1, keepdims=True)
    expected = dense_values(model, gamma, policy)
    assert policy_values(mdp_for(model), gamma, policy) == pytest.approx(expected, abs=1e-9, rel=1e-8)
