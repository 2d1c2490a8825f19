"""Values and best actions as lists, for an MDP whose states lie in no grid."""

from collections.abc import Callable
from typing import NamedTuple

from agents.support.arrays import Bools, Floats, Ints


class Listing(NamedTuple):
    values: Floats  # of each state
    known: Bools
    # One entry for each feasible pair of a state and an action, state by state:
    state: Ints
    q: Floats
    best: Bools
    action_names: Callable[[Ints], list[str]]  # of these entries
    stochastic: bool = False  # `q` then holds preferences
