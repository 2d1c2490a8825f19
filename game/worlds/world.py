"""What every world offers. Code outside a world asks it what it can do, and never which one it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from agents.learner import Learner
from agents.support.arrays import Bools, Floats, Ints
from agents.support.schedule import Tuning
from agents.support.step import Shape
from agents.values.estimates import Estimates
from game.worlds.driver import Driver
from game.worlds.env import Env
from game.worlds.episodes import EpisodeLog
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.problem import Problem
from game.worlds.vector import Vector

_HUMAN_STEP, _SLOWED_STEP = 0.05, 0.12  # seconds: a world with steps shorter than the first gets the second


@dataclass(frozen=True)
class MatchOffer:
    kind: str  # as listed in play/matches/modes.py. Best results are saved under this word
    title: str
    about: str
    level: Level | None  # None for one that is made up for each match...
    slowed: float = 1.0
    made_up: Callable[[int], Level] | None = None  # ...from its seed
    changes: int = 0  # symbols of the level's drawing that the person may change before a later round
    brisk: bool = False  # a race's round is cut short if it would never end, and repeats a very short episode


class World(ABC):
    """A level's rules, ready to run. It does not change: an edit makes a new one."""

    level_type: ClassVar[type[Level]]
    variables: ClassVar[tuple[str, ...]]  # the names of an observation's numbers
    speeds: ClassVar[tuple[int, ...]]  # multiples of real time that are worth offering
    trains_without_python: ClassVar[bool]  # so that threads can train side by side
    timed: ClassVar[bool] = False  # the episode limit is part of the task, and not just of training
    reward_keys: ClassVar[tuple[str, ...]] = ()  # numbers that set its rewards, and are not among its knobs
    added_keys: ClassVar[tuple[str, ...]] = ()  # keys that are newer than some saved match results
    walking_pace: ClassVar[float] = 6.0  # steps a second that can be followed, where there is no clock
    ramp_seconds: ClassVar[float] = 17.0  # in which the automatic speed spends the training budget
    level: Level
    actions: tuple[str, ...]
    step_seconds: float | None = None  # a step's length, in a world that runs in real time
    edited_rows: Ints | None = None  # if the edit that made it touched only some rows, those

    @abstractmethod
    def __init__(self, level: Level) -> None: ...

    def edited(self, level: Level) -> "World":
        return type(self)(level)

    @classmethod
    @abstractmethod
    def outline(cls, level: Level) -> Outline: ...

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def tuning(self) -> Tuning: ...

    @property
    def problem(self) -> Problem | None:
        """Its finite MDP, if it has one. Returns are then exact, and are given with the discount."""
        return None

    @property
    def best_return(self) -> float | None:
        """No episode earns more, undiscounted. None where that takes a solver."""
        return None

    @property
    def good_return(self) -> float:
        """What a well trained agent earns at least, in a world with a `best_return`."""
        return -np.inf

    @abstractmethod
    def driver(self, learner: Learner, log: EpisodeLog, seed: int) -> Driver: ...

    @abstractmethod
    def env(self, seed: int = 0) -> Env:
        """A fresh copy, already reset."""

    @abstractmethod
    def vector(self, lanes: int, limit: int, drawn: bool) -> Vector:
        """Copies whose episodes are cut off after `limit` steps. They have yet to be reset."""

    def greedy_play(self, estimates: Estimates, episodes: int, seed: int) -> Iterator[Floats]:
        """For want of an MDP: plays fresh episodes a tick at a time, yielding their returns so far."""
        return iter(())

    @abstractmethod
    def matches(self) -> list[MatchOffer]:
        """The first is the one to offer."""

    def stormy(self, storm: float) -> Level:
        """The level with that much of a duel's storm blowing all the time."""
        return self.level

    @property
    def real_time(self) -> bool:
        """Or it waits for each move."""
        return self.step_seconds is not None

    @property
    def slowed_for_people(self) -> int:
        """How many times slower than real time it has to run for a person to keep up."""
        quick = self.step_seconds is not None and self.step_seconds < _HUMAN_STEP
        return round(_SLOWED_STEP / self.step_seconds) if self.step_seconds and quick else 1

    @property
    def episode_limit(self) -> int:
        return self.level.agent.episode_limit or self.tuning.episode_limit

    @abstractmethod
    def encode(self, observations: Floats) -> Ints:
        """The table rows that stand for each observation: (count, variables) to int32 (count, width)."""

    def steer(self, horizontal: int, vertical: int) -> int | None:
        """The action for arrow keys held this way (right and up are 1), or None if there is none."""
        return None

    def flaw(self) -> tuple[str, str] | None:
        """Why no agent can do well in this level, and the remedy, each without a full stop."""
        return None

    def temptation(self) -> tuple[str, str] | None:
        """As `flaw`, why an agent that keeps ending its episodes early may be doing so on purpose."""
        return None

    def obstacle(self) -> tuple[str, str] | None:
        """As `flaw`, what in the level may be why an agent has fallen short."""
        return None

    def needs_relearning(self, before: Level) -> bool:
        """Whether the edit that led here from another world can have made what an agent knows wrong."""
        return True

    def still_true(self, state: Ints, action: Ints, reward: Floats, next_state: Ints, ended: Bools) -> Bools:
        """Which transitions, remembered from before an edit, this world could produce too."""
        return state < 0

    def rows_kept_from(self, other: "World") -> tuple[Ints, Ints] | None:
        """After an edit that changed its size: the rows here, and there, that stand for the same states."""
        return None

    def has_actions_of(self, level: Level) -> bool:
        """Whether each state has the same actions as in that level of its kind."""
        return True

    def entries_kept_from(self, other: "World") -> Ints | None:
        """Rows here and there, then columns here and there, of shared entries. None: columns go by name."""
        return None

    def could_observe(self, observations: Floats) -> Bools:
        """For each row of finite numbers."""
        return np.ones(len(observations), np.bool_)
