"""What is kept of an agent when it is saved or copied."""

from dataclasses import dataclass

from agents.support.arrays import Array
from game.play.training.curve import NO_BINS, Bins
from game.worlds.level import Level


@dataclass(frozen=True)
class Checkpoint:
    level: Level
    seed: int
    steps: int
    episodes: int
    epsilon: float
    alpha: float
    arrays: dict[str, Array]
    curve: Bins = NO_BINS
