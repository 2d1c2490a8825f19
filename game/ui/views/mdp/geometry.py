"""Points as complex numbers, and the few questions that a layout asks of many at once."""

from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats

Points = np.ndarray[Any, np.dtype[np.complex128]]


class Boxes(NamedTuple):
    centre: Points
    half: Points  # half the width and half the height

    def hold(self, points: Points, reach: complex = 0) -> Bools:
        """With one more axis than `points`: whether each box meets one of that half size at each point."""
        apart = points[..., None] - self.centre
        return (abs(apart.real) < self.half.real + reach.real) & (
            abs(apart.imag) < self.half.imag + reach.imag
        )

    def joined(self, other: "Boxes") -> "Boxes":
        return Boxes(np.append(self.centre, other.centre), np.append(self.half, other.half))

    def without(self, *indices: int) -> "Boxes":
        return Boxes(np.delete(self.centre, indices), np.delete(self.half, indices))


def unit(span: Any) -> Any:
    """1 for a span of no length."""
    return np.exp(1j * np.angle(span))


def dot(first: Any, second: Any) -> Any:
    return (np.conj(first) * second).real


def cross(first: Any, second: Any) -> Any:
    return (np.conj(first) * second).imag


def extent(half: complex, direction: Any) -> Any:
    """How far a box reaches from its centre along a direction."""
    return abs(direction.real) * half.real + abs(direction.imag) * half.imag


def bezier(start: Any, first: Any, second: Any, end: Any, samples: int) -> Points:
    """Points along cubic curves, on a new last axis."""
    t = np.linspace(0, 1, samples)
    weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3
    points = np.broadcast_arrays(start, first, second, end)
    return np.stack(points, axis=-1) @ np.array(weights, np.complex128)


def crossings(starts: Points, ends: Points, other_starts: Points, other_ends: Points) -> Bools:
    """With one more axis than `starts`: which of the other segments each crosses. A touch is none."""
    starts, span, other = starts[..., None], (ends - starts)[..., None], other_ends - other_starts
    gap = other_starts - starts
    return (cross(span, gap) * cross(span, gap + other) < -1e-6) & (
        cross(other, gap) * cross(other, gap - span) < -1e-6
    )


def outside(points: Points, half: complex, size: complex) -> Floats:
    """How far a box at each point sticks out of a board of that size."""
    apart = points - size / 2
    over = abs(apart.real) + half.real - size.real / 2, abs(apart.imag) + half.imag - size.imag / 2
    return np.maximum(over[0], 0) + np.maximum(over[1], 0)
