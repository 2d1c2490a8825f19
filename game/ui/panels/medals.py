"""Medals: one that has been won is drawn, and one still to win is an empty ring."""

from collections.abc import Sequence

from pygame import Vector2

from game.ui.canvas import Canvas


def medal(canvas: Canvas, at: Vector2, size: float, won: bool) -> None:
    if won:
        canvas.icon("medal", at, size, canvas.theme.gold)
    else:
        canvas.disc(at + Vector2(0, size * 0.13), size * 0.3, canvas.theme.line, max(size * 0.07, 1.5))


def medal_row(canvas: Canvas, middle: Vector2, size: float, medals: Sequence[bool]) -> None:
    for index, won in enumerate(medals):
        medal(canvas, middle + Vector2((index - (len(medals) - 1) / 2) * size * 0.9, 0), size, won)
