"""A grid typed into a spreadsheet, or one of Berkeley's grid worlds, where a number is an exit."""

import re
from typing import Any

from agents.errors import InputError
from agents.settings import LARGEST_REWARD
from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, translated, unknown
from game.files.maps.table import SYMBOLS, Table, number_in, table_of
from game.worlds.maze.brushes import spare_symbols
from game.worlds.maze.level import BUILT_IN_CELLS, MAX_SYMBOLS

TITLE = "a spreadsheet grid"
_THOUSANDS = re.compile(r"\D?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def read(lines: list[Line]) -> Drawing:
    return read_table(table_of(lines))


def read_table(table: Table) -> Drawing:
    exits: dict[float, str] = {}
    spare = spare_symbols()

    def symbol_of(cell: str) -> str:
        if cell.upper() in SYMBOLS:
            return SYMBOLS[cell.upper()]
        if (reward := _reward_in(cell, table.delimiter)) not in exits:
            if len(exits) >= MAX_SYMBOLS - len(BUILT_IN_CELLS):
                raise InputError(f"there are too many different numbers; the limit is {len(exits):,}")
            exits[reward] = next(spare)
        return exits[reward]

    rows = translated(table.rows, symbol_of)
    if not exits:
        return Drawing(TITLE, rows, table.notes)
    rewards = {symbol: reward for reward, symbol in exits.items()}
    rewards |= {key: cell.reward for key, cell in BUILT_IN_CELLS.items() if any(key in row for row in rows)}
    cells = {symbol: {"reward": reward, "on": "leave"} for symbol, reward in rewards.items()}
    rules: dict[str, Any] = {"step_reward": 0, "cells": cells, "agent": {"gamma": 0.9}}
    note = (
        "assumed Berkeley's rules: each number is an exit that pays on leaving, 80/10/10 slip, step 0, γ 0.9"
    )
    return Drawing(TITLE, rows, (*table.notes, note), rules)


def _reward_in(cell: str, delimiter: str) -> float:
    reward = number_in(cell)
    if reward is None:
        raise unknown(cell, TITLE, "# _ . S G H, a number or nothing")
    # Semicolons come from countries where a point groups thousands.
    if (grouped := _THOUSANDS.fullmatch(cell)) and (grouped[1] == "," or delimiter == ";"):
        whole = cell.replace(grouped[1], "")
        raise InputError(f"{cell} could be a fraction or {whole}; write {cell}0 or {whole}")
    if abs(reward) > LARGEST_REWARD:
        raise InputError(f"{cell} is too large; the limit for a reward is {LARGEST_REWARD:,}")
    return reward
