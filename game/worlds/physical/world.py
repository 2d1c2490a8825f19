"""What the worlds with physics share. Each adds its level, its bodies and two rules."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from agents.learner import Learner
from agents.support.arrays import Floats, Ints
from agents.support.declare import Knob, knobs
from agents.support.jit import kernel
from agents.support.random_streams import Purpose, generator, stream
from agents.support.schedule import Tuning
from agents.support.step import Shape
from agents.values.estimates import Estimates
from game.worlds.driver import Driver
from game.worlds.episodes import EpisodeLog
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.physical.copies import Chance, Copies
from game.worlds.physical.driver import PhysicalDriver
from game.worlds.physical.env import PhysicalEnv
from game.worlds.physical.fleet import Fleet
from game.worlds.physical.tiles import Grids, Range, Tiling, new_tiling
from game.worlds.world import MatchOffer, World

if TYPE_CHECKING:
    from pymunk import Space

_LONGEST_EVALUATION = 20_000  # steps, so that a good agent under a huge episode limit still gets its score
_FOR_PEOPLE = "Physics that people can keep up with."
_DUELS = {
    "Easy": "Gentle physics, with time to think.",
    "Medium": "Livelier, once you have the knack.",
    "Hard": "For quick hands.",
}


class PhysicalLevel(Level, frozen=True, kw_only=True):
    live: ClassVar[tuple[str, ...]]  # the numbers that get a slider

    def knobs(self) -> list[Knob]:
        return [knobs(type(self))[name] for name in self.live]


class Physical(World):
    """Between steps a copy of the world is just its pose, so edits, shoves and restarts need no pymunk."""

    speeds = (1, 2, 5, 20, 100)
    trains_without_python = False
    timed = True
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
        gusts = self.level.setting("gusts") + storm * self.full_storm
        return self.level.with_setting("gusts", min(gusts, knobs(type(self.level))["gusts"].high))

    @abstractmethod
    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        """Change a pose's speeds, as a blow would. 1 is a firm push."""

    @abstractmethod
    def duels(self) -> dict[str, Level]:
        """Levels that a person can play in real time, easiest first."""

    def matches(self) -> list[MatchOffer]:
        level, slowed = self.level, self.slowed_for_people
        title = "This level" + f", {slowed}× slower" * (slowed > 1)
        here = MatchOffer("Duel", title, "The physics you have been watching.", level, slowed)
        # A level that is one of the duels takes that one's place, so that the easiest is still offered first.
        offers = [
            here
            if made.same_world(level)
            else MatchOffer("Duel", f"{name} duel", _DUELS.get(name, _FOR_PEOPLE), made)
            for name, made in self.duels().items()
        ]
        return offers if here in offers else [*offers, here]

    @classmethod
    def outline(cls, level: Level) -> Outline:
        world = cls(level)
        words = f"a {level.world} with {len(world.actions)} actions"
        return Outline(
            words, world.shape.rows, world.actions, cls.variables, len(cls.pose_type._fields), cls.lanes
        )

    def driver(self, learner: Learner, log: EpisodeLog, seed: int) -> Driver:
        return PhysicalDriver(self, learner, log, seed)

    @cached_property
    def tiling(self) -> Tiling:
        return new_tiling(self.layout, self.ranges)

    @property
    def shape(self) -> Shape:
        first_row = self.tiling.first_row
        return Shape(int(first_row[-1]), len(self.actions), True, len(first_row) - 1, self.lanes)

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

    def greedy_play(self, estimates: Estimates, episodes: int, seed: int) -> Iterator[Floats]:
        fleet = Fleet(self, episodes, stream(seed, Purpose.EVALUATION))
        rng, limit = generator(seed, Purpose.EVALUATION), min(self.episode_limit, _LONGEST_EVALUATION)
        returns, running = np.zeros(episodes), np.ones(episodes, np.bool_)
        while running.any():
            values = estimates.summed(fleet.tick.upcoming)
            best = values == values.max(axis=1, keepdims=True)
            fleet.copies.action[:] = (best + rng.random(best.shape)).argmax(axis=1)
            fleet.step(limit)
            returns += fleet.copies.reward * running
            running &= fleet.tick.age > 0
            yield returns


def boxes(centre: tuple[float, ...], own: tuple[float, ...], wide: tuple[float, ...]) -> Floats:
    """`Chance.starts`, from how far each kind of start can lie to either side of a pose."""
    return np.array([[np.subtract(centre, reach), np.add(centre, reach)] for reach in (own, wide)], float)
