"""The keys of a maze level, and their checks."""

import re
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec

from agents.support.declare import Declaration, Knob, changed, knobs, number
from agents.support.errors import InputError
from agents.support.settings import LARGEST_REWARD
from game.worlds.level import Level

MAX_SIDE = 1024
MAX_SYMBOLS = 4096
FLOOR, WALL, START = ".", "#", "S"
Position = tuple[int, int]  # (row, column) from the top left


class MapError(InputError):
    """A fault at one cell of the map, which a file's reader can turn into a line and column."""

    def __init__(self, message: str, row: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.row, self.column = row, column


def _reward(title: str, about: str, slider: tuple[float, float]) -> msgspec.Meta:
    return number(title, about, -LARGEST_REWARD, LARGEST_REWARD, 0.01, slider)


class Cell(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """What a special symbol does."""

    reward: Annotated[float, _reward("Reward", "paid when the cell fires", (-10, 10))] = 0.0
    on: Literal["enter", "leave"] = "enter"
    then: Literal["end", "continue"] | Position = "end"

    @property
    def noun(self) -> str:
        if self.then == "end":
            return "star" if self.reward > 0 else "pit" if self.reward < 0 else "exit"
        if self.then == "continue":
            return "treat" if self.reward > 0 else "mud" if self.reward < 0 else "marked cell"
        return "portal"


BUILT_IN_CELLS = {"G": Cell(reward=1.0), "H": Cell(reward=-1.0)}


class Slip(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """Chances of not going where the mover meant to, as seen by the mover."""

    left: Annotated[float, number("Slip left", "chance of going to the mover's left", 0, 1, 0.01)] = 0.0
    right: Annotated[float, number("Slip right", "chance of going to the mover's right", 0, 1, 0.01)] = 0.0
    back: Annotated[float, number("Slip back", "chance of going backwards", 0, 1, 0.01)] = 0.0
    stay: Annotated[float, number("Slip in place", "chance of not moving", 0, 1, 0.01)] = 0.0

    @property
    def total(self) -> float:
        return self.left + self.right + self.back + self.stay

    @property
    def ahead(self) -> float:
        # Without the rounding, slips that sum to 1 could leave a chance of 1e-16 of going ahead.
        return max(0.0, 1 - self.total) if round(self.total, 12) < 1 else 0.0

    def checked(self) -> Self:
        if round(self.total, 9) > 1:
            raise InputError(f"slip adds up to {self.total:g}, which is more than 1")
        return self

    def scaled(self, total: float) -> "Slip":
        """The same mix of directions with another total; evenly sideways if there was no slip."""
        mix = self if self.total else Slip(left=0.5, right=0.5)
        shares = msgspec.structs.asdict(mix).items()
        return Slip(**{side: round(share * total / mix.total, 12) for side, share in shares})


_SLIP = Knob("slip", "Slip", "chance of not going the intended way", 0, 1, 0.02, (0, 1))
_CELL_REWARD = re.compile(r"cells\.(.)\.reward")


class MazeLevel(Level, frozen=True, kw_only=True, tag="maze"):
    drawn_key: ClassVar[str] = "map"
    floor: ClassVar[str] = FLOOR
    empty_counts: ClassVar[tuple[str, ...]] = ("slip",)

    map: str  # once cleaned: rows of equal length, each ending in a newline
    step_reward: Annotated[float, _reward("Step reward", "paid for an ordinary move", (-3, 0.5))] = -0.04
    bump_reward: Annotated[float, _reward("Bump reward", "paid for a blocked move", (-3, 0.5))] | None = None
    slip: Slip = Slip(left=0.1, right=0.1)
    wind: tuple[Annotated[int, msgspec.Meta(ge=-MAX_SIDE, le=MAX_SIDE)], ...] = ()
    start: Literal["marked", "anywhere"] = "marked"
    cells: dict[str, Cell] = {}  # noqa: RUF012  (msgspec copies it)

    @property
    def shape(self) -> tuple[int, int]:
        columns = self.map.index("\n")
        return len(self.map) // (columns + 1), columns

    @property
    def legend(self) -> dict[str, Cell]:
        """Every special symbol, built-in ones included."""
        return BUILT_IN_CELLS | self.cells

    @property
    def start_missing(self) -> bool:
        return self.start == "marked" and START not in self.map

    @property
    def randomness(self) -> str:
        return f"{self.slip.total:.0%} of moves slip"

    def symbol(self, position: Position) -> str:
        return self.map[position[0] * (self.shape[1] + 1) + position[1]]

    def cleaned(self) -> Self:
        level = self.replace(map=_clean_map(self.map, self.legend), slip=self.slip.checked())
        if level.wind and len(level.wind) != level.shape[1]:
            raise InputError(f"wind has {len(level.wind)} numbers, but the map has {level.shape[1]} columns")
        if len(level.cells) > MAX_SYMBOLS:
            raise InputError(f"cells has {len(level.cells):,} symbols; the limit is {MAX_SYMBOLS:,}")
        for symbol, cell in level.cells.items():
            level._check_cell(symbol, cell)
        return level

    def _check_cell(self, symbol: str, cell: Cell) -> None:
        place = f"cells.{symbol}"
        if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
            raise InputError(f"cells has the symbol {symbol!r}, which must be one visible character")
        if symbol in (FLOOR, WALL, START):
            raise InputError(f"{place} cannot be redefined: only G, H and new symbols can")
        if cell.then == "continue" and cell.on == "leave":
            raise InputError(f'{place} has then = "continue", which needs on = "enter"')
        if isinstance(cell.then, tuple):
            rows, columns = self.shape
            if not (0 <= cell.then[0] < rows and 0 <= cell.then[1] < columns):
                raise InputError(f"{place} leads to {list(cell.then)}, outside the {rows}×{columns} map")
            if self.symbol(cell.then) not in (FLOOR, START):
                raise InputError(f"{place} leads to {list(cell.then)}, which is not a floor or start cell")

    def knobs(self) -> list[Knob]:
        return [_SLIP, knobs(MazeLevel)["step_reward"]]

    def _paying(self, name: str) -> str | None:
        """The symbol whose reward a key such as `cells.t.reward` is."""
        found = _CELL_REWARD.fullmatch(name)
        return found[1] if found and found[1] in self.legend else None

    def knob(self, name: str) -> Knob | None:
        return replace(knobs(Cell)["reward"], name=name) if self._paying(name) else super().knob(name)

    def setting(self, name: str) -> float:
        if symbol := self._paying(name):
            return self.legend[symbol].reward
        if name == "bump_reward" and self.bump_reward is None:
            return self.step_reward
        return self.slip.total if name == "slip" else super().setting(name)

    def describe(self, name: str) -> str | None:
        slip = self.slip
        if name != "slip" or slip.back or slip.stay:
            return None
        shares = " | ".join(f"{100 * chance:.0f}" for chance in (slip.left, slip.ahead, slip.right))
        return f"{slip.total:.0%} · {shares}"

    def with_setting(self, name: str, value: float) -> Self:
        if symbol := self._paying(name):
            return self.replace(cells=self.cells | {symbol: changed(self.legend[symbol], reward=value)})
        if name != "slip":
            return super().with_setting(name, value)
        return changed(self, slip=self.slip.scaled(value).checked())

    def tiles(self) -> dict[str, str]:
        nouns, goal = {symbol: cell.noun for symbol, cell in self.legend.items()}, self.legend["G"]
        if goal.noun == "star" and "G" in self.map:  # only the goal is a star
            stars = (symbol for symbol, noun in nouns.items() if noun == "star")
            nouns |= {symbol: "coin" for symbol in stars if self.legend[symbol].reward != goal.reward}
        return {WALL: "wall", START: "start"} | nouns

    def with_tiles(self, tiles: dict[Position, str | None]) -> Self:
        (rows, columns), symbols = self.shape, list(self.map)
        targets = {cell.then for symbol, cell in self.cells.items() if symbol in self.map}
        for (row, column), symbol in tiles.items():
            if not (0 <= row < rows and 0 <= column < columns):
                raise InputError("that is outside the map")
            if symbol and self.symbol((row, column)) != FLOOR:
                raise InputError("tiles go on empty floor")
            if symbol and (row, column) in targets:
                raise InputError("a portal leads there")
            symbols[row * (columns + 1) + column] = symbol or FLOOR
        return self.replace(map="".join(symbols)).cleaned()

    def redrawn(self, other: Level) -> dict[Position, str]:
        assert isinstance(other, MazeLevel)
        pairs, width = enumerate(zip(self.map, other.map, strict=True)), self.shape[1] + 1
        return {divmod(index, width): theirs for index, (ours, theirs) in pairs if ours != theirs}

    def rules(self) -> dict[str, Any]:
        cells = {symbol: msgspec.structs.asdict(cell) for symbol, cell in self.legend.items()}
        return super().rules() | {
            "map": None,
            "slip": msgspec.structs.asdict(self.slip),
            "bump_reward": self.setting("bump_reward"),
            "wind": self.wind if any(self.wind) else (),
            "cells": cells,
        }


def check_size(rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise InputError("map is empty")
    if rows > MAX_SIDE or columns > MAX_SIDE:
        raise InputError(f"map is {rows}×{columns} cells; the limit is {MAX_SIDE}×{MAX_SIDE}")


def _clean_map(text: str, legend: dict[str, Cell]) -> str:
    rows = [line.strip() for line in text.strip().splitlines()]
    check_size(len(rows), max(map(len, rows), default=0))
    known = {FLOOR, WALL, START, *legend}
    for index, row in enumerate(rows):
        if unknown := set(row) - known:
            column = min(map(row.index, unknown))
            cause = f"map has the unknown symbol {row[column]!r} at row {index}, column {column} (from 0)"
            raise MapError(f"{cause}; use . # S G H or add it under [cells]", index, column)
        if len(row) != len(rows[0]):
            cause = f"map row {index} (from 0) has {len(row)} cells, but row 0 has {len(rows[0])}"
            raise MapError(cause, index, min(len(row), len(rows[0])))
    return "\n".join(rows) + "\n"
