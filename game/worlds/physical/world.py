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
from game.worlds.physical.rewards import Rewards
from game.worlds.physical.tiles import Grids, Range, Tiling, new_tiling
from game.worlds.physical.vector import PhysicalVector
from game.worlds.world import MatchOffer, World

if TYPE_CHECKING:
    from pymunk import Space

_LONGEST_EVALUATION = 20_000  # steps, so that a good agent under a huge episode limit still gets its score
_UNDISCOUNTED_HORIZON = 1000.0  # steps
_GOOD_SHARE = 0.75  # of the way from the worst return to that of staying on target
_DROWNING = 5  # times what steps are worth. Tiles spread a dearer fall over the way to the target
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

    @property
    def rewards(self) -> Rewards:
        step, fall = self.setting("step_reward"), self.setting("fall_reward")
        return Rewards(step - self.setting("distance_cost"), step, fall, fall)


class Physical(World):
    """Between steps a copy of the world is just its pose, so edits, shoves and restarts need no pymunk."""

    speeds = (1, 2, 5, 20, 100)
    trains_without_python = False
    timed = True
    reward_keys: ClassVar[tuple[str, ...]] = ("step_reward", "fall_reward", "distance_cost")
    level: PhysicalLevel
    added_keys = reward_keys
    falling: ClassVar[str]  # how an episode ends, to begin a sentence
    step_seconds: float
    pose_type: ClassVar[Any]  # a NamedTuple that names a pose's numbers
    labels: ClassVar[tuple[str, ...]]  # `variables`, for people
    units: ClassVar[tuple[str, ...]]
    map_axes: ClassVar[tuple[int, int]]  # the variables that a value map shows at first: across, then up
    layout: ClassVar[tuple[Grids, ...]]
    lanes: ClassVar[int] = 64
    wide_limit: ClassVar[int]  # steps after which a wide start has taught what it can, and is cut off
    torques: ClassVar[bool] = True  # whether its bodies have that column, which takes pymunk time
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
        usual = type(self.level)()  # a duel is about staying up, whatever the level pays for
        level = self.level.replace(**{name: usual.setting(name) for name in self.reward_keys})
        return level.with_setting("gusts", min(gusts, knobs(type(level))["gusts"].high))

    @abstractmethod
    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        """Change a pose's speeds, as a blow would. 1 is a firm push."""

    @abstractmethod
    def duels(self) -> dict[str, Level]:
        """Levels that a person can play in real time, easiest first."""

    def matches(self) -> list[MatchOffer]:
        level, slowed = self.level, self.slowed_for_people
        title = "This level" + f", {slowed}× slower" * (slowed > 1)
        here = MatchOffer("Duel", title, "The level's own physics.", level, slowed)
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

    @property
    def good_return(self) -> float:
        rewards, limit = self.level.rewards, self.episode_limit
        worst = rewards.returns(limit)[0]
        if rewards.step_size:  # or a dear fall would make a good agent of any that merely stays up
            worst = max(worst, (rewards.worst_step - rewards.step_size) * limit)
        return _GOOD_SHARE * rewards.best_step * limit + (1 - _GOOD_SHARE) * worst

    @property
    def best_return(self) -> float:
        return self.level.rewards.returns(self.episode_limit)[1]

    def _with_values(self, tuning: Tuning, hope: float, room: float = 0) -> Tuning:
        """Q starts at the worth of `hope` for ever, so that whatever is untried looks promising.

        Tiles get the worth of `room` for ever below the lowest value. Both suit the usual terms, and are
        stretched with the values that other terms make possible.
        """
        gamma = tuning.gamma if self.level.agent.gamma is None else self.level.agent.gamma
        horizon, rewards = 1 / (1 - gamma) if gamma < 1 else _UNDISCOUNTED_HORIZON, self.level.rewards
        lowest, highest = rewards.values(horizon)
        usual_lowest, usual_highest = type(self.level)().rewards.values(horizon)
        scale = (highest - lowest) / (usual_highest - usual_lowest)
        initial = highest - scale * (usual_highest - hope * min(horizon, _UNDISCOUNTED_HORIZON))
        lowest -= scale * room * horizon if scale else 1  # bounds that met could not be stretched again
        highest = math.inf if gamma == 1 and rewards.best_step > 0 else highest
        return replace(
            tuning,
            initial_q=_tidy(initial, 9),
            possible_values=(_tidy(lowest, 12), _tidy(highest, 12)),
            reward_size=tuning.reward_size * (scale or 1),
        )

    def flaw(self) -> tuple[str, str] | None:
        rewards, horizon, fall = self.level.rewards, self._horizon, self.level.setting("fall_reward")
        if rewards.worst_step == rewards.best_step and math.isclose(rewards.best_step * horizon, fall):
            return f"{self.falling} is worth just as much as staying up", "lower Fall reward"
        return self._against(rewards.best_step, "even at best") or self.physical_flaw()

    def temptation(self) -> tuple[str, str] | None:
        return self._against(self.level.rewards.worst_step, "far from the target")

    def obstacle(self) -> tuple[str, str] | None:
        rewards, fall = self.level.rewards, self.level.setting("fall_reward")
        steps = _tidy(rewards.step_size * self._horizon, 3)
        if rewards.worst_step == rewards.best_step or -fall <= _DROWNING * steps:
            return None
        facts = f"{self.falling} costs {-fall:,g}, which drowns the {steps:,g} that its steps are worth"
        return facts, f"raise Fall reward to −{_DROWNING * steps:,g}"

    def _against(self, step: float, where: str) -> tuple[str, str] | None:
        """If ending is worth more than being paid `step` for ever."""
        fall, staying = self.level.setting("fall_reward"), step * self._horizon
        if fall <= staying:
            return None
        facts = (
            f"{self.falling} on purpose pays: it is worth {fall:zg}, "
            f"but staying up {where} is worth {_tidy(staying, 3):zg}"
        )
        return facts.replace("-", "−"), "raise Step reward, or lower Fall reward"

    @property
    def _horizon(self) -> float:
        gamma = self.tuning.gamma if self.level.agent.gamma is None else self.level.agent.gamma
        return 1 / (1 - gamma) if gamma < 1 else self.episode_limit

    @abstractmethod
    def physical_flaw(self) -> tuple[str, str] | None:
        """As `flaw`, whatever the rewards."""

    def encode(self, observations: Floats) -> Ints:
        return self.tiling.encode(observations)

    def env(self, seed: int = 0) -> PhysicalEnv:
        return PhysicalEnv(self, seed)

    def vector(self, lanes: int, limit: int, drawn: bool) -> PhysicalVector:
        return PhysicalVector(self, lanes, limit)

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


def _tidy(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def boxes(centre: tuple[float, ...], own: tuple[float, ...], wide: tuple[float, ...]) -> Floats:
    """`Chance.starts`, from how far each kind of start can lie to either side of a pose."""
    return np.array([[np.subtract(centre, reach), np.add(centre, reach)] for reach in (own, wide)], float)
