"""A whole snapshot with no controls, as matches, demos and videos show it."""

from pygame import FRect

from game.play.snapshot import Scoreboard, Snapshot
from game.ui.gui import Gui
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.panels.banner import banner
from game.ui.panels.chart import CHART_HEIGHT, chart_panel
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.formula import last_step
from game.ui.panels.scoreboard import (
    METER_HEIGHT,
    SCORE_HEIGHT,
    STRIP_HEIGHT,
    detail_panel,
    meter_panel,
    score_panel,
    score_strip,
)
from game.ui.stage import Stage
from game.ui.theme import BODY, BOTTOM_PANEL, GAP, PADDING, SIDE_PANEL, SMALL
from game.ui.views.picker import Choose
from game.ui.views.view import Hands


def side_room(stage: Stage, snapshot: Snapshot) -> float:
    """The width that the side panel takes from the boards."""
    wanted = not stage.view(snapshot.level).arena if snapshot.scoreboard else snapshot.counters is not None
    return (SIDE_PANEL + GAP) * wanted


def spectate(
    gui: Gui,
    rect: FRect,
    stage: Stage,
    snapshot: Snapshot,
    headroom: float = 0,
    choose: Choose | None = None,
    hands: Hands | None = None,
) -> None:
    """`headroom` is left free above the boards."""
    canvas, area = gui.canvas, rect.copy()
    side = take_right(area, SIDE_PANEL, GAP) if side_room(stage, snapshot) else None
    take_top(area, headroom)
    solo = side is None and len(snapshot.panes) == 1  # a rival in an arena has a pane of its own
    if snapshot.scoreboard and side is None:
        score_strip(canvas, take_bottom(area, STRIP_HEIGHT, GAP), snapshot.scoreboard, solo)
    if snapshot.counters and snapshot.panes:
        body = take_bottom(area, BOTTOM_PANEL, GAP)
        canvas.panel(body)
        body = inset(body, PADDING, 8)
        head = take_top(body, 26, 4)
        canvas.text("Last step", take_left(head, 72).midleft, SMALL, canvas.theme.muted)
        last_step(canvas, head, body, stage.view(snapshot.level), snapshot)
    stage.draw(gui, area, snapshot, hands, choose)
    if snapshot.scoreboard:
        banner(canvas, area, snapshot.scoreboard, solo)
    if side:
        _side(gui, side, snapshot)


def _match(gui: Gui, side: FRect, board: Scoreboard) -> None:
    score_panel(gui.canvas, take_top(side, SCORE_HEIGHT, GAP), board)
    if board.meter:
        meter_panel(gui.canvas, take_top(side, METER_HEIGHT, GAP), *board.meter)
    detail_panel(gui, side, board)


def _side(gui: Gui, side: FRect, snapshot: Snapshot) -> None:
    canvas = gui.canvas
    if snapshot.chart:
        chart_panel(
            canvas,
            take_bottom(side, min(CHART_HEIGHT + 30, 0.3 * side.h), GAP),
            snapshot.chart,
            snapshot.counters,
        )
    if snapshot.scoreboard:
        _match(gui, side, snapshot.scoreboard)
    elif snapshot.counters:
        canvas.panel(side)
        area = inset(side, PADDING, 12)
        names = [pane.actors[0].name for pane in snapshot.panes if pane.actors]
        canvas.text(
            " and ".join(names), take_top(area, 26, 8).midleft, BODY + 2, weight="Semibold", width=area.w
        )
        counters_row(canvas, take_top(area, COUNTERS_HEIGHT, 16), snapshot.counters)
        canvas.paragraph(snapshot.level.summary, area, SMALL, canvas.theme.muted)
