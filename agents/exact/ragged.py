"""Solves an MDP in which a few states have so many actions that no table of states × actions would fit.

Such a state chooses in stages, through extra states that each offer a few of its actions. Those moves must
not be discounted, so the discount is first made a chance of ending, which leaves every value as it was.
"""

import numpy as np

from agents.exact.mdp import mdp_of_columns
from agents.exact.solution import solve
from agents.support.arrays import Bools, Floats, Ints

_TIED = 1e-12


def places_among(owner: Ints) -> Ints:
    """For entries sorted by their owners: 0, 1, 2... within each."""
    counts = np.bincount(owner)
    return np.arange(len(owner)) - (counts.cumsum() - counts)[owner]


def solve_pairs(
    owner: Ints, pair: Ints, outcomes: tuple[Ints, Floats, Floats, Bools], states: int, gamma: float
) -> tuple[Floats, Floats, Bools]:
    """V* of each state, and of each feasible pair its Q* and whether it is best.

    `owner` is the state of each pair, in order. `outcomes` are next states, chances, rewards and endings,
    and `pair` says whose each is.
    """
    (next_state, chance, reward, ended), pairs = outcomes, len(owner)
    width, total = max(4, 2 * pairs // states), states
    state, action = np.empty((2, 2 * pairs), np.int64)  # of the pairs, and then of the moves between stages
    stages, waiting, owners = np.empty(0, np.int64), np.arange(pairs), owner
    while len(waiting):
        place, wide = places_among(owners), (np.bincount(owners) > width)[owners]
        opens = wide & (place % width == 0)
        state[waiting], action[waiting] = np.where(wide, total + opens.cumsum() - 1, owners), place % width
        added = np.arange(np.count_nonzero(opens))
        waiting, owners = pairs + len(stages) + added, owners[opens]
        stages, total = np.append(stages, total + added), total + len(added)
    moves, each = np.ones(len(stages)), np.ones(pairs)
    entry = np.concatenate([pair, np.arange(pairs + len(stages))])
    staged = mdp_of_columns(
        state[entry],
        action[entry],
        np.concatenate([next_state, owner, stages]),
        np.concatenate([gamma * chance, (1 - gamma) * each, moves]),
        np.concatenate([reward, np.bincount(pair, chance * reward), 0 * moves]),
        total,
        width,
        np.concatenate([ended, each > 0, moves < 0]),
    )
    values, table = solve(staged, 1.0)
    q = table[state[:pairs], action[:pairs]]
    return values[:states], q, np.isclose(q, values[owner], _TIED, 0)
