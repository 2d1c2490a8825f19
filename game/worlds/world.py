"""What every world offers to training, matches and Gymnasium."""

from abc import ABC, abstractmethod
from typing import ClassVar

import msgspec

from agents.arrays import Bools, Floats, Ints
from agents.schedule import Tuning
from agents.table import Shape
from game.worlds.level import Level

# What an agent is told: a maze cell as (row, column), or a physical world's state variables.
Observation = tuple[float, ...]
# What a view needs in order to draw one copy of the world. It begins with the true state.
Pose = tuple[float, ...]
_HUMAN_STEP, _SLOWED_STEP = 0.05, 0.12  # seconds: a world with steps shorter than the first gets the second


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
    storm = 0.0  # extra gusts for duels, in worlds with physics: 0 is none, and 1 topples a good player

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Begin an episode by the level's own start rule."""

    @abstractmethod
    def step(self, action: int) -> Move: ...


class World(ABC):
    """A level's rules, ready to run. It does not change: an edit makes a new one."""

    level_type: ClassVar[type[Level]]
    variables: ClassVar[tuple[str, ...]]  # the names of an observation's numbers
    level: Level
    actions: tuple[str, ...]
    step_seconds: float | None = None  # a step's length in real time; None if the world waits for a move
    discounted_curve = False  # whether returns are charted with γ, to match an exact optimum
    edited_rows: Ints | None = None  # if the edit that made it touched only some rows, those
    best_return: float | None = None  # of an episode, undiscounted, where that needs no solver

    @abstractmethod
    def __init__(self, level: Level) -> None: ...

    def edited(self, level: Level) -> "World":
        return type(self)(level)

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def tuning(self) -> Tuning: ...

    @property
    def slowed_for_people(self) -> int:
        """How many times slower than real time it has to run for a person to keep up."""
        quick = self.step_seconds is not None and self.step_seconds < _HUMAN_STEP
        return round(_SLOWED_STEP / self.step_seconds) if self.step_seconds and quick else 1

    @property
    def episode_limit(self) -> int:
        return self.level.agent.episode_limit or self.tuning.episode_limit

    @abstractmethod
    def env(self, seed: int = 0) -> Env:
        """A fresh copy, already reset."""

    @abstractmethod
    def encode(self, observations: Floats) -> Ints:
        """The table rows that stand for each observation: (count, variables) to int32 (count, width)."""

    @abstractmethod
    def steer(self, horizontal: int, vertical: int) -> int | None:
        """The action for arrow keys held this way (right and up are 1), or None if there is none."""

    def flaw(self) -> tuple[str, str] | None:
        """Why no agent can do well in this level, and the remedy, each without a full stop."""
        return None

    def needs_relearning(self, before: Level) -> bool:
        """Whether the edit that led here from another world can have made what an agent knows wrong."""
        return True

    def still_true(self, state: Ints, action: Ints, reward: Floats, next_state: Ints, ended: Bools) -> Bools:
        """Which transitions, remembered from before an edit, this world could produce too."""
        return state < 0
