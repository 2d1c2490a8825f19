"""The side panels of a match: its score, and the story so far."""

from pygame import FRect, Vector2

from game.play.snapshot import Scoreboard, Table
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import centred, columns, inset, take_left, take_right, take_top
from game.ui.theme import BODY, HUGE, LARGE, PADDING, SMALL, mix
from game.ui.walker import draw_walker
from game.ui.widgets.scroll import scrolling

SCORE_HEIGHT, METER_HEIGHT, STRIP_HEIGHT = 150, 36, 56
_ROW, _PIP, _BLOCKS = 22, 19, 20


def score_panel(canvas: Canvas, rect: FRect, board: Scoreboard) -> None:
    theme, y = canvas.theme, rect.y + 42
    canvas.panel(rect)
    canvas.text(":", (rect.centerx, y - 4), HUGE * 0.7, theme.muted, anchor="center")
    for side, name, role, wins in zip((-1, 1), board.names, board.roles, board.wins, strict=True):
        x, colour = rect.centerx + side * rect.w * 0.31, theme.role(role)
        draw_walker(canvas, Vector2(x, y - 4), 19, role, Vector2(-side, 0))
        canvas.text(name, (x, y + 32), BODY, colour, "Semibold", "center", rect.w * 0.3)
        canvas.text(str(wins), (rect.centerx + side * 36, y), HUGE, colour, "Semibold", "center", 52)
    _pips(canvas, Vector2(rect.centerx, rect.y + 100), board)
    canvas.text(board.note, (rect.centerx, rect.bottom - 22), SMALL, anchor="center", width=rect.w - 24)


def score_strip(canvas: Canvas, rect: FRect, board: Scoreboard, solo: bool) -> None:
    """All of a match's panels in one line, which leaves the window to the boards."""
    theme = canvas.theme
    canvas.panel(rect)
    middle = centred(rect, 220, rect.h)
    words = FRect(rect.x + PADDING, rect.y, middle.x - rect.x - PADDING, rect.h)
    head, *rest = (*board.detail, "")
    canvas.text(head.lstrip("#"), (words.x, rect.y + 18), BODY + 1, None, "Semibold", width=words.w)
    canvas.text(rest[-2] if rest[1:] else "", (words.x, rect.y + 39), SMALL, theme.muted, width=words.w)
    if solo:
        canvas.text(board.note, middle.center, LARGE - 1, theme.gold, "Semibold", "center", middle.w)
    else:
        score = f"{board.wins[0]} : {board.wins[1]}"
        canvas.text(score, (middle.centerx, rect.y + 20), LARGE + 6, None, "Semibold", "center")
        _pips(canvas, Vector2(middle.centerx, rect.y + 44), board)
        for side, role in zip((-1, 1), board.roles, strict=True):
            draw_walker(
                canvas, Vector2(middle.centerx + 70 * side, rect.centery), 17, role, Vector2(-side, 0)
            )
    if board.meter:
        meter_panel(
            canvas, inset(FRect(middle.topright, (rect.right - middle.right, rect.h)), 8, 10), *board.meter
        )


def _pips(canvas: Canvas, middle: Vector2, board: Scoreboard) -> None:
    """One for each round: a square if the person won it, a disc if the rival did, and a dash for a draw."""
    theme = canvas.theme
    for index in range(board.rounds):
        at = middle + Vector2((index - (board.rounds - 1) / 2) * _PIP, 0)
        if index >= len(board.winners):
            canvas.disc(at, 6, mix(theme.line, theme.muted, 0.4), 1.5)
        elif (winner := board.winners[index]) is None:
            canvas.icon("minus", at, 12, theme.muted)
        else:
            canvas.box(FRect(at.x - 6, at.y - 6, 12, 12), theme.role(board.roles[winner]), 2 + 4 * winner)


def detail_panel(gui: Gui, rect: FRect, board: Scoreboard) -> None:
    """Paragraphs, of which one that begins with # is a heading; then the tables."""
    canvas, theme = gui.canvas, gui.canvas.theme
    canvas.panel(rect)
    name = f"story {board.serial} {len(board.winners)} {board.detail[:1]}"  # each page starts at its top
    with scrolling(gui, name, inset(rect, PADDING, 12), focusable=True) as rest:
        for text in board.detail:
            if text.startswith("#"):
                ink = theme.text if board.winner is None else theme.role(board.roles[board.winner])
                canvas.text(text[1:], take_top(rest, 26, 2).midleft, BODY + 3, ink, "Semibold", width=rest.w)
            else:
                take_top(rest, canvas.paragraph(text, rest, SMALL, theme.muted), 6)
        for table in board.tables:
            if table.rows:
                _table(canvas, rest, table, board)


def meter_panel(canvas: Canvas, rect: FRect, label: str, share: float) -> None:
    theme, area = canvas.theme, inset(rect, PADDING, 11)
    canvas.panel(rect)
    canvas.text(label, take_left(area, 48).midleft, SMALL, None, "Semibold", width=46)
    canvas.text(f"{share:.0%}", take_right(area, 42).midright, SMALL, None, "Semibold", "midright", 40)
    for index, block in enumerate(columns(area, _BLOCKS, 2)):
        lit = index < share * _BLOCKS
        canvas.box(block, mix(theme.gold, theme.bad, index / _BLOCKS) if lit else theme.raised, 2)


def _table(canvas: Canvas, rest: FRect, table: Table, board: Scoreboard) -> None:
    """The winning cell of a row is bold, and in its side's colour."""
    theme, inks = canvas.theme, [canvas.theme.role(role) for role in board.roles]
    longest = max(canvas.measure(label, SMALL) for label in (table.title, *(row.label for row in table.rows)))
    labels = rest.w * (0.46 if longest > 0.2 * rest.w or len(board.tables) > 1 else 0.2)  # tables line up
    head, order = take_top(rest, _ROW + 4, 3), -1 if table.first else 1
    canvas.fill(FRect(head.x, head.bottom, head.w, 1), theme.line)
    canvas.text(table.title, take_left(head, labels).midleft, SMALL, None, "Semibold", width=labels)
    for place, name, ink in zip(columns(head, 2, 6)[::order], board.names, inks, strict=True):
        short = name if canvas.measure(name, SMALL, "Semibold") <= place.w else name.partition(" ")[0]
        canvas.text(short, place.midright, SMALL, ink, "Semibold", "midright", place.w)
    for row in table.rows:
        line = take_top(rest, _ROW)
        canvas.text(row.label, take_left(line, labels).midleft, SMALL, theme.muted, width=labels)
        for side, place in enumerate(columns(line, 2, 6)[::order]):
            won = row.winner == side
            ink = inks[side] if won else theme.text
            canvas.text(
                row.cells[side], place.midright, SMALL, ink, "Bold" if won else "", "midright", place.w
            )
    take_top(rest, 6)
