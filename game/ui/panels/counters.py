"""How far training has come."""

from pygame import FRect

from game.play.snapshot import Counters
from game.ui.canvas import Canvas
from game.ui.layout import columns
from game.ui.numbers import brief, count
from game.ui.theme import LARGE, TINY

COUNTERS_HEIGHT = 42


def counters_row(canvas: Canvas, rect: FRect, counters: Counters) -> None:
    figures = [(count(counters.episodes), "Episodes"), (count(counters.steps), "Steps")]
    if counters.sweeps is not None:
        figures = [(count(counters.sweeps), "Sweeps")]
    if counters.error is not None:
        figures.append((brief(counters.error), "RMS error"))
    elif counters.optimal_moves is not None:  # rounded down, so that 100% means every cell
        figures.append((f"{int(100 * counters.optimal_moves + 1e-9)}%", "Optimal moves"))
    for (figure, label), place in zip(figures, columns(rect, 3, 4), strict=False):
        canvas.text(figure, (place.x, place.y + 12), LARGE, weight="Semibold", width=place.w)
        canvas.text(label, (place.x, place.y + 34), TINY + 0.5, canvas.theme.muted, width=place.w + 8)
