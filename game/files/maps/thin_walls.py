"""Mazes whose walls lie between cells. Ours fill a cell, so these are declined rather than misread."""

import re

from agents.support.errors import InputError
from game.files.maps.rows import Line

_PYAMAZE = re.compile(r"\W*cell\W+E\W+W\W+N\W+S\b", re.IGNORECASE)
_TOP_WALL = re.compile("[-_─═━]")
_SIDE_WALL = re.compile("[|│║┃]")


def declined(name: str) -> InputError:
    return InputError(f"is {name}, with walls between its cells; Qarcade reads only walls that fill a cell")


def decline_thin_walls(lines: list[Line]) -> None:
    first = lines[0].text[:200]
    if _PYAMAZE.match(first):
        raise declined("a pyamaze maze")
    if len(lines) > 1 and _SIDE_WALL.search(lines[1].text[:200]) and _TOP_WALL.search(first):
        raise declined("a micromouse-style maze")
