"""A whole snapshot with no controls, as matches, demos and videos show it."""

from pygame import FRect

from game.play.snapshot import Snapshot
from game.ui.gui import Gui
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.panels.chart import CHART_HEIGHT, chart_panel
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.formula import last_step
from game.ui.panels.scoreboard import SCORE_HEIGHT, banner, detail_panel, score_panel
from game.ui.stage import Stage
from game.ui.theme import BODY, BOTTOM_PANEL, GAP, PADDING, SIDE_PANEL, SMALL


def spectate(gui: Gui, rect: FRect, stage: Stage, snapshot: Snapshot, headroom: float = 0) -> None:
    """`headroom` is left free above the boards."""
    canvas, area = gui.canvas, rect.copy()
    if snapshot.scoreboard or snapshot.counters:
        _side(gui, take_right(area, SIDE_PANEL, GAP), snapshot)
    take_top(area, headroom)
    if snapshot.counters and snapshot.panes:
        body = take_bottom(area, BOTTOM_PANEL, GAP)
        canvas.panel(body)
        body = inset(body, PADDING, 8)
        head = take_top(body, 26, 4)
        canvas.text("Last step", take_left(head, 72).midleft, SMALL, canvas.theme.muted)
        last_step(canvas, head, body, stage.view(snapshot.level), snapshot)
    stage.draw(gui, area, snapshot)
    if snapshot.scoreboard:
        banner(canvas, area, snapshot.scoreboard)


def _side(gui: Gui, side: FRect, snapshot: Snapshot) -> None:
    canvas = gui.canvas
    if snapshot.chart:
        chart_panel(canvas, take_bottom(side, CHART_HEIGHT + 30, GAP), snapshot.chart)
    if snapshot.scoreboard:
        score_panel(canvas, take_top(side, SCORE_HEIGHT, GAP), snapshot.scoreboard)
        detail_panel(canvas, side, snapshot.scoreboard)
    elif snapshot.counters:
        canvas.panel(side)
        area = inset(side, PADDING, 12)
        names = [pane.actors[0].name for pane in snapshot.panes if pane.actors]
        canvas.text(
            " and ".join(names), take_top(area, 26, 8).midleft, BODY + 2, weight="Semibold", width=area.w
        )
        counters_row(canvas, take_top(area, COUNTERS_HEIGHT, 16), snapshot.counters)
        canvas.paragraph(snapshot.level.lesson, area, SMALL, canvas.theme.muted)
