"""Moves copies of a physical world through time: its own rules on either side of each pymunk step."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from agents.support.declare import knobs
from game.worlds.level import Level
from game.worlds.physical.bodies import Bodies
from game.worlds.physical.copies import Copies
from game.worlds.physical.physics import Physics

_LONGEST_STEP = 1 / 30  # seconds, for pymunk. A decision can last several


class Simulation:
    def __init__(
        self, world: Physics, lanes: int, streams: Any, compiled: bool, copyable: bool = False
    ) -> None:
        self.copies = Copies(
            pose=np.zeros((lanes, len(world.pose_type._fields))),
            observation=np.zeros((lanes, len(world.variables))),
            action=np.zeros(lanes, np.int64),
            reward=np.zeros(lanes),
            terminated=np.zeros(lanes, np.bool_),
            streams=streams,
        )
        self._compiled, self._copyable = compiled, copyable
        self._world = world
        self._bodies: Bodies | None = None  # built on use: one drag of a slider is many edits
        self._rules: tuple[Callable[..., None], Callable[..., None]] | None = None
        self.change_world(world)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rules": None}

    def forget_impulses(self) -> None:
        """Joints begin each step from their last impulse, which changes the last digits of what follows."""
        self._bodies = None

    def change_world(self, world: Physics) -> None:
        """Carry on from the same poses."""
        if not world.level.same_world(self._world.level):  # new bodies for the same would change the run
            self._bodies = None
        self._world = world
        self._level = _numbers_of(world.level) if self._compiled else world.level
        self._substeps = math.ceil(world.step_seconds / _LONGEST_STEP - 1e-9)
        self._seconds = world.step_seconds / self._substeps
        self._gusts = float(world.level.setting("gusts"))

    def prepare(self) -> None:
        self._push_and_read()

    def _push_and_read(self) -> tuple[Callable[..., None], Callable[..., None]]:
        push, read = self._world.push_bodies, self._world.read_bodies
        if not self._compiled:
            return push.python, read.python
        if not self._rules:
            shared = self._level, self.copies, np.zeros((1, 1, 1))  # any bodies have this type
            self._rules = push.unchecked(*shared, self._seconds, 0.0), read.unchecked(*shared)
        return self._rules

    def step(self, storm: float = 0.0) -> None:
        """Carry out `copies.action`, and fill in the pose, reward and ending."""
        world, bodies = self._world, self._bodies
        if not bodies:
            bodies = self._bodies = Bodies(world.build, len(self.copies.pose), world.torques, self._copyable)
        push, read = self._rules or self._push_and_read()
        gusts = self._gusts + (storm and storm * world.full_storm)
        for _ in range(self._substeps):
            push(self._level, self.copies, bodies.before, self._seconds, gusts)
            bodies.step(self._seconds)
            read(self._level, self.copies, bodies.after)


def _numbers_of(level: Level) -> Any:
    """A level's numbers as a record, which compiled rules read just as plain ones read the level."""
    numbers = np.zeros(1, _layout(type(level)))
    numbers[0] = tuple(getattr(level, name) for name in knobs(type(level)))
    return numbers[0]


@cache
def _layout(kind: type[Level]) -> np.dtype[Any]:
    return np.dtype([(name, float) for name in knobs(kind)], align=True)
