"""The thin layer that steps one kind of world for an agent."""

from abc import ABC, abstractmethod
from typing import Any

from agents.learner import Learner
from agents.support.arrays import Floats
from agents.support.errors import InputError
from agents.support.step import Shape
from game.worlds.env import Env, Move, Observation, Pose, checked_action
from game.worlds.episodes import EpisodeLog


class Driver(ABC):
    """Steps give the same result however they are split over calls. Lane 0 is the one on show."""

    def __init__(self, learner: Learner, log: EpisodeLog) -> None:
        self.learner, self.log = learner, log

    @abstractmethod
    def prepare(self) -> None:
        """Compile whatever the other methods need."""

    @abstractmethod
    def drive(self) -> None:
        """Step for as long as the episode log allows."""

    def step(self, action: int | None) -> Move:
        """Step every lane once, lane 0 first and with `action` if one is given, and return lane 0's move."""
        return self._step(None if action is None else checked_action(action, self.learner.shape.actions))

    @abstractmethod
    def _step(self, action: int | None) -> Move: ...

    def _check_fit(self, shape: Shape) -> None:
        """Kernels check no bounds."""
        if shape != self.learner.shape or shape.lanes != len(self.log.lanes):
            raise InputError("the agent was built for a world of another size")

    @abstractmethod
    def change_world(self, world: Any) -> None:
        """Carry on in an edited version of the world that made this driver, of the same shape."""

    @property
    @abstractmethod
    def pose(self) -> Pose: ...

    @property
    @abstractmethod
    def observation(self) -> Observation: ...

    @property
    def ghosts(self) -> Floats | None:
        """The poses of a few other lanes."""
        return None

    @abstractmethod
    def put(self, pose: Pose, observation: Observation, ghosts: tuple[Pose, ...], over: bool) -> None:
        """Go on from where an agent was seen, in the episode that the log has, unless that is `over`."""

    def reveal_start(self, always: bool = False) -> bool:
        """Between episodes, begin the next now: `always`, or if its start is a surprise. True if it did."""
        return False

    def begin_like(self, env: Env) -> None:
        """Begin an episode with the start, and the luck to come, of one that has just been reset."""
        raise NotImplementedError("a world that offers a blind duel has this")

    def shove(self, horizontal: float, vertical: float) -> None:  # noqa: B027
        """Disturb lane 0, in worlds with physics. 1 is a firm push."""
