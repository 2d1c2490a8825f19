"""Seeded random MDPs, in which any state may lead to any other."""

import numpy as np

from agents.exact.mdp import mdp_of_columns


def random_columns(seed, states, actions, outcomes):
    random = np.random.default_rng(seed)
    state, action, _ = np.indices((states, actions, outcomes)).reshape(3, -1)
    chances = random.dirichlet(np.ones(outcomes), states * actions).ravel()
    return state, action, random.integers(states, size=len(state)), chances, random.random(len(state))


def random_mdp(seed, states, actions, outcomes, ending=0.0):
    """That share of its outcomes ends the episode."""
    columns = random_columns(seed, states, actions, outcomes)
    ended = np.random.default_rng(seed).random(len(columns[0])) < ending
    return mdp_of_columns(*columns, states, actions, ended)
