"""Changes to a maze. Each takes a valid level and returns a valid one, so undo is just the earlier level."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from agents.support.arrays import Ints
from agents.support.declare import changed
from agents.support.errors import InputError
from game.worlds.finite.maze.brushes import Brush, Pay, symbol_for
from game.worlds.finite.maze.grid import map_of, symbols_of
from game.worlds.finite.maze.level import (
    BUILT_IN_CELLS,
    FLOOR,
    MAX_SIDE,
    MAX_SYMBOLS,
    START,
    WALL,
    Cell,
    MazeLevel,
    Position,
    check_size,
)
from game.worlds.finite.maze.scaling import scaled

Cells = Ints | Sequence[Position]
_FLOOR, _WALL, _START = map(ord, (FLOOR, WALL, START))


def new_level(rows: int, columns: int) -> MazeLevel:
    """An open floor, with the start at the bottom left and the goal at the top right."""
    check_size(rows, columns)
    symbols = np.full((rows, columns), _FLOOR)
    symbols[0, -1], symbols[-1, 0] = ord("G"), _START
    return scaled(MazeLevel(map=map_of(symbols)))


def paint(level: MazeLevel, cells: Cells, brush: Brush) -> MazeLevel:
    """Cells beyond the map are ignored. A teleport whose target gets covered leads to the nearest floor."""
    inside = _inside(level, cells)
    if brush.kind == "teleport" and brush.target is not None:
        inside = inside[(inside != brush.target).any(axis=1)]
    if not len(inside):
        return level
    if brush.kind == "wind":
        return _with_wind(level, inside[:, 1], brush.strength)
    if brush.kind == "start":
        level = level.replace(start="marked")
        if not brush.several:
            return _move_start(level, (int(inside[-1, 0]), int(inside[-1, 1])))
    symbol, cell = symbol_for(level, brush)
    before = symbols_of(level)
    symbols = before.astype(np.promote_types(before.dtype, np.min_scalar_type(ord(symbol))))
    symbols[inside[:, 0], inside[:, 1]] = ord(symbol)
    added = {symbol: cell} if cell and level.legend.get(symbol) != cell else {}
    if brush.kind == "vase" and (puzzle := level.puzzle):
        avoided = puzzle.avoid if isinstance(puzzle.avoid, tuple) else str(puzzle.avoid)
        if symbol not in avoided:
            level = level.replace(puzzle=replace(puzzle, avoid=(*avoided, symbol)))
    return _rebuilt(level, symbols, level.cells | added)


def toggle_walls(level: MazeLevel, cells: Cells, build: bool | None = None) -> MazeLevel:
    """Turn floor into wall or back, sparing starts, special cells and teleports' targets.

    The first cell decides which, unless `build` does: a drag should go on as it began.
    """
    rows, columns = _inside(level, cells).T
    if not len(rows):
        return level
    before = symbols_of(level)
    if build is None:
        build = bool(before[rows[0], columns[0]] != _WALL)
    old, new = (_FLOOR, _WALL) if build else (_WALL, _FLOOR)
    symbols = before.copy()
    symbols[rows, columns] = np.where(before[rows, columns] == old, new, before[rows, columns])
    for cell in level.cells.values():
        if isinstance(cell.then, tuple):
            symbols[cell.then] = before[cell.then]
    return level.replace(map=map_of(symbols))


def set_pay(level: MazeLevel, on: Pay) -> MazeLevel:
    """Make every exit pay on entering, or on leaving."""
    exits = {symbol: replace(cell, on=on) for symbol, cell in level.legend.items() if cell.then == "end"}
    cells = {key: cell for key, cell in (level.cells | exits).items() if BUILT_IN_CELLS.get(key) != cell}
    if len(cells) > MAX_SYMBOLS:
        raise InputError(f"a level can have at most {MAX_SYMBOLS:,} kinds of special cell")
    return level.replace(cells=cells)


def set_slip(level: MazeLevel, side: str, chance: float) -> MazeLevel:
    """The chance of going ahead makes up the difference. Once that is used up, the other slips shrink."""
    others = replace(level.slip, **{side: 0.0})
    if others.total + chance > 1:
        others = others.scaled(1 - chance)
    return level.replace(slip=changed(others, **{side: chance}))


def resize(level: MazeLevel, rows: int, columns: int) -> MazeLevel:
    """Anchored at the top left. New cells are floor, and a start that is cut off moves to the nearest."""
    check_size(rows, columns)
    before = symbols_of(level)
    kept = before[:rows, :columns]
    symbols = np.full((rows, columns), _FLOOR, before.dtype)
    symbols[: kept.shape[0], : kept.shape[1]] = kept
    if START in level.map and _START not in kept:
        row, column = np.argwhere(before == _START)[0]
        symbols[_nearest_floor(symbols, (row, column))] = _START
    wind = (*level.wind, *[0] * columns)[:columns]
    return _rebuilt(level, symbols, level.cells).replace(wind=wind if any(wind) else ())


def _inside(level: MazeLevel, cells: Cells) -> Ints:
    positions = np.asarray(cells, np.intp).reshape(-1, 2)
    (rows, columns), (row, column) = level.shape, positions.T
    return positions[(row >= 0) & (row < rows) & (column >= 0) & (column < columns)]


def _with_wind(level: MazeLevel, columns: Ints, strength: int) -> MazeLevel:
    wind = np.array(level.wind or [0] * level.shape[1])
    wind[columns] = min(max(strength, -MAX_SIDE), MAX_SIDE)
    return level.replace(wind=tuple(wind.tolist()) if wind.any() else ())


def _move_start(level: MazeLevel, position: Position) -> MazeLevel:
    """Cells that sent the agent back to the start, such as a cliff, still do."""
    symbols = symbols_of(level).copy()
    symbols[symbols == _START] = _FLOOR
    symbols[position] = _START
    following = {
        symbol: replace(cell, then=position)
        for symbol, cell in level.cells.items()
        if isinstance(cell.then, tuple) and level.symbol(cell.then) == START
    }
    return _rebuilt(level, symbols, level.cells | following)


def _rebuilt(level: MazeLevel, symbols: Ints, cells: dict[str, Cell]) -> MazeLevel:
    """The level with another map: teleports lead to floor, and symbols that are gone are forgotten."""
    cells = dict(cells)
    for symbol, cell in cells.items():
        if isinstance(cell.then, tuple) and not _is_floor(symbols, cell.then):
            cells[symbol] = replace(cell, then=_nearest_floor(symbols, cell.then))
    text = map_of(symbols)
    wanted = level.puzzle.place if level.puzzle else {}  # a puzzle's tiles wait off the map
    kept = {
        symbol: cell
        for symbol, cell in cells.items()
        if symbol in text or symbol in wanted or (symbol in BUILT_IN_CELLS and BUILT_IN_CELLS[symbol] != cell)
    }
    return level.replace(map=text, cells=kept)


def _is_floor(symbols: Ints, position: Position) -> bool:
    inside = all(0 <= index < side for index, side in zip(position, symbols.shape, strict=True))
    return inside and symbols[position] in (_FLOOR, _START)


def _nearest_floor(symbols: Ints, position: Position) -> Position:
    """The closest floor or start cell. If there is none at all, one is cleared in `symbols`."""
    rows, columns = symbols.shape
    row, column = min(max(int(position[0]), 0), rows - 1), min(max(int(position[1]), 0), columns - 1)
    for radius in (2, 16, MAX_SIDE):  # looking nearby first keeps a stroke cheap on a big map
        top, left = max(row - radius, 0), max(column - radius, 0)
        window = symbols[top : row + radius + 1, left : column + radius + 1]
        found = np.argwhere((window == _FLOOR) | (window == _START)) + np.array([top, left])
        if len(found):
            nearest = found[((found - (row, column)) ** 2).sum(axis=1).argmin()]
            return int(nearest[0]), int(nearest[1])
    symbols[row, column] = _FLOOR
    return row, column
