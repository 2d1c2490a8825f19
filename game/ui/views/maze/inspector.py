"""What the card says of one cell."""

from pygame import FRect

from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.numbers import plain
from game.ui.views.card import Card, draw_card
from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.level import Cell, Position
from game.worlds.finite.maze.rules import ACTIONS


def _special_words(cell: Cell) -> str:
    then = {"end": "ends", "continue": "goes on"}.get(str(cell.then)) or f"leads to {cell.then}"
    return f"{plain(cell.reward, signed=True)} on {cell.on}, then {then}"


def inspect(
    canvas: Canvas, near: FRect, floor: float, grid: Grid, cell: Position, pane: Pane, snapshot: Snapshot
) -> None:
    number = grid.number(cell)
    special = grid.cells[grid.kind[number]]
    if not grid.walls[number] and (pane.estimates or special):
        actions = dict(enumerate(ACTIONS)) if grid.standing[number] else {}
        card = Card(number, f"Cell {cell}", _special_words(special) if special else "", actions)
        draw_card(canvas, near, floor, card, pane, snapshot)
