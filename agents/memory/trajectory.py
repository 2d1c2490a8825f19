"""The latest steps of the episode under way, for methods that pass credit further back than one step."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline
from agents.support.step import Shape, Step
from agents.values.values import Values


class Trajectory(NamedTuple):
    length: Ints  # (lanes,): steps added so far
    rows: Ints  # (lanes, room, width): those of each state
    action: Ints  # (lanes, room)
    reward: Floats  # (lanes, room)

    @inline
    def add_step(self, q: Values, step: Step, slot: int) -> None:
        rows = q.rows_of(step.state)
        for index in range(len(rows)):
            self.rows[step.lane, slot, index] = rows[index]
        self.action[step.lane, slot], self.reward[step.lane, slot] = step.action, step.reward
        self.length[step.lane] += 1

    @inline
    def is_complete(self, step: Step) -> bool:
        """Whether the episode is over with this step, or there is no room for another."""
        return step.terminated or step.truncated or self.length[step.lane] == self.action.shape[1]


def new_trajectory(shape: Shape, room: int) -> Trajectory:
    size, length = (shape.lanes, room), np.zeros(shape.lanes, np.int64)
    return Trajectory(
        length, np.zeros((*size, shape.width), np.int32), np.zeros(size, np.int32), np.zeros(size)
    )
