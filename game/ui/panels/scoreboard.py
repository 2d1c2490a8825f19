"""The score of a match, and its banners."""

from pygame import FRect

from game.play.snapshot import Scoreboard
from game.ui.canvas import LINE_SPACING, Canvas
from game.ui.layout import centred, inset, take_top
from game.ui.theme import BODY, HUGE, PADDING, SMALL, TITLE

SCORE_HEIGHT = 150


def score_panel(canvas: Canvas, rect: FRect, board: Scoreboard) -> None:
    theme = canvas.theme
    canvas.panel(rect)
    canvas.text(":", (rect.centerx, rect.y + 46), HUGE * 0.7, theme.muted, anchor="center")
    for side, name, role, wins in zip((-1, 1), board.names, board.roles, board.wins, strict=True):
        x = rect.centerx + side * rect.w * 0.24
        canvas.text(str(wins), (x, rect.y + 50), HUGE, theme.role(role), "Semibold", "center")
        canvas.text(name, (x, rect.y + 94), BODY, theme.role(role), "Semibold", "center", rect.w * 0.44)
    canvas.text(
        board.note, (rect.centerx, rect.bottom - 24), SMALL, theme.muted, anchor="center", width=rect.w - 24
    )


def detail_panel(canvas: Canvas, rect: FRect, board: Scoreboard) -> None:
    """Paragraphs; one that begins with # is a heading."""
    canvas.panel(rect)
    area = inset(rect, PADDING, 12)
    for text in board.detail:
        if area.h < SMALL * LINE_SPACING:
            break
        if text.startswith("#"):
            canvas.text(text[1:], take_top(area, 24, 2).midleft, BODY + 1, weight="Semibold", width=area.w)
        else:
            take_top(area, canvas.paragraph(text, area, SMALL, canvas.theme.muted), 6)


def banner(canvas: Canvas, over: FRect, board: Scoreboard) -> None:
    if not board.banner:
        return
    size = HUGE if len(board.banner) <= 3 else TITLE + 8
    card = centred(over, max(canvas.measure(board.banner, size, "Bold") + 64, 120), size + 48).clip(over)
    canvas.box(card, canvas.theme.panel, 20)
    canvas.box(card, canvas.theme.gold, 20, 2)
    canvas.text(board.banner, card.center, size, weight="Bold", anchor="center", width=card.w - 24)
