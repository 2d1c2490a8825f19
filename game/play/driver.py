"""The thin layer that steps one kind of world for an agent."""

from abc import ABC, abstractmethod

from agents.arrays import Floats
from agents.method import Agent
from game.play.ledger import Ledger
from game.worlds.world import Move, Observation, Pose, World


class Driver(ABC):
    """Steps give the same result however they are split over calls. Lane 0 is the one on show."""

    def __init__(self, world: World, agent: Agent, ledger: Ledger, seed: int, compiled: bool) -> None:
        self.agent, self.ledger, self.compiled = agent, ledger, compiled

    @abstractmethod
    def prepare(self) -> None:
        """Compile whatever the other methods need."""

    @abstractmethod
    def drive(self) -> None:
        """Step for as long as the ledger allows."""

    @abstractmethod
    def step(self, action: int | None) -> Move:
        """Step every lane once, lane 0 first and with `action` if one is given, and return lane 0's move."""

    @abstractmethod
    def change_world(self, world: World) -> None:
        """Carry on in an edited world of the same shape."""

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

    def reveal_start(self) -> bool:
        """Between episodes, begin the next now if a person could not know where. Returns whether it did."""
        return False

    def shove(self, horizontal: float, vertical: float) -> None:  # noqa: B027
        """Disturb lane 0, in worlds with physics. 1 is a firm push."""
