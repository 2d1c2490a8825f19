"""Colour-blind-safe maps whose lightness rises steadily, and the scales that index them.

The anchors are sampled from viridis and magma (Smith and van der Walt, CC0) and cividis (Nuñez et al., CC0).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from agents.support.arrays import Array, Bools, Floats, Ints
from game.ui.theme import INK, WHITE, Colour, mix

SHADES = 128
_FAINT = 0.22


class ColourMap:
    def __init__(self, anchors: str) -> None:
        points = np.frombuffer(bytes.fromhex(anchors), np.uint8).reshape(-1, 3)
        places = np.linspace(0, len(points) - 1, SHADES)
        channels = [np.interp(places, np.arange(len(points)), channel) for channel in points.T]
        self.rgb: Array = np.column_stack(channels).round().astype(np.uint8)
        self.colours: list[Colour] = [(red, green, blue) for red, green, blue in self.rgb.tolist()]
        self.bright: Bools = self.rgb @ np.array([0.2126, 0.7152, 0.0722]) > 128

    @cache  # noqa: B019
    def faint(self, ground: Colour) -> list[Colour]:
        """For numbers that are only the agent's first guess."""
        return [mix(ground, colour, _FAINT) for colour in self.colours]

    def ink(self, shade: int) -> Colour:
        """For text and arrows on that shade."""
        return INK if self.bright[shade] else WHITE


VALUES = ColourMap("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725")
VISITS = ColourMap("1d1147 51127c 832681 b73779 e75263 fc8961 fec488 fcfdbf")
ERRORS = ColourMap("00224e 1a386f 434e6c 61656f 7d7c78 9b9476 bcae6c dec958 fee838")


@dataclass(frozen=True)
class Scale:
    colours: ColourMap
    low: float
    high: float
    label: str
    logarithmic: bool = False
    guesses: tuple[float, float] | None = None  # the range of the numbers that are drawn faint, if any are

    def shades(self, values: Floats) -> Ints:
        """Infinities take the ends of the map."""
        low, high = self.low, self.high
        if self.logarithmic:
            values, low, high = np.log1p(values), np.log1p(low), np.log1p(high)
        if high - low <= 1e-12 * abs(high):
            low, high = low - (abs(high) or 1), high + (abs(high) or 1)
        with np.errstate(invalid="ignore", over="ignore"):
            scaled = (values - low) * ((SHADES - 1) / (high - low)) + 0.5
        return np.fmin(np.fmax(scaled, 0), SHADES - 1).astype(np.intp)


def finite_range(values: Floats) -> tuple[float, float]:
    """Of the finite values. Among many, the lowest few are left out, or one bad corner would dull the map."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0.0, 0.0
    outliers = len(finite) // 200
    return float(np.partition(finite, outliers)[outliers]), float(finite.max())
