"""MDPs too large and tangled for elimination alone, beside dense linear algebra and their own equations."""

import numpy as np
import pytest

from agents.exact.backup import sweep
from agents.exact.dissection import _SLICE, elimination_order
from agents.exact.evaluation import policy_values
from agents.exact.graph import onward_graph
from agents.exact.mdp import mdp_of_columns
from agents.exact.optimal import optimal_values
from agents.exact.solution import solve
from game.worlds.catalogue import level_from, world_of
from tests.random_mdps import random_columns, random_mdp

STATES = 200


def dense_policy_iteration(columns, ended, actions, gamma):
    state, action, next_state, chance, reward = columns
    step, paid = np.zeros((STATES, actions, STATES)), np.zeros((STATES, actions))
    np.add.at(step, (state, action, next_state), gamma * chance * ~ended)
    np.add.at(paid, (state, action), chance * reward)
    paid[np.bincount(state * actions + action, minlength=paid.size).reshape(paid.shape) == 0] = -np.inf
    taken, states = paid.argmax(axis=1), np.arange(STATES)
    while True:
        values = np.linalg.solve(np.eye(STATES) - step[states, taken], paid[states, taken])
        earlier, taken = taken, (paid + step @ values).argmax(axis=1)
        if (taken == earlier).all():
            return values


@pytest.mark.parametrize(("gamma", "ending"), [(0.5, 0), (0.999, 0), (0.99, 0.1), (0.999999, 0), (1, 0.3)])
@pytest.mark.parametrize("outcomes", [2, 6])
def test_the_optimum_is_that_of_dense_policy_iteration(outcomes, gamma, ending):
    random, columns = np.random.default_rng(outcomes), random_columns(outcomes, STATES, 5, outcomes)
    state, action, next_state, chance, reward = (each[columns[1] <= columns[0] % 5] for each in columns)
    ended = random.random(len(state)) < ending
    ended[::outcomes] |= gamma == 1
    columns = state, action, next_state, chance, reward - 0.6
    mdp = mdp_of_columns(*columns, STATES, 5, ended)
    expected = dense_policy_iteration(columns, ended, 5, gamma)
    assert solve(mdp, gamma).values == pytest.approx(expected, rel=1e-8, abs=1e-10)
    assert optimal_values(mdp, gamma, 1e-3) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("gamma", "ending"), [(0.99, 0), (1, 0.01)])
def test_more_states_than_elimination_has_room_for(gamma, ending):
    mdp = random_mdp(0, 20_000, 2, 4, ending)
    mdp = mdp._replace(reward=-mdp.reward)
    for policy in (None, mdp.random_policy()):
        values = solve(mdp, gamma, policy).values
        assert np.abs(sweep(mdp, gamma, values, policy) - values).max() < 1e-11


@pytest.mark.parametrize("seed", range(6))
def test_sweeps_agree_with_elimination_on_traps_cycles_and_idle_states(seed, monkeypatch):
    """Four groups keep to themselves, one of them swinging between its halves, and a fifth leaks."""
    state, action, next_state, chance, reward = random_columns(seed, STATES, 1, 3)
    group, within = state // 40, state // 40 * 40 + next_state % 40
    next_state = np.select(
        [group == 4, group == 3], [next_state, 120 + (within // 2 * 2 + state + 1) % 40], within
    )
    reward = np.where(group == 0, 0.0, reward - 0.5)
    ended = (group == 1) & (np.arange(len(state)) % 7 == 0)
    mdp = mdp_of_columns(state, action, next_state, chance, reward, STATES, 1, ended)
    for gamma in (0.9, 1):
        monkeypatch.setattr("agents.exact.elimination._MOST_TERMS", 1)
        swept = policy_values(mdp, gamma, mdp.random_policy())
        monkeypatch.undo()
        monkeypatch.setattr("agents.exact.evaluation._FEW_STATES", STATES)
        assert swept == pytest.approx(policy_values(mdp, gamma, mdp.random_policy()), rel=1e-10, abs=1e-12)
        monkeypatch.undo()


def tangled_maze(side, teleports):
    cells = np.random.default_rng(0).permutation(np.arange(1, side * side - 1)).tolist()
    symbols, legend = np.full((side, side), "."), {}
    symbols[0, 0], symbols[-1, -1] = "S", "G"
    for number in range(teleports):
        symbols.flat[cells[number]] = symbol = chr(0x4E00 + number)
        legend[symbol] = {"reward": 0, "then": list(divmod(cells[-1 - number], side))}
    return world_of(level_from({"map": "\n".join(map("".join, symbols.tolist())), "cells": legend})).mdp


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_a_maze_with_too_many_teleports_to_eliminate_is_swept(gamma, monkeypatch):
    mdp = tangled_maze(70, 1000)
    eliminated = policy_values(mdp, gamma, policy := mdp.random_policy())
    monkeypatch.setattr("agents.exact.elimination._MOST_TERMS", 1)
    assert policy_values(mdp, gamma, policy) == pytest.approx(eliminated, rel=1e-11)
    assert sweep(mdp, gamma, eliminated, policy) == pytest.approx(eliminated, rel=1e-11)


def test_ordering_a_tangled_maze_takes_no_more_searches_than_a_flat_one_needs():
    slices = list(elimination_order(onward_graph(tangled_maze(150, 1000)), lambda: None))
    assert len(slices) <= 2 * 150**2 * np.log2(150**2) / _SLICE + 1
