"""What a match shows over its boards: the countdown, and who won."""

import math

import numpy as np
from pygame import FRect, Vector2

from game.play.snapshot import Scoreboard
from game.ui.canvas import Canvas
from game.ui.layout import centred
from game.ui.theme import GLIDE_SECONDS, HUGE, LARGE, TITLE
from game.ui.walker import draw_walker

_CONFETTI = np.random.default_rng(0).uniform((120, -80), (640, 80), (110, 2)).tolist()  # speed and angle
_GRAVITY = 400  # units a second squared


def banner(canvas: Canvas, over: FRect, board: Scoreboard, solo: bool) -> None:
    if board.banner.isdigit():
        canvas.disc(over.center, 62, canvas.theme.panel)
        canvas.disc(over.center, 62, canvas.theme.gold, 4)
        canvas.text(board.banner, over.center, HUGE + 12, weight="Bold", anchor="center")
    elif board.banner:
        with canvas.clipped(over):
            if board.final and board.winner == 0:
                confetti(canvas, Vector2(over.center), board.banner_age)
            _result(canvas, over, board, solo)


def _result(canvas: Canvas, over: FRect, board: Scoreboard, solo: bool) -> None:
    theme, age = canvas.theme, board.banner_age
    colour = theme.text if board.winner is None else theme.role(board.roles[board.winner])
    size = TITLE + (16 if board.final else 6)
    width = min(max(canvas.measure(board.banner, size, "Bold") + 72, 340), over.w)
    card = centred(over, width, size + 136).move(0, 30 * max(1 - age / GLIDE_SECONDS, 0) ** 2 * bool(age))
    canvas.box(card, theme.panel, 20)
    canvas.box(card, colour, 20, 3)
    canvas.text(
        board.banner, (card.centerx, card.y + 22 + size / 2), size, colour, "Bold", "center", width - 32
    )
    y = card.bottom - 54
    score = "" if solo else f"{board.wins[0]} : {board.wins[1]}"
    canvas.text(score, (card.centerx, y), 2 * LARGE, None, "Semibold", "center")
    for index, side in enumerate((0,) if solo else (-1, 1)):
        won, lost = board.winner == index, board.winner == 1 - index
        at = Vector2(card.centerx + side * 100, y + 6 - 14 * won * abs(math.sin(7 * age)))
        gaze = Vector2(0, 1) if lost else Vector2(-side, 0)
        draw_walker(
            canvas,
            at,
            19 if lost else 26,
            board.roles[index],
            gaze,
            "delighted" if won else "hurt" if lost else "calm",
        )


def confetti(canvas: Canvas, origin: Vector2, age: float) -> None:
    """A function of time alone, so that a replay shows the same."""
    theme = canvas.theme
    colours = theme.gold, theme.accent, theme.good, theme.violet, theme.bad
    for piece, (speed, degrees) in enumerate(_CONFETTI):
        velocity = Vector2(0, -speed).rotate(degrees)
        at = origin + velocity * age + Vector2(0, _GRAVITY * age**2 / 2)
        height = 3 + 9 * abs(math.sin(6 * age + piece))
        canvas.fill(FRect(at.x - 4, at.y - height / 2, 8, height), colours[piece % len(colours)])
