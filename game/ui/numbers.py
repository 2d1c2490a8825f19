"""Numbers as text, with a true minus sign."""

import math
import re
from functools import lru_cache

_SMALLEST_FIXED, _LARGEST_FIXED = 1e-3, 1e7  # beyond these, an exponent is easier to read than zeros
_NOTHING = 1e-300  # the solver keeps moves in order with such crumbs
_PREFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def _typeset(text: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−").replace("inf", "∞").replace("nan", "?")


def fixed(value: float, decimals: int) -> str:
    return _typeset(f"{value:z,.{decimals}f}")


def _decimals(largest: float, digits: int) -> int:
    power = math.floor(math.log10(largest or 1))
    return max(digits - 1 - power - (power < 0), 0)  # the 0 of 0.81 counts as a digit


def rounded(value: float, digits: int = 3, largest: float = 0.0) -> str:
    """To about so many digits of the `largest` number that it stands among. Only zero reads as zero."""
    size = abs(value) if abs(value) > _NOTHING else 0.0
    largest = max(size, largest if math.isfinite(largest) else 0.0)
    if not math.isfinite(value) or not _SMALLEST_FIXED <= (largest or 1) < _LARGEST_FIXED:
        return (
            _typeset(re.sub(r"\.?0*e", "e", f"{value:#.{digits - 1}e}")) if size or math.isnan(value) else "0"
        )
    decimals = _decimals(largest, digits)
    if 0 < size < 0.95 * 10**-decimals:
        return _typeset(f"{value:.1g}" if size >= _SMALLEST_FIXED else f"{value:.0e}")
    return fixed(value, decimals)


@lru_cache(maxsize=2048)
def brief(value: float, largest: float = 0.0) -> str:
    """For a cell or an axis, where six or seven characters have to do."""
    size = float(f"{abs(value):.3g}")
    for unit, prefix in _PREFIXES if 1e4 <= size < 1e12 else ():
        if size >= unit:
            return rounded(math.copysign(size / unit, value)) + prefix
    return rounded(value, 3, largest if largest < 1e4 else 0.0)


def briefs(values: list[float], largest: float) -> list[str]:
    """`brief` for a board of numbers, most of which need no more than their decimals."""
    if not _SMALLEST_FIXED <= largest < 9995:
        return [brief(value, largest) for value in values]
    decimals = _decimals(largest, 3)
    least, style = 10.0**-decimals, f"z,.{decimals}f"
    return [
        format(value, style).replace("-", "−")
        if not value or least <= abs(value) <= largest
        else brief(value, largest)
        for value in values
    ]


def _typed(value: float) -> bool:
    return math.isclose(float(f"{value:.7g}"), value, rel_tol=1e-12)


def plain(value: float, signed: bool = False) -> str:
    """As a person would type it: 1, −0.04, 0.99999. What nobody would type is cut to four digits."""
    value = round(value, 1) if abs(value) >= 1000 and not _typed(value) else value
    typed = abs(value) >= 1000 or _typed(value)
    return _typeset(f"{value:{'+' if signed and value else ''}z,.{10 if typed else 4}g}")


def reward_label(reward: float) -> str:
    """Signed, and short enough for a cell."""
    text = plain(reward, signed=True)
    return text if len(text) <= 6 else "+" * (reward > 0) + re.sub(r"\.0+(?=[kMG])", "", brief(reward))


def setting(value: float) -> str:
    """With two decimals if that is all that it has: 0.10, but 0.004."""
    return fixed(value, 2) if round(value, 2) == value and abs(value) < 1000 else plain(value)


def rate(value: float) -> str:
    """One that keeps changing: two decimals, or two digits once it is small."""
    return fixed(value, 2) if value >= 0.095 or not value else _typeset(f"{value:.2g}")


def count(value: float, exact_below: float = 1e6) -> str:
    """1,204 or 48.3 M."""
    for size, unit in _PREFIXES:
        if value >= max(size, exact_below):
            return f"{rounded(value / size)} {unit}"
    return f"{value:,.0f}"


def clock(seconds: float) -> str:
    """1:05, or 1:02:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
