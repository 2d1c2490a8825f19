"""The junction as a world."""

from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np

from agents.exact.mdp import MDP, mdp_of_columns
from agents.support.declare import number
from agents.support.settings import LARGEST_REWARD
from game.worlds.env import Pose
from game.worlds.finite.numbered import NumberedWorld
from game.worlds.finite.traffic.junction import (
    ARRIVALS,
    FLOWS,
    NEXT_STATE,
    ROADS,
    SIZES,
    SWITCHED,
    arrival_chances,
    parts_of,
    road_along,
)
from game.worlds.finite.traffic.waits import TURNED_AWAY_WAIT
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.problem import Axis
from game.worlds.world import MatchOffer


def _arrivals(title: str, road: str) -> msgspec.Meta:
    return number(f"{title} arrivals", f"chance each step of a new car on the {road}", 0, 1, 0.01)


def _term(title: str, paid_for: str, slider: tuple[float, float], step: float) -> msgspec.Meta:
    return number(
        f"{title} reward", f"paid for each {paid_for}", -LARGEST_REWARD, LARGEST_REWARD, step, slider
    )


def _waiting(title: str, road: str) -> msgspec.Meta:
    return _term(f"{title} wait", f"car that waits a step on the {road}", (-3, 0), 0.05)


class TrafficLevel(Level, frozen=True, kw_only=True, tag="traffic-lights"):
    main_arrivals: Annotated[float, _arrivals("Main", "main road")] = 0.5
    side_arrivals: Annotated[float, _arrivals("Side", "side street")] = 0.2
    side_wait_reward: Annotated[float, _waiting("Side", "side street")] = -1.0
    main_wait_reward: Annotated[float, _waiting("Main", "main road")] = -1.0
    through_reward: Annotated[float, _term("Through", "car that crosses", (0, 5), 0.1)] = 0.0
    switch_reward: Annotated[float, _term("Switch", "change of the lights", (-20, 0), 0.5)] = 0.0
    turned_away_reward: Annotated[
        float, _term("Turned-away", "car that finds its queue full", (-50, 0), 1.0)
    ] = -float(TURNED_AWAY_WAIT)

    @property
    def rates(self) -> tuple[float, float]:
        return self.main_arrivals, self.side_arrivals


class TrafficLights(NumberedWorld):
    """Every action has the same four outcomes, so one seed brings the same cars whatever the lights do.

    A pose is the state and which of `ARRIVALS` came in the last step.
    """

    level_type = TrafficLevel
    level: TrafficLevel
    walking_pace = 3.0
    speeds = (1, 2, 4, 10, 40, 400, 4000, 40_000, 400_000)
    actions = tuple(f"{road} green" for road in ROADS)
    starts = np.array([0])  # empty roads, and green on the main one

    def __init__(self, level: TrafficLevel) -> None:
        self.level = level

    @classmethod
    def outline(cls, level: Level) -> Outline:
        return cls.outline_from("traffic lights", len(NEXT_STATE), cls.actions).posed(len(ARRIVALS))

    @cached_property
    def mdp(self) -> MDP:
        level = self.level
        reward = (
            FLOWS.waiting @ (level.main_wait_reward, level.side_wait_reward)
            + FLOWS.through.sum(axis=-1) * level.through_reward
            + SWITCHED * level.switch_reward
            + FLOWS.turned_away.sum(axis=-1) * level.turned_away_reward
        )
        state, action, outcome = np.indices(NEXT_STATE.shape).reshape(3, -1)
        chance = arrival_chances(level.rates)[outcome]
        return mdp_of_columns(
            state, action, NEXT_STATE.ravel(), chance, reward.ravel(), len(reward), len(ROADS)
        )

    def matches(self) -> list[MatchOffer]:
        return [MatchOffer("RushHour", "Rush hour", "Two junctions, and the same cars at both.", self.level)]

    def state_name(self, state: int) -> str:
        main, side, green = parts_of(state)
        return f"{main} main, {side} side, {ROADS[green]} green"

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        main, side, green = np.indices(SIZES, np.float64).reshape(3, -1)
        lights = tuple((road, f"{name} on green") for road, name in enumerate(ROADS))
        return Axis("main road queue", main), Axis("side street queue", side), Axis("green", green, lights)

    def first_pose(self, state: int) -> Pose:
        return state, 0

    def pose_after(self, pose: Pose, action: int, outcome: int) -> Pose:
        return int(self.mdp.next_state[outcome]), outcome % len(ARRIVALS)

    def steer(self, horizontal: int, vertical: int) -> int | None:
        return road_along(horizontal, vertical)
