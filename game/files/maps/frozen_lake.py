"""Gymnasium's FrozenLake: rows of F, S, G and H, bare or as a Python list."""

import re

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, Row, by_legend, character_rows, error_at, matches_in

TITLE = "a FrozenLake map"
LEGEND = {"F": ".", "S": "S", "G": "G", "H": "H"}
_QUOTED = re.compile(r"""["'“”‘’]([^"'“”‘’]*)["'“”‘’]""")
_LIST_START = re.compile(
    r"""\s*+(?:[\w"']++\s*+[=:]\s*+)?[\[(]?\s*+["'“‘][SFGH]++["'”’]\s*+(?:[,\])#\n]|$)""", re.I
)
_BEFORE_ROWS = re.compile(r"""\s*+[\w"']++\s*+[=:]""")
_RULES = {"step_reward": 0, "slip": {"left": 1 / 3, "right": 1 / 3}, "cells": {"H": {"reward": 0}}}


def is_list(text: str) -> bool:
    found = _LIST_START.match(text)
    # Without a bracket, `map = "SG"` is a level file.
    return found is not None and ("=" not in found[0] or "[" in found[0] or "(" in found[0])


def read(lines: list[Line]) -> Drawing:
    listed = is_list("\n".join(line.text for line in lines[:3]))
    return read_rows(_listed_rows(lines) if listed else character_rows(lines))


def read_rows(rows: list[Row]) -> Drawing:
    note = "assumed FrozenLake's rules: slip ⅓ to each side, step 0, goal +1, hole 0"
    return Drawing(TITLE, by_legend(rows, LEGEND, TITLE), (note,), _RULES)


def _listed_rows(lines: list[Line]) -> list[Row]:
    if name := _BEFORE_ROWS.match(lines[0].text):
        lines = [Line(lines[0].number, " " * name.end() + lines[0].text[name.end() :]), *lines[1:]]
    lines = [Line(number, text.partition("#")[0]) for number, text in lines]
    rows = matches_in(lines, _QUOTED)
    for number, text in lines:
        if stray := re.search(r"[^\s\[\](),]", _QUOTED.sub(lambda row: " " * len(row[0]), text)):
            raise error_at(number, stray.start() + 1, f"{stray[0]!r} is outside the quotes of a row")
    return rows
