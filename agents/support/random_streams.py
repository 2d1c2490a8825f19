"""Seeded random streams that compiled and plain code draw from alike.

Each is a 64-bit linear congruential generator, read from its top bits, so a draw costs one multiplication.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from agents.support.jit import inline
from agents.support.records import record

_MASK = 2**64 - 1
_MULTIPLIER = 0xD1342543DE82EF95  # Steele & Vigna, 2022
_INCREMENT = 0x9E3779B97F4A7C15  # odd, and above 2⁶³, or numba would make the sum signed
MAX_SEED = 2**32 - 1


class Purpose(IntEnum):
    """Each has its own stream, so that drawing more of one never changes another."""

    WORLD = 0
    EXPLORATION = 1
    MEMORY = 2
    EVALUATION = 3
    INITIAL_Q = 4
    MATCH = 5


class Stream:
    position: np.uint64


def stream(seed: int, purpose: Purpose, compiled: bool = True) -> Stream:
    made: Any = record(Stream, compiled)
    made.position = int(np.random.SeedSequence([seed, purpose]).generate_state(1, np.uint64)[0])
    return made


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    """The same separation of purposes, for code that draws whole arrays."""
    return np.random.default_rng([seed, purpose])


@inline
def uniform(source: Any) -> float:
    """A number in [0, 1)."""
    bits = source.position = (source.position * _MULTIPLIER + _INCREMENT) & _MASK
    return (bits >> 11) * 2.0**-53


@inline
def below(source: Stream, count: int) -> int:
    """A whole number from 0 to `count` − 1."""
    return int(uniform(source) * count)
