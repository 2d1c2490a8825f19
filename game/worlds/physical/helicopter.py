"""A helicopter that has to hover at a target. It is a planar model: one rigid body, seen from the side."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

import numpy as np

from agents.support.arrays import Floats
from agents.support.declare import knobs, number
from agents.support.jit import kernel
from agents.support.schedule import Tuning
from game.worlds.level import Level
from game.worlds.physical.bodies import FX, FY, SPIN, TORQUE, TURN, VX, VY, X, Y, place
from game.worlds.physical.copies import OWN_START, Chance, Copies, next_gust, rng_of
from game.worlds.physical.rewards import DistanceCost, FallReward, StepReward
from game.worlds.physical.stick import lean_of, stick_action, stick_names
from game.worlds.physical.tiles import Grids, Tiling, new_tiling
from game.worlds.physical.world import Physical, PhysicalLevel, boxes

if TYPE_CHECKING:
    from pymunk import Space

AREA = 4.0  # metres from the middle to each side
TARGET_REACH = 2.0  # ...and to the farthest target


class HelicopterLevel(PhysicalLevel, frozen=True, kw_only=True, tag="helicopter"):
    live: ClassVar = ("mass", "rotor_lag", "gusts", "noise", "target_x", "target_y")

    mass: Annotated[float, number("Mass", "with its load", 0.2, 5, 0.01, (0.85, 1.15), "kg")] = 1.0
    gravity: Annotated[float, number("Gravity", "downward pull", 0, 50, 0.1, unit="m/s²")] = 9.8
    thrust: Annotated[float, number("Thrust", "with neither up nor down", 0, 100, 0.1, unit="N")] = 9.8
    boost: Annotated[float, number("Boost", "what up adds and down takes", 0, 50, 0.1, unit="N")] = 3.0
    torque: Annotated[float, number("Torque", "of left and right", 0, 2, 0.01, unit="N·m")] = 0.4
    stability: Annotated[
        float, number("Stability", "levels a tilt; below 0 it adds to one", -2, 2, 0.05, unit="N·m")
    ] = -0.1
    drag: Annotated[float, number("Drag", "air resistance", 0, 3, 0.05, unit="N·s/m")] = 0.3
    rotor_lag: Annotated[float, number("Rotor lag", "its time to respond", 0, 2, 0.01, (0, 0.25), "s")] = 0.1
    gusts: Annotated[float, number("Gusts", "typical wind", 0, 10, 0.05, (0, 0.8), "N")] = 0.3
    noise: Annotated[float, number("Sensor noise", "typical position error", 0, 2, 0.01, (0, 0.15), "m")] = (
        0.05
    )
    target_x: Annotated[
        float, number("Target x", "right of the middle", -TARGET_REACH, TARGET_REACH, 0.1, unit="m")
    ] = 0.0
    target_y: Annotated[
        float, number("Target y", "above the middle", -TARGET_REACH, TARGET_REACH, 0.1, unit="m")
    ] = 0.0
    step_reward: StepReward = 1.0
    fall_reward: FallReward = 0.0
    distance_cost: DistanceCost = 1.0


class HelicopterPose(NamedTuple):
    """From the middle of the area: x is to the right, and y up."""

    x: float
    y: float
    tilt: float  # radians, clockwise: the rotor then pulls to the right
    velocity_x: float
    velocity_y: float
    angular_velocity: float
    thrust: float  # newtons, after the rotor's lag
    torque: float
    gust_x: float  # newtons
    gust_y: float


BODY_X, BODY_Y, TILT, VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, THRUST, TWIST, GUST_X, GUST_Y = range(10)
_MOMENT = 0.1  # kg·m² for each kilogram
_START_TILT = 0.2  # radians, at most
_SPIN_DRAG = 0.3  # N·m·s
_NOISE_SHARES = np.array([1, 1, 0.2, 1, 1, 0.5])  # each variable's noise, for 1 m of it in position


@kernel
def _push(level: HelicopterLevel, copies: Copies, bodies: Floats, seconds: float, gusts: float) -> None:
    response = 1.0 - math.exp(-seconds / level.rotor_lag) if level.rotor_lag else 1.0
    for lane in range(len(bodies)):
        pose, body = copies.pose[lane], bodies[lane, 0]
        horizontal, vertical = lean_of(copies.action[lane])
        pose[THRUST] += response * (max(level.thrust + vertical * level.boost, 0.0) - pose[THRUST])
        pose[TWIST] += response * (horizontal * level.torque - pose[TWIST])
        pose[GUST_X] = next_gust(pose[GUST_X], gusts, seconds, rng_of(copies, lane))
        pose[GUST_Y] = next_gust(pose[GUST_Y], gusts, seconds, rng_of(copies, lane))
        tilt, spin = pose[TILT], pose[ANGULAR_VELOCITY]
        place(body, pose[BODY_X], pose[BODY_Y], pose[VELOCITY_X], pose[VELOCITY_Y], -tilt, -spin)
        across, up = math.sin(tilt), math.cos(tilt)
        body[FX] = pose[THRUST] * across + pose[GUST_X] - level.drag * body[VX]
        body[FY] = pose[THRUST] * up + pose[GUST_Y] - level.drag * body[VY] - level.mass * level.gravity
        body[TORQUE] = level.stability * across + _SPIN_DRAG * spin - pose[TWIST]


@kernel
def _read(level: HelicopterLevel, copies: Copies, bodies: Floats) -> None:
    for lane in range(len(bodies)):
        pose, body = copies.pose[lane], bodies[lane, 0]
        pose[BODY_X], pose[BODY_Y], pose[VELOCITY_X], pose[VELOCITY_Y] = body[X], body[Y], body[VX], body[VY]
        pose[TILT], pose[ANGULAR_VELOCITY] = (math.pi - body[TURN]) % math.tau - math.pi, -body[SPIN]
        across, up = body[X] - level.target_x, body[Y] - level.target_y
        squared_error = across * across + up * up + pose[TILT] * pose[TILT]
        crashed = max(abs(body[X]), abs(body[Y])) > AREA
        far = min(squared_error / 3, 1.0)
        copies.reward[lane] = level.fall_reward if crashed else level.step_reward - level.distance_cost * far
        copies.terminated[lane] = crashed


class Helicopter(Physical):
    level_type = HelicopterLevel
    level: HelicopterLevel
    falling = "Crashing"
    pose_type = HelicopterPose
    variables = HelicopterPose._fields[:6]
    labels = ("Across", "Height", "Tilt", "Velocity across", "Climb", "Spin")
    units = ("m", "m", "rad", "m/s", "m/s", "rad/s")
    map_axes = (BODY_X, BODY_Y)
    ranges = ((-AREA, AREA), (-AREA, AREA), (-0.6, 0.6), (-3.0, 3.0), (-3.0, 3.0), (-1.5, 1.5))
    actions = stick_names("hold")
    step_seconds = 0.1
    # Drift and height each get coarse grids for the way to the target, and fine ones for staying there.
    layout = (
        Grids(8, {BODY_X: 6, VELOCITY_X: 5, TILT: 4, ANGULAR_VELOCITY: 3}),
        Grids(8, {BODY_X: 6, VELOCITY_X: 5, TILT: 4, ANGULAR_VELOCITY: 3}, span=0.4),
        Grids(4, {BODY_Y: 7, VELOCITY_Y: 5}),
        Grids(4, {BODY_Y: 7, VELOCITY_Y: 5}, span=0.35),
    )
    wide_limit = 40
    push_bodies, read_bodies = _push, _read

    def __init__(self, level: HelicopterLevel) -> None:
        self.level = level

    def build(self, space: "Space") -> None:
        from pymunk import Body

        space.add(Body(self.level.mass, self.level.mass * _MOMENT))

    @cached_property
    def tiling(self) -> Tiling:
        """The tiles move with the target, so what was learned about one target holds for any other."""
        around = [(middle - 3.0, middle + 3.0) for middle in (self.level.target_x, self.level.target_y)]
        return new_tiling(self.layout, [*around, *self.ranges[2:]])

    def needs_relearning(self, before: Level) -> bool:
        return not self.level.same_world(
            before.replace(target_x=self.level.target_x, target_y=self.level.target_y)
        )

    @cached_property
    def chance(self) -> Chance:
        level = self.level
        middle = HelicopterPose(0, 0, 0, 0, 0, 0, level.thrust, 0, 0, 0)
        own = HelicopterPose(1, 1, _START_TILT, 0.3, 0.3, 0.2, 0, 0, 0, 0)
        wide = HelicopterPose(0.75 * AREA, 0.75 * AREA, 0.3, 1, 1, 0.4, 0, 0, 0, 0)
        starts = boxes(middle, own, wide)
        starts[OWN_START, :, :2] += level.target_x, level.target_y
        return Chance(starts, level.noise * _NOISE_SHARES)

    @cached_property
    def tuning(self) -> Tuning:
        level = self.level
        # Lag and noise blur what one action does, and a load moves the hover: each takes longer to learn.
        load = abs(level.mass * level.gravity - level.thrust) / max(level.boost, 0.1)
        hardship = max(5 * (level.rotor_lag - 0.1), 0) + max(10 * (level.noise - 0.05), 0) + 1.5 * load
        tuning = Tuning(
            budget=1_500_000 * min(round(1 + hardship), 4),
            episode_limit=200, epsilon_decay=0.999, epsilon_floor=0.15,
            alpha=0.5, alpha_patience=1000, gamma=0.95,
        )  # fmt: skip
        # The tiles for height need some room below the lowest value, or its errors spill into drift.
        return self._with_values(tuning, hope=0.9, room=0.1)

    def physical_flaw(self) -> tuple[str, str] | None:
        level = self.level
        weight = level.mass * level.gravity
        least, most = level.thrust - level.boost, level.thrust + level.boost
        if not level.boost:
            return "With no boost, the helicopter cannot climb or sink at will", "raise Boost above 0"
        if not least < weight < most:
            heavy = weight >= most
            facts = f"The helicopter weighs {weight:.3g} N, but its rotor pulls " + (
                f"{most:.3g} N at most" if heavy else f"{least:.3g} N at least"
            )
            return f"{facts}, so it cannot hover", self._to_balance(heavy)
        if not level.torque:
            return "With no torque, the helicopter cannot steer", "raise Torque above 0"
        if level.torque <= (tipping := -level.stability * math.sin(_START_TILT)):
            return (
                f"The tilt at the start can tip the helicopter with {tipping:.2g} N·m, but its torque is "
                f"{level.torque:g} N·m, so it cannot level itself",
                "raise Torque or Stability",
            )
        if level.gusts > level.boost:
            return (
                f"A typical gust of {level.gusts:g} N is stronger than the boost of {level.boost:g} N, "
                "so the helicopter cannot hold its place",
                "lower Gusts, or raise Boost",
            )
        return None

    def _to_balance(self, heavy: bool) -> str:
        """The changes, among those allowed, that make the thrust equal the weight."""
        level, allowed = self.level, knobs(HelicopterLevel)
        mass, thrust = level.thrust / level.gravity if level.gravity else math.inf, level.mass * level.gravity
        down, up = ("lower", "raise") if heavy else ("raise", "lower")
        ways = [
            f"{verb} {allowed[name].title} to {value:.3g} {allowed[name].unit}"
            + " in the editor" * (name not in level.live)
            for verb, name, value in ((down, "mass", mass), (up, "thrust", thrust))
            if allowed[name].low <= value <= allowed[name].high
        ]
        return ", or ".join(ways) or "lower Gravity"

    @property
    def full_storm(self) -> float:
        return 1.2 * max(self.level.boost, 1.0)

    def steer(self, horizontal: int, vertical: int) -> int:
        return stick_action(horizontal, vertical)

    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        pose[VELOCITY_X] += 1.5 * horizontal
        pose[VELOCITY_Y] += 1.5 * vertical

    def duels(self) -> dict[str, Level]:
        # People cannot fly the unstable one at once, so the easier two level themselves.
        hard = HelicopterLevel(title="Helicopter duel", torque=0.2)
        easy = hard.replace(stability=0.8, drag=0.8)
        return {"Easy": easy, "Medium": hard.replace(stability=0.4, drag=0.5), "Hard": hard}
