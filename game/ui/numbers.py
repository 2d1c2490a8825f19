"""Numbers as text, with a true minus sign."""

import math


def fixed(value: float, decimals: int, signed: bool = False) -> str:
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if abs(value) >= 1e7:
        return f"{value:.1e}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def decimals_for(largest: float, digits: int = 3) -> int:
    """So that numbers up to `largest` in size show about this many digits."""
    whole = math.floor(math.log10(max(abs(largest), 1))) + 1 if math.isfinite(largest) else digits
    return max(digits - whole, 0)


def rounded(value: float, digits: int = 3) -> str:
    return fixed(value, decimals_for(value, digits))


def plain(value: float, signed: bool = False) -> str:
    """As a person would type it: 1, −0.04."""
    text = f"{value:{'+' if signed and value else ''}z,.{4 if abs(value) < 1000 else 10}g}"
    return text.replace("-", "−").replace("inf", "∞")


def count(value: float, exact_below: float = 1e6) -> str:
    """1,204 or 48.3 M."""
    for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= max(size, exact_below):
            return f"{rounded(value / size)} {unit}"
    return f"{value:,.0f}"


def clock(seconds: float) -> str:
    """1:05, or 1:02:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
