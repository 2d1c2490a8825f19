"""Levels in a demo. An edit of a maze is stored as the cells that differ from the last whole map."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.files.demos.records import EDIT, LARGEST_LEVEL, LEVEL, deflated
from game.files.demos.schema import Edit
from game.play.demos.bounds import require
from game.worlds.catalogue import data_of, level_from, outline_of
from game.worlds.level import Level
from game.worlds.outline import Outline

_MOST_CHANGED = 0.005  # share of a map's cells; past this, the whole map is stored again


def _code_points(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


class LevelWriter:
    def __init__(self, append: Callable[[bytes, bytes], int]) -> None:
        self._append = append
        self._base: tuple[int, Outline, str] | None = (
            None  # the offset, outline and map of the last whole level
        )
        self._bulk: tuple[int, object] | None = None  # its offset and its transitions

    def write(self, level: Level) -> int:
        """Returns the record's offset."""
        if (bulky := level.bulky_key) and self._bulk and self._bulk[1] == getattr(level, bulky):
            rest = data_of(level.replace(**{bulky: None}))
            return self._append(EDIT, deflated(Edit(self._bulk[0], rest, (), "")))
        data, outline, key = data_of(level), outline_of(level), level.drawn_key
        if key and self._base and self._base[1] == outline:
            symbols = _code_points(data[key])
            places = np.flatnonzero(symbols != _code_points(self._base[2]))
            if len(places) <= _MOST_CHANGED * len(symbols):
                del data[key]
                changed = symbols[places].tobytes().decode("utf-32-le")
                return self._append(
                    EDIT, deflated(Edit(self._base[0], data, tuple(places.tolist()), changed))
                )
        offset = self._append(LEVEL, deflated(data, LARGEST_LEVEL))
        self._bulk = (offset, getattr(level, level.bulky_key)) if level.bulky_key else None
        self._base = (offset, outline, data[key]) if key else None
        return offset


def edited(base: Level, edit: Edit) -> Level:
    if base.bulky_key:
        return level_from(edit.level | {base.bulky_key: getattr(base, base.bulky_key)})
    symbols = _code_points(data_of(base).get(base.drawn_key, "")).copy()
    require(len(symbols) and len(edit.places) == len(edit.symbols), "an edit")
    require(all(0 <= place < len(symbols) for place in edit.places), "an edited cell")
    symbols[list(edit.places)] = _code_points(edit.symbols)
    level = level_from(edit.level | {base.drawn_key: symbols.tobytes().decode("utf-32-le")})
    require(outline_of(level) == outline_of(base), "an edit")
    return level
