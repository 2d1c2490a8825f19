"""What the worlds with physics share. Each adds its level, its bodies and two rules."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from agents.arrays import Floats, Ints
from agents.declare import Knob, knobs
from agents.jit import kernel
from agents.luck import Purpose, generator, stream
from agents.schedule import Tuning
from agents.table import Shape
from game.worlds.level import Level
from game.worlds.physical.copies import Chance, Copies
from game.worlds.physical.env import PhysicalEnv
from game.worlds.physical.fleet import Fleet
from game.worlds.physical.tiles import Grids, Range, Tiling, new_tiling
from game.worlds.world import World

if TYPE_CHECKING:
    from pymunk import Space

_LONGEST_EVALUATION = 20_000  # steps, so that a good agent under a huge episode limit still gets its score


class PhysicalLevel(Level, frozen=True, kw_only=True):
    live: ClassVar[tuple[str, ...]]  # the numbers that get a slider

    def knobs(self) -> list[Knob]:
        return [knobs(type(self))[name] for name in self.live]


class Physical(World):
    """Between steps a copy of the world is just its pose, so edits, shoves and restarts need no pymunk."""

    step_seconds: float
    pose_type: ClassVar[Any]  # a NamedTuple that names a pose's numbers
    labels: ClassVar[tuple[str, ...]]  # `variables`, for people
    units: ClassVar[tuple[str, ...]]
    map_axes: ClassVar[tuple[int, int]]  # the variables that a value map shows at first: across, then up
    layout: ClassVar[tuple[Grids, ...]]
    lanes: ClassVar[int] = 64
    wide_limit: ClassVar[int]  # steps after which a wide start has taught what it can, and is cut off
    # Places the bodies at each pose and sets their forces: (level, copies, bodies, seconds, typical gust).
    push_bodies: ClassVar[kernel[[Any, Copies, Floats, float, float], None]]
    # Takes each pose back from the bodies, and judges it: (level, copies, bodies).
    read_bodies: ClassVar[kernel[[Any, Copies, Floats], None]]

    @abstractmethod
    def build(self, space: "Space") -> None:
        """Add one copy's bodies and joints."""

    @property
    @abstractmethod
    def ranges(self) -> tuple[Range, ...]:
        """The (low, high) that matter for each variable. Tiles cover them, and value maps span them."""

    @property
    @abstractmethod
    def chance(self) -> Chance: ...

    @property
    @abstractmethod
    def full_storm(self) -> float:
        """The newtons that a storm of 1 adds to a typical gust."""

    def stormy(self, storm: float) -> Level:
        """The level with that much storm blowing all the time."""
        gusts = self.level.setting("gusts") + storm * self.full_storm
        return self.level.with_setting("gusts", min(gusts, knobs(type(self.level))["gusts"].high))

    @abstractmethod
    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        """Change a pose's speeds, as a blow would. 1 is a firm push."""

    @abstractmethod
    def duels(self) -> dict[str, Level]:
        """Levels that a person can play in real time, easiest first."""

    @cached_property
    def tiling(self) -> Tiling:
        return new_tiling(self.layout, self.ranges)

    @property
    def shape(self) -> Shape:
        first_row = self.tiling.first_row
        return Shape(int(first_row[-1]), len(self.actions), len(first_row) - 1, self.lanes)

    def _with_values(
        self, tuning: Tuning, best: float, hope: float, worst: float = 0, ending: float = 0
    ) -> Tuning:
        """Values lie between those of the `best` reward for ever, and of the `worst` with its `ending`.

        Q starts at the worth of `hope` for ever, so that whatever is untried looks promising.
        """
        gamma = tuning.gamma if self.level.agent.gamma is None else self.level.agent.gamma
        horizon = 1 / max(1 - gamma, 0.001)
        possible = ending + worst * horizon, round(best / (1 - gamma), 10) if gamma < 1 else math.inf
        return replace(tuning, initial_q=round(hope * horizon, 6), possible_values=possible)

    def encode(self, observations: Floats) -> Ints:
        return self.tiling.encode(observations)

    def env(self, seed: int = 0) -> PhysicalEnv:
        return PhysicalEnv(self, seed)

    def greedy_returns(self, q: Floats, episodes: int = 100, seed: int = 0) -> Floats:
        """The undiscounted returns of fresh episodes with no exploration. Safe in a background thread."""
        return deque(self.greedy_play(q, episodes, seed), maxlen=1).pop()

    def greedy_play(self, q: Floats, episodes: int, seed: int) -> Iterator[Floats]:
        """Plays those episodes a tick at a time, yielding their returns so far."""
        fleet = Fleet(self, episodes, stream(seed, Purpose.EVALUATION))
        dice, limit = generator(seed, Purpose.EVALUATION), min(self.episode_limit, _LONGEST_EVALUATION)
        returns, running = np.zeros(episodes), np.ones(episodes, np.bool_)
        while running.any():
            values = q.take(fleet.tick.upcoming.T, axis=0).sum(axis=0)
            best = values == values.max(axis=1, keepdims=True)
            fleet.copies.action[:] = (best + dice.random(best.shape)).argmax(axis=1)
            fleet.step(limit)
            returns += fleet.copies.reward * running
            running &= fleet.tick.age > 0
            yield returns


def boxes(centre: tuple[float, ...], own: tuple[float, ...], wide: tuple[float, ...]) -> Floats:
    """`Chance.starts`, from how far each kind of start can lie to either side of a pose."""
    return np.array([[np.subtract(centre, reach), np.add(centre, reach)] for reach in (own, wide)], float)
