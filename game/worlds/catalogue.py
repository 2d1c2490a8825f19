"""The list of worlds, and the way from plain data to a checked level."""

from typing import Any
from weakref import WeakValueDictionary

import msgspec

from agents.catalogue import method_named
from agents.support.declare import checked
from agents.support.errors import InputError
from game.worlds.finite.blackjack import Blackjack
from game.worlds.finite.chess.world import Chess
from game.worlds.finite.gambler import Gambler
from game.worlds.finite.maze.edits import new_level
from game.worlds.finite.maze.world import Maze
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.world import Table
from game.worlds.finite.traffic.world import TrafficLights
from game.worlds.level import LEVEL_FORMAT, Level
from game.worlds.outline import Outline
from game.worlds.physical.ball import Ball
from game.worlds.physical.cart_pole import CartPole
from game.worlds.physical.helicopter import Helicopter
from game.worlds.world import World

_ALL: tuple[type[World], ...] = (
    Maze, Table, Gambler, Blackjack, Chess, TrafficLights, CartPole, Ball, Helicopter,
)  # fmt: skip
WORLDS = {str(world.level_type.__struct_config__.tag): world for world in _ALL}
_in_use: WeakValueDictionary[int, World] = WeakValueDictionary()  # by the id of the level that each holds


def world_of(level: Level, earlier: World | None = None) -> World:
    """A world never changes, so a view shares a big one with the run that it shows.

    `earlier` is the one that was edited into this level, if any was.
    """
    world = _in_use.get(id(level))
    if earlier or world is None or world.level is not level:
        world = _in_use[id(level)] = earlier.edited(level) if earlier else WORLDS[level.world](level)
    return world


def outline_of(level: Level) -> Outline:
    return WORLDS[level.world].outline(level)


def blank_level() -> Level:
    """What the editor begins with."""
    return new_level(7, 12)


def blank_mdp() -> Level:
    return level_from({"world": "mdp", "start": "A", "transitions": [["A", "go", "end", 1, 1]]})


def level_from(data: dict[str, Any]) -> Level:
    """Check the data of a level file. Every level from outside comes through here."""
    data = dict(data)
    version, world = data.pop("format", LEVEL_FORMAT), data.get("world", "maze")
    if type(version) is not int or version != LEVEL_FORMAT:
        raise InputError(f"format is {version!r}, but this version of Qarcade reads format {LEVEL_FORMAT}")
    if not isinstance(world, str) or world not in WORLDS:
        raise InputError(f"world cannot be {world!r}; choose from {', '.join(WORLDS)}")
    if "transitions" in data and "world" not in data:
        raise InputError('has transitions, so it needs the line world = "mdp" at its top')
    if misplaced := next((key for key in ("gamma", "discount") if key in data), None):
        raise InputError(f"{misplaced} cannot stand here; write gamma at the end, under a line [agent]")
    kind = WORLDS[world].level_type
    level = checked(TableLevel.packed(data) if kind is TableLevel else data, kind).cleaned()
    method_named(level.agent.name)  # a built-in name, and so never a path to code
    if level.view.beside not in ("", "exact"):
        method_named(level.view.beside)
    return level


def data_of(level: Level, raw: bool = False) -> dict[str, Any]:
    """The inverse of `level_from`. A world's numbers are all written, in case their defaults ever change.

    Bytes become base64, unless they are left `raw`.
    """
    data = msgspec.to_builtins(level, builtin_types=(bytes,) if raw else None)
    return {"format": LEVEL_FORMAT} | {
        key: value
        for key, value in data.items()
        if key in level.empty_counts or value not in (None, "", (), [], {})
    }
