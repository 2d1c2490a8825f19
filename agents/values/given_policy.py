"""A policy that an agent follows and does not change."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.step import State
from agents.values.policies import drawn_action, set_softmax
from agents.values.values import Values

NEEDS_FINITE = "a given policy names an action for each state, and continuous states cannot be listed"
_NEVER = 1e-300  # a chance whose logarithm is finite, since −∞ would mean that the action is not feasible


class GivenPolicy(NamedTuple):
    h: Values  # ln π, so that it is shown as an actor's preferences are
    rng: Stream
    pi: Floats  # (actions,): scratch for the policy in one state

    @inline
    def act(self, state: State, lane: int) -> int:
        set_softmax(self.h, state, self.pi)
        return drawn_action(self.h, state, self.pi, self.rng)


def preferences_for(policy: Floats) -> Floats:
    """Those whose softmax it is."""
    return np.log(np.maximum(policy, _NEVER))
