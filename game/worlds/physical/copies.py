"""The arrays that hold many copies of a physical world, and the randomness that all such worlds share."""

import math
from typing import Any, NamedTuple

from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream, uniform

_GUST_SECONDS = 0.5  # about how long a gust lasts
OWN_START, WIDE_START = range(2)


class Copies(NamedTuple):
    """One row of each array for each lane."""

    pose: Floats  # the truth
    observation: Floats  # what the agent is told
    action: Ints
    reward: Floats
    terminated: Bools
    streams: Any  # or just one, which all lanes share


class Chance(NamedTuple):
    """What is random about a level, gusts aside."""

    starts: Floats  # (OWN_START or WIDE_START, low or high, pose): episodes begin evenly within these boxes
    noise: Floats  # (variables,): the standard deviation of each estimate


@inline
def rng_of(copies: Copies, lane: int) -> Stream:
    return copies.streams[min(lane, len(copies.streams) - 1)]


@inline
def bell(rng: Stream) -> float:
    """Nearly a standard normal number, but quicker, and never beyond ±3."""
    return 2.0 * (uniform(rng) + uniform(rng) + uniform(rng)) - 3.0


@inline
def next_gust(gust: float, strength: float, seconds: float, rng: Stream) -> float:
    """A force that wanders about 0 with standard deviation `strength` (Ornstein–Uhlenbeck)."""
    kept = 1.0 - seconds / _GUST_SECONDS
    return kept * gust + strength * math.sqrt(1.0 - kept * kept) * bell(rng)


@inline
def observe(copies: Copies, chance: Chance, lane: int) -> None:
    for variable in range(len(chance.noise)):
        error = chance.noise[variable] * bell(rng_of(copies, lane)) if chance.noise[variable] else 0.0
        copies.observation[lane, variable] = copies.pose[lane, variable] + error


@inline
def start(copies: Copies, chance: Chance, lane: int, kind: int) -> None:
    for column in range(copies.pose.shape[1]):
        low, high = chance.starts[kind, 0, column], chance.starts[kind, 1, column]
        copies.pose[lane, column] = low + (high - low) * uniform(rng_of(copies, lane))
    observe(copies, chance, lane)
