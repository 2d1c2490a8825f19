"""From a grid and its key to a level."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from agents.support.arrays import Ints
from agents.support.declare import checked
from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid
from game.files.maps.legend import legend_flag, matched, meaning_text, name_of, parse_legend
from game.files.maps.meanings import Key, key_for
from game.files.maps.symbols import FORMATS, MEANINGS
from game.worlds.finite.maze.brushes import spare_symbols
from game.worlds.finite.maze.grid import map_of, symbols_of
from game.worlds.finite.maze.level import BUILT_IN_CELLS, FLOOR, START, WALL, Cell, MazeLevel, check_size
from game.worlds.finite.maze.reach import largest_area, walking_distances
from game.worlds.finite.maze.scaling import scaled

_OURS = dict(zip(MEANINGS, (WALL, FLOOR, START, "G", "H"), strict=True))
_LAKE = {"step_reward": 0, "slip": {"left": 1 / 3, "right": 1 / 3}}
_BERKELEY = {"step_reward": 0, "agent": {"gamma": 0.9}}
_MOST_LISTED = 12  # exits that pay their own number; they need no telling


@dataclass(frozen=True, eq=False)
class Drawing:
    """A map as read, which may still be in doubt."""

    name: str
    grid: SymbolGrid
    key: Key
    notes: tuple[str, ...] = ()
    has_legend: bool = False  # from the user

    @property
    def title(self) -> str:
        return FORMATS[self.key.map_format].title if self.key.map_format else "a grid of symbols"

    @property
    def in_doubt(self) -> bool:
        return bool(self.key.unsure or self.grid.doubt)

    @cached_property
    def listed(self) -> list[str]:
        """The symbols worth showing in a key."""
        exits = [
            symbol
            for symbol, meaning in self.key.meanings.items()
            if meaning_text(meaning) == symbol.removeprefix("+") and not isinstance(meaning, str)
        ]
        hidden = set(exits) - set(self.key.unsure) if len(exits) > _MOST_LISTED else set()
        return [symbol for symbol in self.grid.symbols if symbol not in hidden]

    @property
    def flag(self) -> str:
        return legend_flag({symbol: self.key.meanings[symbol] for symbol in self.listed})

    @property
    def digest(self) -> str:
        """The same for the same cells in the same format, wherever they came from."""
        heading = ascii((self.grid.symbols, self.grid.codes.shape, self.key.map_format)).encode()
        return hashlib.sha256(heading + self.grid.codes.astype("<u4").tobytes()).hexdigest()[:20]


def drawing_of(name: str, grid: SymbolGrid, map_format: str | None, legend: str | None) -> Drawing:
    check_size(*grid.codes.shape)
    told, absent = matched(parse_legend(legend or ""), grid.symbols)
    notes = [f"the legend names {', '.join(absent)}, which the map does not have"] * bool(absent)
    key = key_for(grid, map_format, told)
    if key.unread:
        notes.append(f"the text beside the grid has {key.unread[:60]!r}, which is not understood")
    return Drawing(name, grid, key, tuple(notes), bool(legend))


def check_settled(drawing: Drawing) -> None:
    """Asks, on one line, about whatever is only a guess."""
    grid, unsure = drawing.grid, drawing.key.unsure
    if doubt := grid.doubt:
        advice = f"delete them, or keep them with --format {doubt.keeping}"
        raise InputError(f"{doubt.place}: these could be {doubt.labels}; {advice}")
    if unsure:
        names = " and ".join(", ".join(map(_shown, unsure)).rsplit(", ", 1))
        counts = ", ".join(f"{_shown(symbol)} ×{grid.counts[symbol]:,}" for symbol in drawing.listed)
        notes = "".join(f"; {note}" for note in drawing.notes)
        raise InputError(
            f"{grid.place_of(unsure[0])}: the map does not settle the meaning of {names}{notes}. "
            f"Its symbols are {counts}. "
            f"Correct this guess where it is wrong, and add it to the command: {drawing.flag}"
        )


def _shown(symbol: str) -> str:
    return repr(symbol[:20]) if symbol.strip() else name_of(symbol)


def finished(drawing: Drawing) -> tuple[MazeLevel, tuple[str, ...]]:
    """The level, and notes on what was read and what was assumed."""
    grid, key = drawing.grid, drawing.key
    meanings = [key.meanings[symbol] for symbol in grid.symbols]
    rewards = dict.fromkeys(meaning for meaning in meanings if not isinstance(meaning, str))
    exits = dict(zip(rewards, spare_symbols(), strict=False))
    ours = [ord(_OURS[meaning] if isinstance(meaning, str) else exits[meaning]) for meaning in meanings]
    symbols = np.array(ours, np.uint32).take(grid.codes)
    stated = [_mark(symbols, role, *place) for role, place in key.places.items()]
    level, placed = _with_start_and_goal(MazeLevel(map=map_of(symbols)))
    level, rules = _with_rules(level, drawing, {symbol: reward for reward, symbol in exits.items()})
    notes = ["read as {}, {}×{} cells".format(drawing.title, *level.shape), f"its key is {drawing.flag}"]
    if key.map_format and FORMATS[key.map_format].note and _is_usual(key):
        notes.append(FORMATS[key.map_format].note)
    return level, (*notes, *drawing.notes, *grid.notes, *stated, *placed, rules)


def _mark(symbols: Ints, role: str, row: int, column: int) -> str:
    """Puts the start or the goal where the text beside the grid says, and returns a note."""
    place, ours = f"row {row}, column {column} (from 0)", ord(_OURS[role])
    here = symbols[row : row + 1, column : column + 1]
    if ours in symbols and ours not in here:
        return f"the {role} that is marked is used, though the text puts it at {place}"
    if not here.size or chr(here.item()) in {WALL, START, "G", "H"} - {chr(ours)}:
        cause = "not a free cell" if here.size else "outside the grid"
        raise InputError(f"puts the {role} at {place}, which is {cause}; write it as (row, column) from 0")
    if role == "start" or here.item() == ord(FLOOR):  # an exit keeps its reward
        here[:] = ours
    return f"the text puts the {role} at {place}"


def _is_usual(key: Key) -> bool:
    usual = FORMATS[key.map_format].key if key.map_format else {}
    return all(usual.get(symbol.lower(), meaning) == meaning for symbol, meaning in key.meanings.items())


def _with_rules(level: MazeLevel, drawing: Drawing, exits: dict[str, float]) -> tuple[MazeLevel, str]:
    def ruled(rules: dict[str, Any], rewards: dict[str, float], on: str) -> MazeLevel:
        cells = {symbol: {"reward": reward, "on": on} for symbol, reward in rewards.items()}
        return checked({"map": level.map, "cells": cells} | rules, MazeLevel).cleaned()

    given = drawing.grid.rules
    if given or (exits and drawing.key.map_format == "spreadsheet"):
        exits |= {symbol: cell.reward for symbol, cell in BUILT_IN_CELLS.items() if symbol in level.map}
        level = ruled(_BERKELEY | given, exits, "leave")
        slip = "/".join(
            f"{100 * share:.4g}" for share in (level.slip.ahead, level.slip.left, level.slip.right)
        )
        whose = "Berkeley's rules, with the file's numbers" if given else "assumed Berkeley's rules"
        numbers = f"{slip} slip, step {level.step_reward:g}, γ {level.agent.gamma:g}"
        return level, f"{whose}: each number is an exit that pays on leaving, {numbers}"
    if drawing.key.map_format == "frozen-lake":
        note = "assumed FrozenLake's rules: slip ⅓ to each side, step 0, goal +1, hole 0"
        return ruled(_LAKE, exits | {"H": 0}, "enter"), note
    level = scaled(level.replace(cells={symbol: Cell(reward=reward) for symbol, reward in exits.items()}))
    note = f"assumed the default rules: 80/10/10 slip, goal +1, pit −1, step {level.step_reward:g}"
    if level.agent.gamma:
        note += f" and γ {level.agent.gamma} to suit the length of the route"
    return level, note


def _with_start_and_goal(level: MazeLevel) -> tuple[MazeLevel, list[str]]:
    used = set(level.map)
    needs_start, needs_goal = START not in used, used <= {FLOOR, WALL, START, "H", "\n"}
    if not (needs_start or needs_goal):
        return level, []
    symbols, notes = symbols_of(level).copy(), []
    floor = _floor_to_choose_from(symbols)
    if len(floor) < needs_start + needs_goal:
        missing = " and ".join(["start"] * needs_start + ["goal"] * needs_goal)
        raise InputError(f"has no {missing}, and too little connected floor to choose from")
    for needed, name, symbol, index in ((needs_start, "start", START, 0), (needs_goal, "goal", "G", -1)):
        if needed:
            row, column = divmod(int(floor[index]), level.shape[1])
            symbols[row, column] = ord(symbol)
            notes.append(f"no {name} is marked, so it is at row {row}, column {column} (from 0)")
    return level.replace(map=map_of(symbols)), notes


def _floor_to_choose_from(symbols: Ints) -> Ints:
    """In reading order: the floor of the largest area, or of the one that holds the start."""
    blocked = (symbols == ord(WALL)) | (symbols == ord("H"))
    starts = np.flatnonzero(symbols == ord(START))
    area = walking_distances(blocked, starts) >= 0 if len(starts) else largest_area(blocked)
    return np.flatnonzero(area & (symbols == ord(FLOOR)).ravel())
