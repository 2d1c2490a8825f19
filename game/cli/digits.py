"""Numbers for a terminal, at any scale. None that is not zero is printed as zero."""

import math
from collections.abc import Sequence

_HUGE = 1e10
_UNDERFLOW = 1e-300  # below it, the solver's numbers only keep moves in order


def column(values: Sequence[float], decimals: int = 3) -> list[str]:
    """With the same decimals, and fewer if some are large. One too small for those keeps three digits."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest >= 1000:
        decimals = max(0, decimals + 3 - len(f"{largest:.0f}"))
    return [_text(value, decimals) for value in values]


def figure(value: float, decimals: int) -> str:
    return column([value], decimals)[0]


def json_number(value: float | None) -> float | str | None:
    """Strict JSON has no infinity."""
    return value if value is None or math.isfinite(value) else str(value)


def printable(text: str) -> str:
    """A level's words, with nothing that a terminal would take for a command."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _text(value: float, decimals: int) -> str:
    if abs(value) < _UNDERFLOW or 10.0 ** (1 - decimals) <= abs(value) < _HUGE:
        return f"{value:z.{decimals}f}"
    return f"{value:.3g}"
