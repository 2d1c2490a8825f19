"""A ball on a plate that tilts about two axes. Rewards and limits follow Unity's 3DBall."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

import numpy as np

from agents.support.arrays import Floats
from agents.support.declare import number
from agents.support.jit import inline, kernel
from agents.support.schedule import Tuning
from game.worlds.level import Level
from game.worlds.physical.bodies import FX, FY, VX, VY, X, Y, place
from game.worlds.physical.copies import OWN_START, Chance, Copies, next_gust, rng_of
from game.worlds.physical.rewards import DistanceCost, FallReward, StepReward
from game.worlds.physical.stick import lean_of, stick_action, stick_names
from game.worlds.physical.tiles import Grids, Range
from game.worlds.physical.world import Physical, PhysicalLevel, boxes

if TYPE_CHECKING:
    from pymunk import Space


class BallLevel(PhysicalLevel, frozen=True, kw_only=True, tag="ball"):
    live: ClassVar = ("gravity", "tilt_speed", "plate_size", "drag", "gusts")

    gravity: Annotated[float, number("Gravity", "downward pull", 0, 50, 0.1, (0, 25), "m/s²")] = 9.8
    tilt_speed: Annotated[float, number("Tilt speed", "of the plate", 1, 180, 1.0, (5, 60), "°/s")] = 20.0
    tilt_limit: Annotated[float, number("Tilt limit", "the steepest tilt", 2, 60, 1.0, unit="°")] = 20.0
    plate_size: Annotated[float, number("Plate size", "edge to edge", 1, 20, 0.1, (2, 8), "m")] = 5.0
    drag: Annotated[float, number("Drag", "slows the ball, like felt", 0, 5, 0.05, (0, 2), "/s")] = 0.0
    gusts: Annotated[float, number("Gusts", "typical wind on the ball", 0, 10, 0.05, (0, 2), "N")] = 0.0
    step_reward: StepReward = 0.1
    fall_reward: FallReward = -1.0
    distance_cost: DistanceCost = 0.0


class BallPose(NamedTuple):
    """In the plate's plane, from its middle: x is to the right, and y away from the viewer."""

    tilt_x: float  # radians; positive when the right edge is down, so that the ball rolls toward +x
    tilt_y: float  # positive when the far edge is down
    x: float
    y: float
    velocity_x: float
    velocity_y: float
    gust_x: float  # newtons
    gust_y: float


TILT_X, TILT_Y, BALL_X, BALL_Y, VELOCITY_X, VELOCITY_Y, GUST_X, GUST_Y = range(8)
_MASS = 1.0
_ROLLING = 5 / 7  # of a force moves a solid sphere along. The rest spins it


@inline
def _tilted(level: BallLevel, tilt: float, lean: int, seconds: float) -> float:
    limit = math.radians(level.tilt_limit)
    return min(max(tilt + lean * math.radians(level.tilt_speed) * seconds, -limit), limit)


@kernel
def _push(level: BallLevel, copies: Copies, bodies: Floats, seconds: float, gusts: float) -> None:
    weight = _MASS * level.gravity
    for lane in range(len(bodies)):
        pose, ball = copies.pose[lane], bodies[lane, 0]
        horizontal, vertical = lean_of(copies.action[lane])
        pose[TILT_X] = _tilted(level, pose[TILT_X], horizontal, seconds)
        pose[TILT_Y] = _tilted(level, pose[TILT_Y], vertical, seconds)
        pose[GUST_X] = next_gust(pose[GUST_X], gusts, seconds, rng_of(copies, lane))
        pose[GUST_Y] = next_gust(pose[GUST_Y], gusts, seconds, rng_of(copies, lane))
        place(ball, pose[BALL_X], pose[BALL_Y], pose[VELOCITY_X], pose[VELOCITY_Y], 0.0, 0.0)
        ball[FX] = _ROLLING * (weight * math.sin(pose[TILT_X]) + pose[GUST_X]) - _MASS * level.drag * ball[VX]
        ball[FY] = _ROLLING * (weight * math.sin(pose[TILT_Y]) + pose[GUST_Y]) - _MASS * level.drag * ball[VY]


@kernel
def _read(level: BallLevel, copies: Copies, bodies: Floats) -> None:
    for lane in range(len(bodies)):
        pose, ball = copies.pose[lane], bodies[lane, 0]
        pose[BALL_X], pose[BALL_Y], pose[VELOCITY_X], pose[VELOCITY_Y] = ball[X], ball[Y], ball[VX], ball[VY]
        dropped = max(abs(ball[X]), abs(ball[Y])) > level.plate_size / 2
        far = min(np.hypot(ball[X], ball[Y]) / (level.plate_size / 2), 1.0)
        copies.reward[lane] = level.fall_reward if dropped else level.step_reward - level.distance_cost * far
        copies.terminated[lane] = dropped


class Ball(Physical):
    level_type = BallLevel
    level: BallLevel
    falling = "Dropping the ball"
    pose_type = BallPose
    variables = BallPose._fields[:6]
    labels = ("Tilt right", "Tilt away", "Ball x", "Ball y", "Velocity x", "Velocity y")
    units = ("rad", "rad", "m", "m", "m/s", "m/s")
    map_axes = (BALL_X, BALL_Y)
    actions = stick_names("hold")
    step_seconds = 0.1
    # The two axes hardly affect each other, so each gets its own small grids.
    layout = (
        Grids(16, {TILT_X: 5, BALL_X: 5, VELOCITY_X: 5}),
        Grids(16, {TILT_Y: 5, BALL_Y: 5, VELOCITY_Y: 5}),
    )
    wide_limit = 100
    torques = False
    push_bodies, read_bodies = _push, _read

    def __init__(self, level: BallLevel) -> None:
        self.level = level

    def build(self, space: "Space") -> None:
        from pymunk import Body

        space.add(Body(_MASS, math.inf))

    @property
    def ranges(self) -> tuple[Range, ...]:
        reaches = math.radians(self.level.tilt_limit), self.level.plate_size / 2, 3.0
        return tuple((-reach, reach) for reach in reaches for _axis in "xy")

    @cached_property
    def chance(self) -> Chance:
        tilt, edge = math.radians(self.level.tilt_limit), self.level.plate_size / 2
        own = BallPose(tilt / 2, tilt / 2, 0.6 * edge, 0.6 * edge, 0, 0, 0, 0)
        wide = BallPose(0.7 * tilt, 0.7 * tilt, 0.9 * edge, 0.9 * edge, 1, 1, 0, 0)
        return Chance(boxes((0,) * 8, own, wide), np.zeros(6))

    @cached_property
    def tuning(self) -> Tuning:
        tuning = Tuning(
            budget=500_000, episode_limit=1000, epsilon_decay=0.998, epsilon_floor=0.03,
            alpha=0.5, alpha_patience=200, gamma=0.97, random_starts=0.9,
        )  # fmt: skip
        return self._with_values(tuning, hope=0.09)

    def physical_flaw(self) -> tuple[str, str] | None:
        level = self.level
        if level.gusts > self._strongest_pull:
            return (
                f"A typical gust of {level.gusts:g} N is stronger than the {self._strongest_pull:.2g} N "
                "with which the steepest tilt pulls the ball back",
                "lower Gusts, or raise Gravity",
            )
        if self._drops_from_the_middle():
            return (
                f"The plate starts tilted by up to {level.tilt_limit / 2:g}°, and at {level.tilt_speed:g}°/s "
                "it cannot turn back before the ball rolls off",
                "raise Tilt speed or Plate size",
            )
        return None

    def _drops_from_the_middle(self) -> bool:
        """Whether the steepest start loses even a ball in the middle, however hard the plate turns back."""
        env = Ball(self.level.replace(gusts=0.0)).env()
        pose = env.copies.pose[0]
        pose[:] = 0.0
        pose[TILT_X] = self.chance.starts[OWN_START, 1, TILT_X]
        while not env.step(stick_action(-1, 0)).terminated:
            if pose[VELOCITY_X] <= 0:
                return False
        return True

    @property
    def _strongest_pull(self) -> float:
        return _MASS * self.level.gravity * math.sin(math.radians(self.level.tilt_limit))

    @property
    def full_storm(self) -> float:
        return 0.6 * max(self._strongest_pull, 0.1)

    def steer(self, horizontal: int, vertical: int) -> int:
        return stick_action(horizontal, vertical)

    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        pose[VELOCITY_X] += horizontal
        pose[VELOCITY_Y] += vertical

    def duels(self) -> dict[str, Level]:
        hard = BallLevel(title="Ball duel")
        return {"Easy": hard.replace(gravity=4.0, drag=0.3), "Medium": hard.replace(drag=0.4), "Hard": hard}
