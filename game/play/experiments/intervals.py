"""Means over seeds, with 95% confidence intervals."""

import numpy as np

from agents.support.arrays import Floats, Ints

_NORMAL = 1.959964
_ROUNDING = 1e-13  # equal samples can differ from their mean by such a share of it
_FEW = np.array([np.nan, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646])  # by degrees of freedom


def student_t(freedom: Ints) -> Floats:
    """The 97.5% point of Student's t: from a table, and beyond it by the Cornish-Fisher expansion."""
    z, n = _NORMAL, np.maximum(freedom, 1).astype(np.float64)
    many = z + (z**3 + z) / (4 * n) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * n**2)
    many += (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * n**3)
    return np.where(freedom < len(_FEW), _FEW[np.clip(freedom, 0, len(_FEW) - 1)], many)


def sample_sizes(samples: Floats) -> Ints:
    """How many numbers each mean of `interval` rests on."""
    return np.count_nonzero(~np.isnan(samples), axis=1)


def interval(samples: Floats) -> tuple[Floats, Floats]:
    """The mean along axis 1, leaving out NaN, and how far its interval reaches to each side.

    The mean is NaN without samples, and the reach with fewer than two.
    """
    count = sample_sizes(samples)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(samples, axis=1) / count
        squares = np.nansum((samples - np.expand_dims(mean, 1)) ** 2, axis=1)
        reach = student_t(count - 1) * np.sqrt(squares / (count * (count - 1)))
    return mean, np.where(reach < _ROUNDING * np.abs(mean), 0.0, reach)
