"""A pole hinged on a cart (Barto, Sutton & Anderson, 1983). The defaults are Gymnasium's CartPole-v1."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

import numpy as np

from agents.support.arrays import Floats
from agents.support.declare import about, number
from agents.support.jit import kernel
from agents.support.schedule import Tuning
from game.worlds.level import Level
from game.worlds.physical.bodies import FX, FY, SPIN, TURN, VX, X, place
from game.worlds.physical.copies import Chance, Copies, next_gust, rng_of
from game.worlds.physical.rewards import DistanceCost, FallReward, Rewards, StepReward
from game.worlds.physical.tiles import Grids, Range
from game.worlds.physical.world import Physical, PhysicalLevel, boxes

if TYPE_CHECKING:
    from pymunk import Space


class CartPoleLevel(PhysicalLevel, frozen=True, kw_only=True, tag="cart-pole"):
    live: ClassVar = ("cart_mass", "pole_mass", "pole_length", "gravity", "force", "gusts")

    cart_mass: Annotated[float, number("Cart mass", "the cart's mass", 0.2, 20, 0.1, (0.2, 5), "kg")] = 1.0
    pole_mass: Annotated[float, number("Pole mass", "the pole's mass", 0.01, 2, 0.01, (0.01, 1), "kg")] = 0.1
    pole_length: Annotated[float, number("Pole length", "hinge to tip", 0.2, 6, 0.1, (0.2, 3), "m")] = 1.0
    gravity: Annotated[float, number("Gravity", "downward pull", 0, 50, 0.1, (0, 25), "m/s²")] = 9.8
    force: Annotated[float, number("Force", "a push on the cart", 0, 100, 0.5, (0, 30), "N")] = 10.0
    gusts: Annotated[float, number("Gusts", "typical wind on the pole", 0, 2, 0.01, (0, 0.3), "N")] = 0.0
    position_limit: Annotated[float, number("Track", "middle to either end", 0.5, 20, 0.1, unit="m")] = 2.4
    angle_limit: Annotated[float, number("Angle limit", "a fall", 0.05, 1.5, 0.01, unit="rad")] = math.pi / 15
    step_seconds: Annotated[float, number("Step", "between decisions", 0.01, 0.2, 0.01, unit="s")] = 0.02
    coast: Annotated[bool, about("adds a third action: no push")] = False
    step_reward: StepReward = 1.0
    fall_reward: FallReward = 0.0
    distance_cost: DistanceCost = 0.0
    target_x: Annotated[
        float, number("Flag", "the target, right of the middle", -20, 20, 0.1, (-2, 2), "m")
    ] = 0.0

    @property
    def rewards(self) -> Rewards:
        """As in CartPole-v1, the step of a fall is paid like any other. `fall_reward` comes on top."""
        worst, best, fall = self.step_reward - self.distance_cost, self.step_reward, self.fall_reward
        return Rewards(worst, best, fall + min(worst, 0), fall + best)


class CartPose(NamedTuple):
    """Everything is positive to the right."""

    position: float
    velocity: float
    angle: float  # from upright
    angular_velocity: float
    push: float  # on the cart, in newtons
    gust: float  # on the middle of the pole, in newtons


POSITION, VELOCITY, ANGLE, ANGULAR_VELOCITY, PUSH, GUST = range(6)
LEFT, RIGHT, COAST = range(3)
_START = 0.05  # how far from 0 each variable can begin
_SLOW_FALL = 0.045  # a step's share of the pole's time scale, √(length / gravity); CartPole-v1's is 0.063


@kernel
def _push(level: CartPoleLevel, copies: Copies, bodies: Floats, seconds: float, gusts: float) -> None:
    half = level.pole_length / 2
    for lane in range(len(bodies)):
        pose, cart, pole, action = copies.pose[lane], bodies[lane, 0], bodies[lane, 1], copies.action[lane]
        pose[PUSH] = 0.0 if action == COAST else level.force if action == RIGHT else -level.force
        pose[GUST] = next_gust(pose[GUST], gusts, seconds, rng_of(copies, lane))
        x, velocity, angle, spin = pose[POSITION], pose[VELOCITY], pose[ANGLE], pose[ANGULAR_VELOCITY]
        across, up = half * math.sin(angle), half * math.cos(angle)
        place(cart, x, 0.0, velocity, 0.0, 0.0, 0.0)
        place(pole, x + across, up, velocity + up * spin, -across * spin, -angle, -spin)
        cart[FX], pole[FX], pole[FY] = pose[PUSH], pose[GUST], -level.pole_mass * level.gravity


@kernel
def _read(level: CartPoleLevel, copies: Copies, bodies: Floats) -> None:
    for lane in range(len(bodies)):
        pose, cart, pole = copies.pose[lane], bodies[lane, 0], bodies[lane, 1]
        pose[POSITION], pose[VELOCITY] = cart[X], cart[VX]
        pose[ANGLE], pose[ANGULAR_VELOCITY] = -pole[TURN], -pole[SPIN]
        fell = abs(cart[X]) > level.position_limit or abs(pole[TURN]) > level.angle_limit
        far = min(abs(cart[X] - level.target_x) / level.position_limit, 1.0)
        copies.reward[lane] = level.step_reward - level.distance_cost * far + level.fall_reward * fell
        copies.terminated[lane] = fell


class CartPole(Physical):
    level_type = CartPoleLevel
    level: CartPoleLevel
    reward_keys = added_keys = (*Physical.reward_keys, "target_x")
    falling = "Falling"
    pose_type = CartPose
    variables = CartPose._fields[:4]
    labels = ("Cart position", "Cart velocity", "Pole angle", "Pole spin")
    units = ("m", "m/s", "rad", "rad/s")
    map_axes = (ANGLE, ANGULAR_VELOCITY)
    layout = (Grids(16, {POSITION: 4, VELOCITY: 4, ANGLE: 5, ANGULAR_VELOCITY: 5}),)
    wide_limit = 200
    torques = False
    push_bodies, read_bodies = _push, _read

    def __init__(self, level: CartPoleLevel) -> None:
        self.level = level
        self.actions = ("left", "right", "coast") if level.coast else ("left", "right")
        self.step_seconds = level.step_seconds

    def build(self, space: "Space") -> None:
        from pymunk import Body, GrooveJoint, PivotJoint

        level = self.level
        cart = Body(level.cart_mass, math.inf)
        pole = Body(level.pole_mass, level.pole_mass * level.pole_length**2 / 12)
        track = GrooveJoint(space.static_body, cart, (-1e6, 0), (1e6, 0), (0, 0))
        hinge = PivotJoint(cart, pole, (0, 0), (0, -level.pole_length / 2))
        hinge.max_bias = 0  # each step begins with the hinge closed, so there is no drift to correct
        # The heavier the pole, the longer the two joints take to agree.
        space.iterations = 2 + int(8 * level.pole_mass / level.cart_mass)
        space.add(cart, pole, track, hinge)

    @property
    def ranges(self) -> tuple[Range, ...]:
        """They span what the cart can still catch, so that a weak cart learns as well as a strong one."""
        level = self.level
        acceleration = max(level.force / (level.cart_mass + level.pole_mass), 0.1)
        angle = min(level.angle_limit, 0.25 * acceleration / max(level.gravity, 0.1))
        velocity = 0.535 * math.sqrt(acceleration * level.position_limit)
        spin = 1.8 * math.sqrt(acceleration * angle / level.pole_length)
        return tuple((-reach, reach) for reach in (level.position_limit, velocity, angle, spin))

    @cached_property
    def chance(self) -> Chance:
        position, velocity, angle, spin = (high for _low, high in self.ranges)
        wide = CartPose(0.9 * position, 0.4 * velocity, 0.5 * angle, 0.28 * spin, 0, 0)
        return Chance(boxes((0,) * 6, CartPose(_START, _START, _START, _START, 0, 0), wide), np.zeros(4))

    @cached_property
    def tuning(self) -> Tuning:
        tuning = Tuning(
            budget=600_000, episode_limit=500, epsilon_decay=0.9965, epsilon_floor=0.04,
            alpha=0.6, alpha_patience=220, random_starts=0.85,
        )  # fmt: skip
        level = self.level
        if level.step_seconds * math.sqrt(level.gravity / level.pole_length) > _SLOW_FALL:
            if level.distance_cost:  # the way to the flag begins by pushing away, which takes more hope
                return self._with_values(tuning, hope=1.0, room=0.1)
            # From the top, all moves would tie until too late, and the cart would drift off the track.
            return self._with_values(tuning, hope=0.5)
        # A slow pole pays for a mistake hundreds of steps later, and one push changes little.
        patient = replace(
            tuning, budget=1_000_000, gamma=0.997, alpha=0.5, epsilon_floor=0.02, random_starts=0.5
        )
        return self._with_values(patient, hope=1.0, room=0.1)

    def physical_flaw(self) -> tuple[str, str] | None:
        level = self.level
        if level.distance_cost and abs(level.target_x) > level.position_limit:
            return (
                f"The flag is beyond the track's end, at {level.position_limit:g} m",
                "move Flag nearer to 0",
            )
        if not level.force:
            return "With no force, the cart cannot move under the pole", "raise Force above 0"
        acceleration = level.force / (level.cart_mass + level.pole_mass)
        if (caught := math.atan2(acceleration, level.gravity)) < _START:
            return (
                f"A force of {level.force:g} N can catch a lean of {math.degrees(caught):.2g}° at most, "
                f"but the pole starts with up to {math.degrees(_START):.2g}°",
                "raise Force, or lower Cart mass or Gravity",
            )
        if (blown := level.gusts / level.pole_mass) > acceleration:
            return (
                f"A typical gust speeds the pole up by {blown:.3g} m/s², but the cart can follow with only "
                f"{acceleration:.3g} m/s²",
                "lower Gusts, or raise Pole mass or Force",
            )
        # Under an upright pole, the cart has only a quarter of the pole's mass to move.
        spin_up = 1.5 * level.force / (level.cart_mass + level.pole_mass / 4) / level.pole_length
        if (swing := spin_up * level.step_seconds**2) > level.angle_limit:
            return (
                f"One push swings the pole by {math.degrees(swing):.0f}° before the next can stop it, and "
                f"{math.degrees(level.angle_limit):.0f}° is a fall",
                "lower Force, or raise Cart mass or Pole length",
            )
        return None

    @property
    def full_storm(self) -> float:
        """A typical gust then takes a good part of the cart's force to answer."""
        level = self.level
        return 0.5 * level.pole_mass * max(level.force / level.cart_mass, 1.0)

    def steer(self, horizontal: int, vertical: int) -> int | None:
        if horizontal:
            return RIGHT if horizontal > 0 else LEFT
        return COAST if self.level.coast else None

    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None:
        pose[ANGULAR_VELOCITY] += 0.6 * horizontal

    def duels(self) -> dict[str, Level]:
        # CartPole-v1 falls within a person's reaction time. These are taller, on smaller planets.
        easy = CartPoleLevel(
            title="Cart-pole duel", coast=True, pole_length=2.0, gravity=2.0, force=1.0, angle_limit=0.6,
            step_seconds=0.05,
        )  # fmt: skip
        medium = easy.replace(gravity=3.0, force=2.0)
        return {"Easy": easy, "Medium": medium, "Hard": easy.replace(gravity=5.0, force=4.0)}
