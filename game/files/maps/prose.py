"""What the comments, titles and code around a grid say about it, and what of that is not understood."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from game.files.maps.grid import SymbolGrid
from game.files.maps.legend import matched, name_of
from game.files.maps.symbols import FLOOR, GOAL, PIT, PLAIN, START, WALL, Meaning, folded, has_words

_LONGEST = 20_000  # characters
_WORDS = {word: meaning for word, meaning in PLAIN.items() if len(word) > 1} | {
    **dict.fromkeys(("source", "src", "begin", "origin", "initial"), START),
    **dict.fromkeys(("destination", "dest", "dst", "terminal"), GOAL),
    **dict.fromkeys(("walkable", "passable"), FLOOR),
}
_WORD = rf"""\b(?P<word>{"|".join(_WORDS)})s?(?:[ _]?(?:cell|pos|position|state|point|node)s?)?\b['"]?"""
_SYMBOL = r"""['"]?(?P<symbol>-?\d++|[^\s'"(\[{])['"]?"""
_SAYS = r" *+(?:[=:→]|->|-(?!\d)|(?:is|are|for|means|represents)\b) *+(?:an? |the )?"
_PLACE = re.compile(
    rf"{_WORD} *+(?:[=:]|(?:is )?at|is)? *+[(\[{{]? *+(\d{{1,9}}+)[, ]++(\d{{1,9}}+) *+(?:[)\]}}]|$)", re.I
)
_SYMBOL_FIRST = re.compile(rf"(?<![^\s,;(]){_SYMBOL}s?{_SAYS}{_WORD}", re.I)  # 0 = wall
_WORD_FIRST = re.compile(rf"{_WORD}{_SAYS}{_SYMBOL}(?=\.? *+(?:$|[,;)#/]|and\b)| ++\w++ *+[=:])", re.I)
_UNPACKING = re.compile(r"^ *+(\w++(?:, *+\w++)++) *+=([^#]*+)")  # WALL, FREE = 0, 1
_NUMBERED = re.compile(
    r"\b(?:maze|map|grid|world|level|row|week|lab|part|chapter|lesson|exercise|example|figure|problem|question"
    r"|task|homework|assignment|version) \d[\d.]*+",
    re.I,
)
_PAIR = re.compile(r"[=,(] *+\(\d++, *+\d++\)")
_TOKEN = re.compile(r"(?<!\w)-?\d++(?=s?\b)|[A-Z]?[a-z]++|[A-Z]++|\S")
_SPELT = {"zeros": "0", "zeroes": "0", "zero": "0", "ones": "1"}
_OTHER = {WALL: FLOOR, FLOOR: WALL}


class Statements(NamedTuple):
    legend: dict[str, Meaning]  # by the map's own symbols
    places: dict[str, tuple[int, int]]  # the row and column of the start and of the goal
    unread: list[str]  # lines that may give a symbol another meaning
    unplaced: dict[str, str]  # for start and goal, a line that may say where it is


def statements_about(grid: SymbolGrid, exits: Mapping[str, float]) -> Statements:
    """`exits` are numbers that surely pay. To call one a goal or a pit leaves its reward alone."""
    said, meanings = Statements({}, {}, [], {}), defaultdict[str, set[str]](set)
    left = {}  # of each line, without the parts that are understood
    for line in dict.fromkeys(map(str.strip, grid.prose[:_LONGEST].splitlines())):
        text = _NUMBERED.sub("", _UNPACKING.sub(_one_by_one, line[:500]))
        left[line] = _take_meanings(_take_places(text, line, said), grid, meanings)
    legend = {name: min(given) for name, given in meanings.items() if len(given) == 1}
    said.unread.extend(
        f"{name} = {' and '.join(sorted(meanings[name]))}" for name in meanings if name not in legend
    )
    for one, other in ("01", "10"):  # naming one of the two says what the other is
        if legend.get(one) in _OTHER and _OTHER[legend[one]] not in legend.values():
            legend.setdefault(other, _OTHER[legend[one]])
    for symbol, meaning in matched(legend, grid.symbols)[0].items():
        if symbol not in exits or meaning != (GOAL if exits[symbol] > 0 else PIT):
            said.legend[symbol] = meaning
    unstated = {one for one in grid.symbols if folded(one) not in PLAIN and one not in said.legend}
    for line, text in left.items():
        tokens = [
            _SPELT.get(one.lower(), one) for one in _TOKEN.findall(text.lstrip("#/% ").replace("_", " "))
        ]
        named = {_WORDS.get(token.lower().removesuffix("s"), "") for token in tokens} - {""}
        symbols = unstated - exits.keys() if named <= {GOAL, PIT} else unstated
        if _may_be_a_key(text, bool(named), symbols, symbols.intersection(tokens)):
            said.unread.append(line)
        if _PAIR.search(text):
            said.unplaced.update(dict.fromkeys(named & {START, GOAL} or (START, GOAL), line))
        elif re.search(r"[=(\[].*\d", text) and not re.search("reward|cost|time", text, re.I):
            said.unplaced.update(dict.fromkeys(named & {START, GOAL}, line))
    return said


def _one_by_one(found: re.Match[str]) -> str:
    names, values = found[1].split(","), re.split(r",(?![^(\[]*[)\]])", found[2])
    if len(names) != len(values):
        return found[0]
    return "".join(f"{name.strip()} = {value.strip()}; " for name, value in zip(names, values, strict=True))


def _take_places(text: str, line: str, said: Statements) -> str:
    for found in _PLACE.finditer(text):
        role, place = _WORDS.get(found["word"].lower()), (int(found[2]), int(found[3]))
        if role in (START, GOAL) and not re.search(r"\b(?:x, ?y|col\w*, ?row)", line, re.I):
            if said.places.setdefault(role, place) != place:
                said.unread.append(line)
            text = text.replace(found[0], ";")
    return text


def _take_meanings(text: str, grid: SymbolGrid, meanings: dict[str, set[str]]) -> str:
    for pattern in (_SYMBOL_FIRST, _WORD_FIRST):
        for found in pattern.finditer(text):
            symbol, meaning = found["symbol"], _WORDS.get(found["word"].lower())
            count = grid.counts.get(symbol, 0)
            # In code, `start = 0` and `goal = 15` are more likely numbers of states than symbols.
            is_number = pattern is _WORD_FIRST and meaning in (START, GOAL) and symbol.isdigit()
            is_state = is_number and (not count or (count > 1 and symbol in ("0", "1")))
            if meaning and not is_state:
                meanings[name_of(symbol)].add(meaning)
            if not is_state or (count and found["word"] == "start"):
                text = text.replace(found[0], ";")
    return text


def _may_be_a_key(text: str, names_meaning: bool, symbols: set[str], mentioned: set[str]) -> bool:
    if names_meaning:
        return bool(mentioned or (symbols and re.search(r"= *+(?:range|auto)\(", text)))
    # In other words, or in another language.
    is_defined = not symbols.isdisjoint(re.findall(r"(?<![\w=])(\d++) *+= *+[^\W\d]", text))
    return is_defined or (text.startswith(("#", "//")) and has_words(text) and len(mentioned) > 1)
