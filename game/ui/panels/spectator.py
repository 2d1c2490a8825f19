"""A whole snapshot with no controls, as matches, demos and videos show it."""

from pygame import FRect

from game.play.snapshot import Scoreboard, Snapshot
from game.ui.gui import Gui
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.panels.banner import banner
from game.ui.panels.chart import CHART_HEIGHT, chart_panel
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.formula import last_step
from game.ui.panels.scoreboard import METER_HEIGHT, SCORE_HEIGHT, detail_panel, meter_panel, score_panel
from game.ui.stage import Stage
from game.ui.theme import BODY, BOTTOM_PANEL, GAP, PADDING, SIDE_PANEL, SMALL
from game.ui.views.picker import Choose


def spectate(
    gui: Gui, rect: FRect, stage: Stage, snapshot: Snapshot, headroom: float = 0, choose: Choose | None = None
) -> None:
    """`headroom` is left free above the boards."""
    canvas, area = gui.canvas, rect.copy()
    side = take_right(area, SIDE_PANEL, GAP) if snapshot.scoreboard or snapshot.counters else None
    take_top(area, headroom)
    if snapshot.counters and snapshot.panes:
        body = take_bottom(area, BOTTOM_PANEL, GAP)
        canvas.panel(body)
        body = inset(body, PADDING, 8)
        head = take_top(body, 26, 4)
        canvas.text("Last step", take_left(head, 72).midleft, SMALL, canvas.theme.muted)
        last_step(canvas, head, body, stage.view(snapshot.level), snapshot)
    stage.draw(gui, area, snapshot, choose=choose)
    if snapshot.scoreboard:
        banner(canvas, area, snapshot.scoreboard)
    if side:
        _side(gui, side, stage, snapshot)


def _match(gui: Gui, side: FRect, stage: Stage, snapshot: Snapshot, board: Scoreboard) -> None:
    score_panel(gui.canvas, take_top(side, SCORE_HEIGHT, GAP), board)
    if board.meter:
        meter_panel(gui.canvas, take_top(side, METER_HEIGHT, GAP), *board.meter)
    # The rules show in the countdown and the result after the round; in between, what the agent thinks.
    last = len(snapshot.panes) - 1
    under_way = last >= 0 and not board.banner and not board.between_rounds
    if not (under_way and stage.view(snapshot.level, last).aside(gui, side, snapshot, snapshot.panes[last])):
        detail_panel(gui, side, board)


def _side(gui: Gui, side: FRect, stage: Stage, snapshot: Snapshot) -> None:
    canvas = gui.canvas
    if snapshot.chart:
        chart_panel(
            canvas,
            take_bottom(side, min(CHART_HEIGHT + 30, 0.3 * side.h), GAP),
            snapshot.chart,
            snapshot.counters,
        )
    if snapshot.scoreboard:
        _match(gui, side, stage, snapshot, snapshot.scoreboard)
    elif snapshot.counters:
        canvas.panel(side)
        area = inset(side, PADDING, 12)
        names = [pane.actors[0].name for pane in snapshot.panes if pane.actors]
        canvas.text(
            " and ".join(names), take_top(area, 26, 8).midleft, BODY + 2, weight="Semibold", width=area.w
        )
        counters_row(canvas, take_top(area, COUNTERS_HEIGHT, 16), snapshot.counters)
        canvas.paragraph(snapshot.level.lesson, area, SMALL, canvas.theme.muted)
