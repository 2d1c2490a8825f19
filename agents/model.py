"""A finite world, written out in full."""

from typing import NamedTuple

from agents.arrays import Bools, Floats, Ints


class Model(NamedTuple):
    """An action draws one of a few moves by chance, and each move has one result in each state.

    Every `next_state` is a valid state, even where `ended` is set. A state that nobody can stand on
    ends at once with no reward.
    """

    next_state: Ints  # int32 (states, moves)
    reward: Floats  # (states, moves)
    ended: Bools  # (states, moves)
    probability: Floats  # (actions, moves); each row sums to 1
