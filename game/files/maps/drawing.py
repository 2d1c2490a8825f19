"""What every format is read into, and the last steps from there to a level."""

from typing import Any, NamedTuple

import numpy as np

from agents.arrays import Ints
from agents.errors import InputError
from game.worlds.catalogue import level_from
from game.worlds.maze.grid import map_of, symbols_of
from game.worlds.maze.level import FLOOR, START, WALL, MazeLevel
from game.worlds.maze.reach import largest_area, walking_distances
from game.worlds.maze.scaling import scaled


class Drawing(NamedTuple):
    title: str  # of the format
    rows: list[str]  # in our own symbols
    notes: tuple[str, ...] = ()
    rules: dict[str, Any] | None = None  # level keys, if the format has rules of its own


def finished(drawing: Drawing) -> tuple[MazeLevel, tuple[str, ...]]:
    """The level, and notes on what was read and what was assumed."""
    level, placed = _with_start_and_goal(MazeLevel(map="\n".join(drawing.rows) + "\n"))
    notes = ["read as {}, {}×{} cells".format(drawing.title, *level.shape), *drawing.notes, *placed]
    if drawing.rules is not None:
        ruled = level_from({"map": level.map} | drawing.rules)
        assert isinstance(ruled, MazeLevel)
        return ruled, tuple(notes)
    level = scaled(level)
    rules = f"assumed the default rules: 80/10/10 slip, goal +1, pit −1, step {level.step_reward:g}"
    if level.agent.gamma:
        rules += f" and γ {level.agent.gamma} to suit the length of the route"
    return level, (*notes, rules)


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
