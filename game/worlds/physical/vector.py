"""Many copies of a physical world in one pymunk space, moved by the same rules as training."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Array, Bools
from agents.support.jit import inline
from game.worlds.env import Observation, Pose
from game.worlds.physical.copies import OWN_START, Chance, Copies, observe, start
from game.worlds.physical.physics import Physics
from game.worlds.physical.simulation import Simulation
from game.worlds.vector import Vector


class Moved(NamedTuple):
    """The copies, after pymunk has moved them all."""

    copies: Copies
    chance: Chance

    @inline
    def start_lane(self, lane: int) -> None:
        start(self.copies, self.chance, lane, OWN_START)

    @inline
    def step_lane(self, lane: int) -> tuple[float, bool]:
        observe(self.copies, self.chance, lane)
        return self.copies.reward[lane], self.copies.terminated[lane]


class PhysicalVector(Vector):
    def __init__(self, world: Physics, lanes: int, limit: int) -> None:
        super().__init__(lanes, len(world.actions), limit)
        self._simulation = Simulation(world, lanes, self._streams, compiled=True, copyable=True)
        self._copies = self._simulation.copies
        self.rules, self.action = Moved(self._copies, world.chance), self._copies.action

    def reset(self, lanes: Bools, seeds: dict[int, int]) -> None:
        if len(seeds) == len(lanes):
            self._simulation.forget_impulses()
        super().reset(lanes, seeds)

    def _move(self) -> None:
        self._simulation.step()

    def observations(self) -> Array:
        return self._copies.observation.astype(np.float32)

    def seen(self) -> list[tuple[Pose, Observation]]:
        both = zip(self._copies.pose.tolist(), self._copies.observation.tolist(), strict=True)
        return [(tuple(pose), tuple(observation)) for pose, observation in both]
