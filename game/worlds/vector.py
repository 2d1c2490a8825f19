"""Many copies of a world that a program steps together, each with its own luck and its own episodes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from agents.support.arrays import Array, Bools, Floats, Ints
from agents.support.errors import InputError
from agents.support.jit import kernel
from agents.support.random_streams import Purpose, Stream, stream
from agents.support.records import records
from game.worlds.env import Observation, Pose, checked_action


class Rules(Protocol):
    """A NamedTuple with these methods, marked `@inline`."""

    def start_lane(self, lane: int) -> None:
        """Begin an episode by the level's own start rule."""

    def step_lane(self, lane: int) -> tuple[float, bool]:
        """The step's reward, and whether it terminated."""


class Results(NamedTuple):
    """Of the last step, in each lane."""

    reward: Floats
    terminated: Bools
    truncated: Bools
    age: Ints  # steps since the episode began


@kernel
def _first_outside(action: Ints, actions: int) -> int:
    for lane in range(len(action)):
        if not 0 <= action[lane] < actions:
            return lane
    return -1


@kernel
def _advance(rules: Rules, results: Results, limit: int, restarting: Bools, stepping: bool) -> None:
    for lane in range(len(restarting)):
        if restarting[lane] or (stepping and (results.terminated[lane] or results.truncated[lane])):
            rules.start_lane(lane)
            results.age[lane], results.reward[lane] = 0, 0.0
            results.terminated[lane] = results.truncated[lane] = restarting[lane] = False
        elif stepping:
            results.age[lane] += 1
            results.reward[lane], results.terminated[lane] = rules.step_lane(lane)
            results.truncated[lane] = results.age[lane] >= limit and not results.terminated[lane]


class Vector(ABC):
    """A lane's first episode after a seed has the start and the luck of an `Env` with that seed."""

    rules: Rules
    action: Ints  # that each lane took

    def __init__(self, lanes: int, actions: int, limit: int) -> None:
        self._actions, self._limit = actions, limit
        self._streams = records(Stream, lanes)
        self._restarting = np.zeros(lanes, np.bool_)
        self.results = Results(*(np.zeros(lanes, kind) for kind in (float, np.bool_, np.bool_, np.int64)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kernels"}

    @cached_property
    def _kernels(self) -> tuple[Callable[[], int], Callable[[bool], None]]:
        check = self.action, self._actions
        shared = self.rules, self.results, self._limit, self._restarting
        return (
            partial(_first_outside.unchecked(*check), *check),
            partial(_advance.unchecked(*shared, True), *shared),
        )

    def reset(self, lanes: Bools, seeds: dict[int, int]) -> None:
        """Begin an episode in these lanes. One without a seed carries on with its luck."""
        for lane, seed in seeds.items():
            self._streams[lane].position = stream(seed, Purpose.WORLD, compiled=False).position
        self._restarting[:] = lanes
        self._kernels[1](False)

    def step(self, actions: Array) -> None:
        """A lane whose episode has ended begins the next instead, for no reward."""
        first_outside, advance = self._kernels
        if actions.shape != self.action.shape or actions.dtype.kind not in "iub":
            raise InputError(
                f"actions must be whole numbers in the shape {self.action.shape}, "
                f"not {actions.dtype} in the shape {actions.shape}"
            )
        self.action[:] = actions
        if (lane := first_outside()) >= 0:
            checked_action(actions[lane].item(), self._actions)
        self._move()
        advance(True)

    def _move(self) -> None:  # noqa: B027
        """Whatever is done for all lanes at once, before each one's `step_lane`."""

    @abstractmethod
    def observations(self) -> Array:
        """A new array: the numbers of states, or rows of float32 variables."""

    @abstractmethod
    def seen(self) -> list[tuple[Pose, Observation]]:
        """For drawing each lane, if the vector was made to be `drawn`."""
