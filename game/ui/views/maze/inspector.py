"""The card that gives one cell's numbers."""

from pygame import FRect

from agents.support.arrays import Floats
from agents.values.estimates import Estimates
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.layout import inset
from game.ui.numbers import count, plain, rounded
from game.ui.theme import SMALL, TINY
from game.ui.typeface import Weight
from game.ui.views.maze.fill import per_action
from game.ui.widgets.figures import size_to_fit
from game.ui.widgets.tips import floating
from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.level import Cell, Position
from game.worlds.finite.maze.rules import ACTIONS

_WIDTH, _PITCH = 262, 19


def _special_words(cell: Cell) -> str:
    then = {"end": "ends", "continue": "goes on"}.get(str(cell.then)) or f"leads to {cell.then}"
    return f"{plain(cell.reward, signed=True)} on {cell.on}, then {then}"


def _table(
    estimates: Estimates, exact: Floats | None, number: int, old_q: bool, digits: int
) -> list[tuple[list[str], bool]]:
    """Rows of text, and whether each is a greedy action."""
    values, tries, greedy = per_action(estimates, number), estimates.tries(number), estimates.greedy(number)
    counted = not estimates.computed
    rows = [
        (
            [
                "",
                "π(a|s)" if estimates.stochastic else "old Q" if old_q else "Q",
                "exact Q*" * (exact is not None),
                "visits" * counted,
            ],
            False,
        )
    ]
    for action, name in enumerate(ACTIONS):
        best = "" if exact is None else rounded(exact[number, action], digits)
        texts = [name, rounded(values[action], digits), best, count(tries[action], 1e5) * counted]
        rows.append((texts, bool(greedy[action])))
    return rows


def inspect(
    canvas: Canvas,
    near: FRect,
    floor: float,
    grid: Grid,
    cell: Position,
    pane: Pane,
    snapshot: Snapshot,
) -> None:
    """The card stays above `floor`, under which are the formula and the backup."""
    theme, number, estimates = canvas.theme, grid.number(cell), pane.estimates
    special, exact, digits = grid.cells[grid.kind[number]], snapshot.exact, snapshot.digits
    if grid.walls[number] or (estimates is None and special is None):
        return
    table = (
        _table(estimates, exact, number, pane.old_q, digits) if estimates and grid.standing[number] else []
    )
    card = FRect(near.right + 8, near.y, _WIDTH, 20 + _PITCH * (1 + bool(special) + len(table)))
    if card.right > canvas.area.right - 8:
        card.right = near.left - 8
    card.bottom = min(card.bottom, floor)
    card.clamp_ip(inset(canvas.area, 8))
    floating(canvas, card)
    inner = inset(card, 12, 10)
    y = inner.y + _PITCH / 2
    canvas.text(f"Cell {cell}", (inner.x, y), SMALL, weight="Semibold")
    if estimates and table:
        worth, shown, learned = estimates.appraise(number)
        value = (
            f"V = {rounded(float(worth), digits)}{', a guess' * (not learned)}" if shown else "never visited"
        )
        canvas.text(value, (inner.right, y), SMALL, theme.accent, "Semibold", "midright")
    if special:
        y += _PITCH
        canvas.text(_special_words(special), (inner.x, y), SMALL, theme.gold, width=inner.w)
    for index, (texts, greedy) in enumerate(table):
        y += _PITCH
        colour, size = theme.text if greedy else theme.muted, SMALL if index else TINY
        canvas.text(texts[0], (inner.x, y), size, colour, "Semibold" if greedy else "")
        for text, right in zip(texts[1:], (108, 180, inner.w), strict=True):
            weight: Weight = "Semibold" if greedy else ""
            fitting = size_to_fit(canvas, text, size, 68, weight)
            canvas.text(text, (inner.x + right, y), fitting, colour, weight, "midright")
