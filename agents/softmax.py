"""The exponential behind a softmax policy. Calling `math.exp` would take half of an actor-critic's time."""

import numpy as np

from agents.jit import inline, unsigned

_REACH = 8.0
_STEPS = 256  # to a unit
_POWERS = np.exp(np.arange(2 * _REACH * _STEPS + 1) / _STEPS - _REACH)
# Floats this large are one step apart, so adding it rounds, and leaves the table's entry in the low bits.
_ROUNDER = 1.5 * 2**52 / _STEPS + _REACH
_LOW_BITS = 2**13 - 1


@inline
def weight(preference: float) -> float:
    """e to the power of a preference, held within ±8: a table entry times a Taylor series, to 12 digits."""
    if not abs(preference) < _REACH:
        return _POWERS[-1] if preference > 0 else _POWERS[0]
    rounded = preference + _ROUNDER
    entry, x = unsigned(np.float64(rounded).view(np.int64) & _LOW_BITS), preference - (rounded - _ROUNDER)
    return _POWERS[entry] * (1.0 + x + x * x * (0.5 + x * (1 / 6)))
