"""Many copies of a physical world, which restart by themselves and hand over their steps as table rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import kernel
from agents.support.random_streams import Stream, uniform
from agents.support.records import record, records
from game.worlds.env import Observation, Pose
from game.worlds.physical.copies import OWN_START, WIDE_START, Chance, Copies, observe, rng_of, start
from game.worlds.physical.physics import Physics
from game.worlds.physical.simulation import Simulation
from game.worlds.physical.tiles import Tiling, encode_into


class Tick(NamedTuple):
    """Where the last step led in each lane, and where the next begins. They differ after a restart."""

    reached: Ints  # (lanes, width)
    truncated: Bools
    upcoming: Ints  # (lanes, width)
    age: Ints  # steps since the restart
    wide: Bools  # whether that was a wide start
    shown_pose: Floats  # what lane 0 reached
    shown_observation: Floats


@kernel
def _turn_over(
    tick: Tick, copies: Copies, chance: Chance, tiling: Tiling, limit: int, wide_limit: int, wide_share: float
) -> None:
    for lane in range(len(tick.age)):
        observe(copies, chance, lane)
        encode_into(tick.reached[lane], tiling, copies.observation[lane])
        if lane == 0:
            for column in range(len(tick.shown_pose)):
                tick.shown_pose[column] = copies.pose[0, column]
            for column in range(len(tick.shown_observation)):
                tick.shown_observation[column] = copies.observation[0, column]
        tick.age[lane] += 1
        late = tick.age[lane] >= (min(limit, wide_limit) if tick.wide[lane] else limit)
        tick.truncated[lane] = late and not copies.terminated[lane]
        if late or copies.terminated[lane]:
            tick.age[lane], tick.wide[lane] = 0, lane > 0 and uniform(rng_of(copies, lane)) < wide_share
            start(copies, chance, lane, WIDE_START if tick.wide[lane] else OWN_START)
            encode_into(tick.upcoming[lane], tiling, copies.observation[lane])
        else:
            for grid in range(tick.upcoming.shape[1]):
                tick.upcoming[lane, grid] = tick.reached[lane, grid]


class Fleet:
    """Lane 0 always starts by the level's own rule. Building a fleet compiles nothing."""

    def __init__(self, world: Physics, lanes: int, rng: Stream, wide_share: float = 0.0) -> None:
        self._world = world
        self._turn_over: Callable[..., None] | None = None
        self._simulation = Simulation(world, lanes, records(Stream, 1), compiled=True)
        self.copies = copies = self._simulation.copies
        wide = np.arange(lanes) >= max(1, round(lanes * (1 - wide_share)))
        plain: Any = record(Stream, compiled=False)  # these first starts run as ordinary Python
        plain.position = int(rng.position)
        for lane in range(lanes):
            start(
                copies._replace(streams=[plain]), world.chance, lane, WIDE_START if wide[lane] else OWN_START
            )
        copies.streams[0].position = plain.position
        rows = world.encode(copies.observation)
        shown = copies.pose[0].copy(), copies.observation[0].copy()
        self.tick = Tick(
            rows.copy(), np.zeros(lanes, np.bool_), rows, np.zeros(lanes, np.int64), wide, *shown
        )

    def prepare(self) -> None:
        self._simulation.prepare()
        self._compiled_turn_over()

    def _compiled_turn_over(self) -> Callable[..., None]:
        self._turn_over = self._turn_over or _turn_over.unchecked(
            self.tick, self.copies, self._world.chance, self._world.tiling, 0, 0, 0.0
        )
        return self._turn_over

    def change_world(self, world: Physics) -> None:
        self._world, self._turn_over = world, None
        self._simulation.change_world(world)
        self.tick.upcoming[:] = world.encode(self.copies.observation)

    def put(self, lane: int, pose: Pose, observation: Observation, age: int) -> None:
        self.copies.pose[lane], self.copies.observation[lane] = pose, observation
        self.tick.upcoming[lane] = self._world.encode(self.copies.observation[lane : lane + 1])[0]
        self.tick.age[lane], self.tick.wide[lane] = age, lane > 0  # only lane 0's earlier return is known

    def step(self, limit: int, wide_share: float = 0.0) -> None:
        """Carry out `copies.action` in every lane."""
        world, turn_over = self._world, self._compiled_turn_over()
        self._simulation.step()
        turn_over(self.tick, self.copies, world.chance, world.tiling, limit, world.wide_limit, wide_share)
