"""Levels in a demo. An edit of a maze is stored as the cells that differ from the last whole map."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.files.demos.records import EDIT, LEVEL, deflated
from game.files.demos.schema import Edit
from game.play.demos.bounds import require
from game.worlds.catalogue import data_of, level_from
from game.worlds.level import Level
from game.worlds.maze.level import MazeLevel

_MOST_CHANGED = 0.005  # share of a map's cells; past this, the whole map is stored again


def _code_points(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


class LevelWriter:
    def __init__(self, append: Callable[[bytes, bytes], int]) -> None:
        self._append = append
        self._base: tuple[int, MazeLevel] | None = None

    def write(self, level: Level) -> int:
        """Returns the record's offset."""
        data = data_of(level)
        if isinstance(level, MazeLevel) and self._base and self._base[1].shape == level.shape:
            symbols = _code_points(level.map)
            places = np.flatnonzero(symbols != _code_points(self._base[1].map))
            if len(places) <= _MOST_CHANGED * len(symbols):
                del data["map"]
                changed = symbols[places].tobytes().decode("utf-32-le")
                return self._append(
                    EDIT, deflated(Edit(self._base[0], data, tuple(places.tolist()), changed))
                )
        offset = self._append(LEVEL, deflated(data))
        self._base = (offset, level) if isinstance(level, MazeLevel) else None
        return offset


def edited(base: Level, edit: Edit) -> Level:
    require(isinstance(base, MazeLevel) and len(edit.places) == len(edit.symbols), "an edit")
    assert isinstance(base, MazeLevel)
    require(all(0 <= place < len(base.map) for place in edit.places), "an edited cell")
    symbols = _code_points(base.map).copy()
    symbols[list(edit.places)] = _code_points(edit.symbols)
    level = level_from(edit.level | {"map": symbols.tobytes().decode("utf-32-le")})
    require(isinstance(level, MazeLevel) and level.shape == base.shape, "an edit")
    return level
