"""The latest steps of the episode under way, for methods that pass credit further back than one step."""

from typing import NamedTuple

import numpy as np

from agents.arrays import Floats, Ints
from agents.jit import inline
from agents.table import Shape, Step


class History(NamedTuple):
    """`table.carry` says how many of a lane's slots are in use."""

    state: Ints  # (lanes, room, width)
    action: Ints  # (lanes, room)
    reward: Floats  # (lanes, room)

    def blank(self) -> "History":
        return History._make(map(np.zeros_like, self))


def new_history(shape: Shape, room: int) -> History:
    size = shape.lanes, room
    return History(np.zeros((*size, shape.width), np.int32), np.zeros(size, np.int32), np.zeros(size))


@inline
def note(history: History, slot: int, step: Step) -> None:
    for index in range(len(step.state)):
        history.state[step.lane, slot, index] = step.state[index]
    history.action[step.lane, slot] = step.action
    history.reward[step.lane, slot] = step.reward
