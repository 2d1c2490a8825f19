"""How far training has come."""

from pygame import FRect

from game.play.snapshot import Counters
from game.ui.canvas import Canvas
from game.ui.layout import columns
from game.ui.numbers import brief, count, rate
from game.ui.theme import LARGE, TINY

COUNTERS_HEIGHT = 42


def counters_row(canvas: Canvas, rect: FRect, counters: Counters) -> None:
    share = counters.optimal_moves
    # Rounded down, so that 100% means every cell.
    third = (
        (rate(counters.epsilon), "Exploration ε")
        if share is None
        else (f"{int(100 * share + 1e-9)}%", "Optimal moves")
    )
    third = third if counters.error is None else (brief(counters.error), "RMS error")
    figures = [(count(counters.episodes), "Episodes"), (count(counters.steps), "Steps"), third]
    if counters.sweeps is not None:
        figures = [(count(counters.sweeps), "Sweeps"), third][: 1 + (share is not None)]
    for (figure, label), place in zip(figures, columns(rect, 3, 4), strict=False):
        canvas.text(figure, (place.x, place.y + 12), LARGE, weight="Semibold", width=place.w)
        canvas.text(label, (place.x, place.y + 34), TINY + 0.5, canvas.theme.muted, width=place.w + 8)
