"""What does each symbol mean? A known key if one fits, then common letters, then the map's own evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from agents.support.errors import InputError
from game.files.maps.evidence import encloses, find_floor, out_of_reach
from game.files.maps.grid import SymbolGrid, border_of, coded
from game.files.maps.legend import reward_in
from game.files.maps.prose import Statements, statements_about
from game.files.maps.symbols import (
    FLOOR,
    FORMATS,
    GOAL,
    LONE,
    MANY,
    PIT,
    PLAIN,
    START,
    WALL,
    Meaning,
    folded,
    is_digit,
    number_in,
)

_MOST_UNKNOWN = 40  # symbols; with more, it is not a map


@dataclass(frozen=True)
class Key:
    map_format: str | None  # whose rules apply
    meanings: dict[str, Meaning]  # of every symbol
    unsure: tuple[str, ...] = ()  # symbols whose meaning is only a guess
    places: dict[str, tuple[int, int]] = field(default_factory=dict)  # of start and goal, if text gives them
    unread: str = ""  # text beside the grid that may say something else

    def told(self, legend: Mapping[str, Meaning]) -> "Key":
        unsure = tuple(symbol for symbol in self.unsure if symbol not in legend)
        return replace(self, meanings=self.meanings | dict(legend), unsure=unsure)


def key_for(grid: SymbolGrid, map_format: str | None, legend: Mapping[str, Meaning]) -> Key:
    """`legend` overrides the symbols that it names. It changes no other, unless that one was in doubt."""
    if named := map_format or grid.map_format:
        known = _by_format(grid, named)
        unsure = tuple(symbol for symbol in grid.symbols if symbol not in known)
        key = replace(_completed(grid, named, known), unsure=unsure)
    else:
        key = _in_either_case(grid)
    exits = {symbol: pays for symbol, pays in key.meanings.items() if not isinstance(pays, str)}
    said = statements_about(grid, {} if key.unsure else exits)
    told = ({} if map_format else said.legend) | dict(legend)
    key = key.told(told)
    if not named:
        if key.unsure and told:
            sure = {symbol: meaning for symbol, meaning in key.meanings.items() if symbol not in key.unsure}
            key = _completed(grid, key.map_format, sure)
        key = _doubting(grid, key, said, legend)
    found = {
        *said.places,
        *(meaning if isinstance(meaning, str) else GOAL for meaning in key.meanings.values()),
    }
    unread = said.unread * (not named) + [line for role, line in said.unplaced.items() if role not in found]
    if unread:
        key = replace(key, unsure=grid.symbols, unread=unread[0])
    return replace(key, places=said.places).told(legend)


def _doubting(grid: SymbolGrid, key: Key, said: Statements, legend: Mapping[str, Meaning]) -> Key:
    """Custom settles nothing that the text beside the grid tells against."""
    rows, columns = grid.codes.shape
    under = {
        role: grid.symbols[grid.codes[row, column]]
        for role, (row, column) in said.places.items()
        if row < rows and column < columns
    }
    told = {*said.legend, *legend}
    usual = {one: key.meanings[one] for one in grid.symbols if one not in told and folded(one) not in PLAIN}
    taken = {*said.legend.values(), *(role for role in under if key.meanings[under[role]] != role)}
    guesses = {symbol: meaning for symbol, meaning in usual.items() if meaning in taken}
    if any(usual.get(symbol) == WALL for symbol in under.values()):
        swapped: dict[Meaning, Meaning] = {WALL: FLOOR, FLOOR: WALL}
        guesses |= {symbol: swapped[meaning] for symbol, meaning in usual.items() if meaning in swapped}
    return replace(key.told(guesses), unsure=tuple(dict.fromkeys([*key.unsure, *guesses])))


def _by_format(grid: SymbolGrid, name: str) -> dict[str, Meaning]:
    table = FORMATS[name].key
    known: dict[str, Meaning] = {one: table[folded(one)] for one in grid.symbols if folded(one) in table}
    if name == "digits":
        known.pop("", None)
    return known | _exits(grid) if name == "spreadsheet" else known


def _exits(grid: SymbolGrid) -> dict[str, Meaning]:
    exits: dict[str, Meaning] = {}
    for symbol in grid.symbols:
        try:
            if (reward := reward_in(symbol)) is not None:
                exits[symbol] = reward
        except InputError as error:
            raise InputError(f"{grid.place_of(symbol)}: {error}") from None
    return exits


def _in_either_case(grid: SymbolGrid) -> Key:
    """o and O are one symbol. A lone x among walls of X is not, for it may mark a place."""
    spelt = {folded(symbol): symbol for symbol in grid.symbols if grid.counts[symbol] > 1}
    twins = {one: spelt[folded(one)] if grid.counts[one] > 1 else one for one in grid.symbols}
    if len(set(twins.values())) == len(twins):
        return _recognised(grid)
    merged = coded(list(twins.values()), grid.codes)
    key = _recognised(replace(grid, symbols=merged.symbols, codes=merged.codes))
    unsure = tuple(symbol for symbol, twin in twins.items() if twin in key.unsure)
    return Key(key.map_format, {symbol: key.meanings[twin] for symbol, twin in twins.items()}, unsure)


def _recognised(grid: SymbolGrid) -> Key:
    symbols = set(map(folded, grid.symbols))
    numbers = {symbol for symbol in grid.symbols if number_in(symbol) is not None}
    if numbers and all(map(is_digit, symbols - {" "})):
        return _digits(grid)
    if (
        numbers
        and grid.delimited
        and not (numbers <= {"0", "1"} and "0" in numbers and _lacks_floor(symbols))
    ):
        return _rewards(grid)
    for name in (*["spreadsheet"] * grid.delimited, "text", "frozen-lake", "pacman", "simple-rl"):
        signed = all(symbols & set(signs) for signs in FORMATS[name].signs)
        if signed and symbols <= FORMATS[name].key.keys() and not (name == "text" and _stars_are_walls(grid)):
            return _doubting_spaces(grid, Key(name, _by_format(grid, name)))
    # A known kind of map with a stray symbol keeps its key and its rules.
    for name, signs in (("frozen-lake", "fsg"), ("pacman", "%p. "), ("simple-rl", "wa-g")):
        known = _by_format(grid, name)
        if symbols >= set(signs) and sum(map(grid.counts.__getitem__, known)) >= 0.7 * grid.codes.size:
            return _completed(grid, name, known)
    return _doubting_spaces(grid, _completed(grid, None, {}))


def _lacks_floor(symbols: set[str]) -> bool:
    return not any(PLAIN.get(symbol) == FLOOR for symbol in symbols)


def _stars_are_walls(grid: SymbolGrid) -> bool:
    return {"*", " "} <= set(map(folded, grid.symbols)) and "#" not in grid.symbols


def _doubting_spaces(grid: SymbolGrid, key: Key) -> Key:
    """With no wall around it, a map may have lost whole rows and columns of spaces."""
    if " " not in grid.symbols or " " in key.unsure:
        return key
    border = border_of(grid.where([symbol for symbol, meaning in key.meanings.items() if meaning == WALL]))
    return key if len(border) and border.mean() > 0.5 else replace(key, unsure=(*key.unsure, " "))


def _digits(grid: SymbolGrid) -> Key:
    known = _by_format(grid, "digits")
    if "" in grid.symbols:  # a spreadsheet's numbers could be exits
        return replace(_completed(grid, "spreadsheet", known), unsure=tuple(filter(None, grid.symbols)))
    if "0" in known and "1" in known:
        del known["0"], known["1"]
    return _completed(grid, "digits", known)


def _rewards(grid: SymbolGrid) -> Key:
    """A number in a table is an exit, unless the map suggests that some are floor or wall."""
    known, symbols = _by_format(grid, "spreadsheet"), set(map(folded, grid.symbols))
    exits, counts = _exits(grid), grid.counts
    floors = [one for one in grid.symbols if one not in exits and FLOOR in _customs(one)]
    repeated = [symbol for symbol in exits if counts[symbol] > 1]
    # A step costs little, so a big number that fills many cells is a cliff.
    small = [symbol for symbol in repeated if abs(float(symbol)) <= 1]
    is_crowded = not floors or sum(map(counts.__getitem__, small)) > sum(map(counts.__getitem__, floors))
    ends = grid.where([one for one in grid.symbols if one in exits or known.get(one) == GOAL])
    is_buried = out_of_reach(ends & ~grid.where(small), ~ends & ~grid.where(["#"]))
    guess: dict[str, Meaning] = {}
    floor = None
    if is_crowded and (is_buried or "0" in (small if floors else exits) or not (floors or "s" in symbols)):
        nearest = min(repeated or exits, key=lambda symbol: (abs(float(symbol)), -counts[symbol]))
        floor = "0" if "0" in exits else nearest
        guess[floor] = WALL if floors and floor == "1" else FLOOR
    # G is how to write an exit that pays 1, so a 1 beside it is something else.
    if "#" not in symbols and (guess or ("1" in repeated and "g" in symbols)):
        others = [symbol for symbol in repeated if symbol != floor]
        walls = [symbol for symbol in others if symbol in ("1", "-1") or _encloses(grid, symbol, known)]
        if walls:
            guess[max(walls, key=counts.__getitem__)] = WALL
    key = _completed(grid, "spreadsheet", known | guess)
    # Nobody writes a wall or a start as a fraction.
    is_sure = (
        floor == "0" and len(guess) == 1 and len(exits) == len(symbols) and any("." in one for one in exits)
    )
    return key if is_sure else replace(key, unsure=(*guess, *key.unsure))


def _customs(symbol: str) -> tuple[str | None, ...]:
    return PLAIN.get(folded(symbol)), MANY.get(folded(symbol))


def _completed(grid: SymbolGrid, map_format: str | None, known: Mapping[str, Meaning]) -> Key:
    """Adds the symbols that `known` leaves out."""
    sure, guessed = dict(known), dict[str, Meaning]()
    for symbol in grid.symbols:
        meaning = PLAIN.get(folded(symbol))
        # Where there are many, S could be sand and G grass.
        is_crowd = grid.counts[symbol] > {START: 1, GOAL: max(4, grid.codes.size // 5)}.get(
            meaning or "", 2**30
        )
        if meaning and symbol not in sure:
            (guessed if is_crowd else sure)[symbol] = meaning

    def rest() -> list[str]:
        return [symbol for symbol in grid.symbols if symbol not in sure and symbol not in guessed]

    if (unknown := len(rest())) > _MOST_UNKNOWN:
        raise InputError(
            f"is neither a level nor a map: it has {unknown:,} different symbols of no known meaning"
        )
    _by_letter(grid, rest(), sure)
    _wall_and_floor(grid, rest(), sure, guessed)
    _last_marker(grid, rest(), sure)
    for symbol in rest():
        guessed[symbol] = _guess(grid, symbol, sure | guessed)
    meanings = sure | guessed
    return Key(map_format, {symbol: meanings[symbol] for symbol in grid.symbols}, tuple(guessed))


def _by_letter(grid: SymbolGrid, rest: list[str], sure: dict[str, Meaning]) -> None:
    """A start or a goal that is missing, if just one lone symbol is a usual letter for it."""
    for role in (START, GOAL):
        lone = [symbol for symbol in rest if grid.counts[symbol] == 1 and LONE.get(folded(symbol)) == role]
        # E is the end only after a start; otherwise it may be the entrance.
        is_entrance = [folded(symbol) for symbol in lone] == ["e"] and START not in sure.values()
        if len(lone) == 1 and role not in sure.values() and not is_entrance:
            sure[lone[0]] = role


def _wall_and_floor(
    grid: SymbolGrid, rest: list[str], sure: dict[str, Meaning], guessed: dict[str, Meaning]
) -> None:
    missing = [role for role in (FLOOR, WALL) if role not in sure.values()]
    binary = GOAL in sure.values() or all(map(is_digit, grid.symbols))  # else a lone 1 could be a reward
    ground = [symbol for symbol in rest if grid.counts[symbol] > 1 or (binary and symbol in ("0", "1"))]
    ground.sort(key=lambda symbol: (symbol not in ("0", "1"), -grid.counts[symbol]))
    customs = [MANY.get(folded(symbol)) for symbol in ground]
    if len(missing) == 2 and len(ground) > 1:
        usual, other = ground[1::-1] if customs[0] == WALL or customs[1] == FLOOR else ground[:2]
        by_custom = (MANY.get(folded(usual)), MANY.get(folded(other))) == (FLOOR, WALL)
        # Whatever the lone symbols are, they stand on the floor.
        lone = [symbol for symbol in rest if symbol not in ground]
        ends = dict(zip(lone, (role for role in (START, GOAL) if role not in sure.values()), strict=False))
        floor, is_sure = find_floor(grid, usual, other, ends | sure, by_custom)
        is_sure &= len(ground) == 2 or by_custom
        wall = other if floor == usual else usual
        # An L or a C that is not floor may be lava or a cliff, and not a wall.
        is_wall = MANY.get(folded(wall)) in (WALL, FLOOR) or _encloses(grid, wall, sure)
        (sure if is_sure else guessed)[floor] = FLOOR
        (sure if is_sure and is_wall else guessed)[wall] = WALL
    elif missing and ground:
        role = WALL if WALL in missing and customs[0] == WALL else missing[0]
        fitting = [symbol for symbol, custom in zip(ground, customs, strict=True) if custom == role]
        if role == WALL and (around := [symbol for symbol in ground if _encloses(grid, symbol, sure)]):
            sure[around[0]] = WALL
        elif len(fitting) == 1 and (role == FLOOR or folded(fitting[0]) in ("x", "w", "%", "@", "1")):
            sure[fitting[0]] = role
        elif role == FLOOR:
            (sure if len(ground) == 1 and customs[0] != WALL else guessed)[ground[0]] = FLOOR


def _encloses(grid: SymbolGrid, symbol: str, sure: Mapping[str, Meaning]) -> bool:
    marks = [one for one in grid.symbols if grid.counts[one] == 1 or sure.get(one) in (START, GOAL)]
    return encloses(grid.where([symbol]), grid.where(marks))


def _last_marker(grid: SymbolGrid, rest: list[str], sure: dict[str, Meaning]) -> None:
    """On a map with walls and one of start and goal, the one lone letter that is left is the other."""
    missing = [role for role in (START, GOAL) if role not in sure.values()]
    has_exits = any(not isinstance(meaning, str) for meaning in sure.values())
    if len(rest) == len(missing) == 1 and WALL in sure.values() and not has_exits:
        symbol = rest[0]
        is_mark = len(symbol) == 1 and not is_digit(symbol) and folded(symbol) not in ("o", "-", ",")
        is_entrance = folded(symbol) == "e"
        if grid.counts[symbol] == 1 and is_mark and (is_entrance or folded(symbol) not in LONE):
            sure[symbol] = missing[0]


def _guess(grid: SymbolGrid, symbol: str, others: Mapping[str, Meaning]) -> Meaning:
    missing = [role for role in (START, GOAL) if role not in others.values()]
    if grid.counts[symbol] == 1 and missing and folded(symbol) not in ("nan", "none", "na"):
        usual = GOAL if is_digit(symbol) else START if folded(symbol) == "e" else LONE.get(folded(symbol))
        return usual if usual in missing else missing[0]
    # Where something else is the floor, a line of F is the finish.
    if MANY.get(folded(symbol)) in others.values() and LONE.get(folded(symbol)) in missing:
        return LONE[folded(symbol)]
    return MANY.get(folded(symbol)) or (PIT if WALL in others.values() else WALL)
