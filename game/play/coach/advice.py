"""What the coach can say."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np


class Trouble(Enum):
    IMPOSSIBLE = auto()
    PIT_PAYS = auto()
    DROWNED = auto()
    ENDLESS_PAYS = auto()
    SHORT_SIGHTED = auto()
    NEVER_REACHED = auto()
    STOPPED_EXPLORING = auto()
    ALPHA_TOO_HIGH = auto()
    DIVERGED = auto()
    IMPOSSIBLE_VALUES = auto()
    CAUTIOUS = auto()
    CURIOUS = auto()
    TOO_FEW_STEPS = auto()
    UNEXPLAINED = auto()


class Advice(NamedTuple):
    trouble: Trouble
    facts: str
    remedy: str

    @property
    def sentence(self) -> str:
        return f"{self.facts}: {self.remedy}."


def figure(value: float, digits: int = 3) -> str:
    """A number for a sentence: a few significant digits, with an exponent only if it is tiny or vast."""
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    text = f"{value:.{digits}g}" if value and not 1e-6 <= abs(value) < 1e12 else text
    return text.replace("-", "−").replace("inf", "∞")


def counted(number: int, thing: str) -> str:
    ending = "es" if thing.endswith(("s", "x", "ch", "sh")) else "s"
    return f"{number:,} {thing}{ending * (number != 1)}"
