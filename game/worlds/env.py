"""One copy of a world, as people and Python step it."""

import operator
from abc import ABC, abstractmethod
from typing import Any

import msgspec

from agents.support.errors import InputError
from agents.support.random_streams import Stream

# What an agent is told: a maze cell as (row, column), or a physical world's state variables.
Observation = tuple[float, ...]
# What a view needs in order to draw one copy of the world. It begins with the true state.
Pose = tuple[float, ...]


class Move(msgspec.Struct, frozen=True, array_like=True):
    """One transition, as people see it."""

    state: Observation
    action: int
    reward: float
    next_state: Observation
    terminated: bool
    truncated: bool
    went: int  # what happened: the action itself, another after a slip, or one past the last for no move
    actor: str = "agent"  # or "human" or "scripted"


class Env(ABC):
    """One copy of a world, stepped from Python. Two with one seed get the same starts and the same luck."""

    observation: Observation
    pose: Pose
    state: int  # its number, in a finite world
    rng: Stream
    steps: int  # in this episode
    drawn = True  # or else `pose` need not be kept up, which in chess takes far longer than a step
    storm = 0.0  # extra gusts for duels, in worlds with physics: 0 is none, and 1 topples a good player

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Begin an episode by the level's own start rule."""

    @abstractmethod
    def advance(self, action: int) -> tuple[float, bool, bool]:
        """The reward, and whether the episode terminated or was truncated."""

    @abstractmethod
    def step(self, action: int) -> Move:
        """`advance`, told as people see it."""


def checked_action(action: Any, actions: int) -> int:
    """Kernels check no bounds."""
    if not (hasattr(action, "__index__") and 0 <= (number := operator.index(action)) < actions):
        raise InputError(f"action must be from 0 to {actions - 1}, not {action!r}")
    return number
