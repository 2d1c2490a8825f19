"""What symbols usually mean: the keys of known tools, and the letters that people commonly choose."""

import re
from typing import NamedTuple

Meaning = str | float  # one of the MEANINGS, or what an exit pays
MEANINGS = WALL, FLOOR, START, GOAL, PIT = "wall", "floor", "start", "goal", "pit"
_NUMBER = re.compile(r"[-+−–]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_LETTERS = re.compile(r"[^\W\d_]{2,}")


def _table(**symbols: str) -> dict[str, str]:
    """Symbols are in lower case. A space stands for an empty cell too."""
    return {symbol: meaning for meaning, listed in symbols.items() for symbol in listed.split("|")}


class Format(NamedTuple):
    title: str
    key: dict[str, str]
    signs: tuple[str, ...] = ()  # a map is recognised only if it has a symbol of each of these
    note: str = ""


FORMATS = {
    "frozen-lake": Format("a FrozenLake map", _table(floor="f", start="s", goal="g", pit="h"), ("f",)),
    "text": Format("a plain text map", _table(wall="#", floor=".| ", start="s", goal="g", pit="h|*")),
    "spreadsheet": Format(
        "a spreadsheet grid", _table(wall="#", floor="_|.| ", start="s", goal="g", pit="h")
    ),
    "digits": Format("a grid of digits", _table(wall="1", floor="0", start="2", goal="3", pit="4")),
    "pacman": Format(
        "a Pacman layout",
        _table(wall="%", floor=" |o|g|1|2|3|4", start="p", goal="."),
        ("%",),
        "each dot is a goal that ends the episode; ghosts and capsules are floor",
    ),
    "simple-rl": Format(
        "a simple_rl grid", _table(wall="w", floor="-", start="a", goal="g", pit="l"), ("wa-",)
    ),
    "moving-ai": Format(
        "a MovingAI map",
        _table(wall="@|o|t|w", floor=".|g|s"),
        note="trees and water are walls, swamp is floor, and no move is diagonal",
    ),
    "png": Format("a PNG picture", _table(wall="dark", floor="light")),
}

# These mean the same to nearly everyone.
PLAIN = _table(
    wall="#|█|▓|■|⬛|🧱|wall|walls|obstacle|obstacles|block|blocked|black",
    floor=" |.|_|·|□|⬜|floor|path|free|open|empty|road|passage",
    start="s|start|agent|player|entrance",
    goal="g|🏁|goal|exit|end|finish|target",
    pit="h|pit|hole|trap|lava|cliff",
)
# These depend on the rest of the map. The first table is for a symbol that fills many cells.
MANY = _table(wall="x|w|%|@|*|+|=|1|b|nan|none|na", floor="o|0|-|f|e", pit="l|c|p|t|~")
LONE = _table(start="a|p|@|r|m|i|^|>|<|v", goal="e|f|b|t|d|z|$", pit="l|c")


def folded(symbol: str) -> str:
    """As the tables spell it."""
    return symbol.lower() or " "


def number_in(cell: str) -> float | None:
    if len(cell) > 40 or not _NUMBER.fullmatch(cell):
        return None
    return float(re.sub("[−–]", "-", cell).replace(",", "."))


def number_text(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


def symbol_in(cell: str) -> str:
    """One spelling for 1, 1.0, True and numpy's 1.000e+00. A plus sign stays, because it marks a reward."""
    if (number := number_in(cell)) is None:
        return {"true": "1", "false": "0"}.get(cell.lower(), cell)
    return cell if abs(number) == float("inf") else "+" * cell.startswith("+") + number_text(number)


def is_digit(symbol: str) -> bool:
    return len(symbol) == 1 and symbol in "0123456789"


def is_cell(cell: str) -> bool:
    """Whether it is surely a part of a map."""
    return folded(cell) in PLAIN or number_in(symbol_in(cell)) is not None


def has_words(text: str) -> bool:
    """Whether it reads as language. A run of a map's letters, such as SFFH or XXXX, does not."""
    return any(
        len(set(run)) > (2 if run.isascii() else 1) and not set(run) <= set("sfghxwo")
        for run in _LETTERS.findall(text[:200].lower())
    )
