"""What the editor can paint, and which symbol that means on a given level."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from agents.support.declare import changed
from agents.support.errors import InputError
from agents.support.settings import LARGEST_REWARD
from game.worlds.finite.maze.level import FLOOR, MAX_SYMBOLS, START, WALL, Cell, MazeLevel, Position

BrushKind = Literal["wall", "floor", "start", "goal", "pit", "reward", "teleport", "wind", "vase"]
Pay = Literal["enter", "leave"]
VASE = Cell(then="continue")  # it does nothing, so only a puzzle that says to avoid it protects it
_PLAIN = {"wall": WALL, "floor": FLOOR, "start": START}
_LETTERS = "ABCDEFIJKLMNOPQRTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
_IDEOGRAPHS = range(0x4E00, 0x9FA6)  # one unbroken run of visible characters, for when letters run out


@dataclass(frozen=True)
class Brush:
    kind: BrushKind
    reward: float = 0.0  # reward cell, teleport
    on: Pay = "enter"  # reward cell, teleport; a cell that continues always pays on entering
    then: Literal["end", "continue"] = "end"  # reward cell
    target: Position | None = None  # teleport
    strength: int = 1  # wind: cells pushed upward, or downward if negative
    several: bool = False  # start: add more starts, instead of moving the start


def symbol_for(level: MazeLevel, brush: Brush) -> tuple[str, Cell | None]:
    """The symbol that a brush paints, which may be new to the level, and its meaning if it is special."""
    if brush.kind in _PLAIN:
        return _PLAIN[brush.kind], None
    cell = _cell_for(level, brush)
    known = [symbol for symbol, meaning in level.legend.items() if meaning == cell]
    if known:
        return max(known, key=lambda symbol: symbol in level.map), cell
    usual = {"goal": "G", "pit": "H"}.get(brush.kind)
    if len(level.cells) >= MAX_SYMBOLS:
        raise InputError(f"a level can have at most {MAX_SYMBOLS:,} kinds of special cell")
    if usual and usual not in level.map:
        return usual, cell
    return next(symbol for symbol in spare_symbols() if symbol not in level.cells), cell


def with_treat_and_mud(level: MazeLevel) -> MazeLevel:
    """With a kind of each, to suit its rewards, if it has none. They are not on the map."""
    size = max(abs(goal_of(level).reward), 5 * abs(level.step_reward)) or 1.0
    for usual, reward in (("t", size / 2), ("m", -size)):
        cell = Cell(reward=max(min(reward, LARGEST_REWARD), -LARGEST_REWARD), then="continue")
        if cell.noun not in (each.noun for each in level.cells.values()):
            symbol = next(each for each in chain(usual, spare_symbols()) if each not in level.cells)
            level = level.replace(cells=level.cells | {symbol: cell})
    return level


def spare_symbols() -> Iterator[str]:
    """Symbols with no built-in meaning, the most readable first."""
    return chain(_LETTERS, map(chr, _IDEOGRAPHS))


def pay_of(level: MazeLevel) -> Pay:
    """When the level's exits pay: on leaving only if all of them do."""
    exits = [cell for cell in _in_use(level) if cell.then == "end"] or [level.legend["G"]]
    return "leave" if all(cell.on == "leave" for cell in exits) else "enter"


def _cell_for(level: MazeLevel, brush: Brush) -> Cell:
    if brush.kind == "goal":
        return goal_of(level)
    if brush.kind == "pit":
        return _pit(level)
    if brush.kind == "vase":
        return VASE
    if brush.kind == "reward":
        on = "enter" if brush.then == "continue" else brush.on
        return changed(Cell(), reward=float(brush.reward), on=on, then=brush.then)
    if brush.target is None:
        raise InputError("a teleport needs a target cell")
    return changed(Cell(), reward=float(brush.reward), on=brush.on, then=tuple(map(int, brush.target)))


def _in_use(level: MazeLevel) -> list[Cell]:
    return [cell for symbol, cell in level.legend.items() if symbol in level.map]


def goal_of(level: MazeLevel) -> Cell:
    """Another of the goals that the level already has."""
    usual = level.legend["G"]
    if usual.then == "end" and "G" in level.map:
        return usual
    paying = [cell for cell in _in_use(level) if cell.then == "end" and cell.reward > 0]
    fresh = Cell(reward=usual.reward if usual.then == "end" else 1.0, on=pay_of(level))
    return max(paying, key=lambda cell: cell.reward, default=fresh)


def _pit(level: MazeLevel) -> Cell:
    """Another of the level's hazards, or else an exit that is clearly worse than its goal."""
    goal, usual = goal_of(level), level.legend["H"]
    if usual.reward < goal.reward and "H" in level.map:
        return usual
    ceiling = min(goal.reward, level.step_reward, 0)
    hazards = [cell for cell in _in_use(level) if cell.then != "continue" and cell.reward < ceiling]
    if hazards:
        return min(hazards, key=lambda cell: cell.reward)
    if usual.then == "end" and usual.reward < goal.reward:
        return Cell(reward=usual.reward, on=pay_of(level))
    # Where the goal only stops the cost of walking, a cheap pit would be a shortcut.
    walk = abs(goal.reward) + 2 * sum(level.shape) * abs(level.step_reward)
    cost = 10.0 ** math.ceil(math.log10(max(walk, 1)))
    return Cell(reward=-min(cost, float(LARGEST_REWARD)), on=pay_of(level))
