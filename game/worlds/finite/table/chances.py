"""Chances as people type them: 0.33 three times means thirds, but 0.7 and 0.29 is a mistake."""

import numpy as np

from agents.support.arrays import Bools, Floats, Ints

_EXACT = 1e-12
_NOISE = 2e-5  # left by single precision, or by six decimals
_MOST_ROUNDED_AWAY = 0.011
_DENOMINATORS = (3, 6, 7, 9, 12)  # of the fractions that people type as rounded decimals
_EDGE = 1 - 1e-6  # rounding explains a gap only if it is strictly within reach


def normalised(chances: Floats, group: Ints, groups: int) -> tuple[Floats, Bools]:
    """The chances made to add up to 1 in each group, and the groups that are too far off for that."""
    total = np.bincount(group, chances, groups)
    gap = np.where(np.bincount(group, minlength=groups) > 0, np.abs(total - 1), 0.0)
    if not (gap > _EXACT).any():
        return chances, np.zeros(groups, np.bool_)
    scaled = chances / np.where((gap > _EXACT) & (total > 0), total, 1.0)[group]
    wrong = gap > _NOISE
    rows = np.flatnonzero(wrong[group])
    typed, group = chances[rows], group[rows]
    digit = np.full(groups, 0.01)  # the last one that was typed in each group
    for decimals in range(2, 6):
        longer = np.abs(typed - typed.round(decimals)) > _EXACT
        digit[group[longer]] = 10.0 ** -(decimals + 1)
    for denominator in _DENOMINATORS:
        parts = (typed * denominator).round()
        far = np.abs(parts / denominator - typed) >= _EDGE * digit[group]
        fits = wrong & (np.bincount(group, parts, groups) == denominator)
        fits[group[far]] = False
        scaled[rows[fits[group]]] = parts[fits[group]] / denominator
        wrong &= ~fits
    reach = np.minimum(np.bincount(group, typed > 0, groups) * digit / 2, _MOST_ROUNDED_AWAY)
    return scaled, wrong & ~((digit < 0.01) & (gap < _EDGE * reach))
