"""The exponential behind a softmax policy. Calling `math.exp` would take half of an actor-critic's time."""

import numpy as np

from agents.jit import inline, unsigned

_REACH = 8.0
_STEPS = 256  # to a unit
_CENTRES = (np.arange(2 * _REACH * _STEPS + 1) + 0.5) / _STEPS - _REACH
_POWERS = np.exp(_CENTRES)


@inline
def weight(preference: float) -> float:
    """e to the power of a preference, held within ±8: a table entry times a Taylor series, to 12 digits."""
    preference = preference if preference > -_REACH else -_REACH
    preference = preference if preference < _REACH else _REACH
    entry = unsigned(preference * _STEPS + _REACH * _STEPS)
    x = preference - _CENTRES[entry]
    return _POWERS[entry] * (1.0 + x + x * x * (0.5 + x * (1 / 6)))
