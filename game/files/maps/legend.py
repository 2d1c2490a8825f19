"""Legends as text: the one that a user types, and the one that we print."""

import re
from collections.abc import Mapping, Sequence

from agents.support.errors import InputError
from agents.support.settings import LARGEST_REWARD
from game.files.maps.symbols import MEANINGS, Meaning, number_in, number_text, symbol_in

# Inside double quotes, sh, PowerShell or cmd would still act on most of these.
_NAMES = {
    " ": "space",
    "": "empty",
    ",": "comma",
    "=": "equals",
    "%": "percent",
    "$": "dollar",
    "!": "exclamation",
    '"': "quote",
    "`": "backtick",
    "\\": "backslash",
}
_UNSAFE = re.compile(r"""[^ -~]|[,=%$!"`\\]""")
_ENTRY = re.compile(r"(\s*+[,=]\s*+|[^,=]*+)=([^,=]*+)(?:,|$)")


def name_of(symbol: str) -> str:
    """How a legend can spell it in any shell."""
    return _NAMES.get(symbol) or _UNSAFE.sub(lambda found: f"U+{ord(found[0]):04X}", symbol)


def meaning_text(meaning: Meaning) -> str:
    return meaning if isinstance(meaning, str) else number_text(meaning)


def legend_text(meanings: Mapping[str, Meaning]) -> str:
    """What begins with a dash would be taken for another flag, so it goes last."""
    symbols = sorted(meanings, key=lambda symbol: symbol.startswith("-"))
    return ",".join(f"{name_of(symbol)}={meaning_text(meanings[symbol])}" for symbol in symbols)


def legend_flag(meanings: Mapping[str, Meaning]) -> str:
    """Ready to paste."""
    text = legend_text(meanings)
    return f'--legend="{text}"' if text.startswith("-") else f'--legend "{text}"'


def reward_in(text: str) -> float | None:
    reward = number_in(text)
    if reward is not None and abs(reward) > LARGEST_REWARD:
        raise InputError(f"{text} is too large; the limit for a reward is {LARGEST_REWARD:,}")
    return reward


def parse_legend(text: str) -> dict[str, Meaning]:
    """By each symbol's name as typed."""
    legend: dict[str, Meaning] = {}
    text, at = text.rstrip(), 0
    if len(text) > 1 and text[0] == text[-1] == "'":  # cmd passes single quotes on
        text = text[1:-1]
    while at < len(text):
        if not (entry := _ENTRY.match(text, at)):
            raise InputError(f'--legend has {text[at:][:20]!r}; write it like "X=wall,o=floor,7=-5"')
        name, word, at = name_of(symbol_in(entry[1].strip())), entry[2].strip(), entry.end()
        meaning = word.lower() if word.lower() in MEANINGS else reward_in(word)
        if meaning is None:
            raise InputError(
                f"--legend has {name}={word[:20]}; a meaning is {', '.join(MEANINGS)} or a number"
            )
        if legend.setdefault(name, meaning) != meaning:
            raise InputError(f"--legend gives {name} two meanings")
    return legend


def matched(legend: Mapping[str, Meaning], symbols: Sequence[str]) -> tuple[dict[str, Meaning], list[str]]:
    """The legend by the map's own symbols, and the names in it that the map does not have."""

    def loosely(name: str) -> str:
        return "space" if name.lower() == "empty" else name.lower().removeprefix("+") or name

    names = {symbol: name_of(symbol) for symbol in symbols}
    exact, near = set(names.values()), set(map(loosely, names.values()))
    # x stands for X too, unless the map has both.
    loose = {loosely(name): meaning for name, meaning in legend.items() if name not in exact}
    found = {symbol: legend.get(name, loose.get(loosely(name))) for symbol, name in names.items()}
    absent = [name for name in legend if loosely(name) not in near]
    return {symbol: meaning for symbol, meaning in found.items() if meaning is not None}, absent
