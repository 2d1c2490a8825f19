"""A few words under the board, when the game is not simply running."""

from pygame import FRect

from game.play.session.live import Live
from game.ui.canvas import Canvas
from game.ui.keys import Key
from game.ui.theme import GAP, SMALL, Colour
from game.ui.widgets.tips import floating

PILL_ROOM = 12


def pill(canvas: Canvas, over: FRect, text: str, colour: Colour) -> None:
    """It fills the last `PILL_ROOM` of `over` and the gap below, so that a board can keep clear of it."""
    rect = FRect(0, 0, min(canvas.measure(text, SMALL, "Semibold") + 28, over.w), PILL_ROOM + GAP)
    rect.midtop = over.centerx, over.bottom - PILL_ROOM
    floating(canvas, rect, colour)
    canvas.text(text, rect.center, SMALL, colour, "Semibold", "center", rect.w - 16)


def status_pill(canvas: Canvas, over: FRect, live: Live) -> None:
    theme, back = canvas.theme, live.trainer.history.back
    if live.steered:
        text = f"You have the wheel. A move is one update; {Key.TEACH.cap} teaches it all that you did"
        pill(canvas, over, text, theme.gold)
    elif back:
        pill(canvas, over, f"{back} step{'s' * (back > 1)} back", theme.accent)
    elif live.taught:
        pill(canvas, over, live.taught.sentence, theme.good)
    elif "error" in live.overlays and live.evaluator.optimum is None:
        pill(canvas, over, live.evaluator.failure or "Solving exactly…", theme.accent)
