"""Reshape a level while the agent goes on learning it."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.keys import Command, Key
from game.ui.layout import take_bottom, take_left, take_right, take_top
from game.ui.library.document import Document
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.panels.bars import CHIP_HEIGHT, chip_row
from game.ui.panels.chart import chart_panel
from game.ui.panels.status import PILL_ROOM, status_pill
from game.ui.screens.editor.catalogue import editor_for
from game.ui.screens.editor.editor import Remark
from game.ui.screens.editor.puzzle_page import PuzzlePage
from game.ui.screens.editor.side import side_panel
from game.ui.screens.level_screen import LevelScreen
from game.ui.shell import Shell
from game.ui.theme import BODY, BOTTOM_PANEL, GAP, SIDE_PANEL
from game.ui.widgets.buttons import chip_width


class Edit(LevelScreen):
    tab = Key.EDIT

    def __init__(self, shell: Shell, go: Navigator, filing: Filing, document: Document) -> None:
        super().__init__(shell, go, filing, document)
        self.editor = editor_for(self)
        self.puzzle_page = PuzzlePage(self, self.editor.stocked)
        self.editor.pages["Puzzle"] = self.puzzle_page.draw

    @property
    def busy(self) -> bool:
        return super().busy or self.editor.busy or self.puzzle_page.busy

    def entered(self) -> None:
        self.editor.opened()

    def closed(self) -> None:
        self.editor.closed()

    def update(self, seconds: float, deadline: float) -> None:
        self.editor.update()
        self.puzzle_page.update(showing=self.editor.page == "Puzzle")
        super().update(seconds, deadline)

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return self.editor.mouse_hints()

    def commands(self) -> list[Command]:
        return [
            *self.editor.commands(),
            Command(Key.SAVE, partial(self.filing.save_level, self.document)),
            Command(Key.RUN, self.live.toggle_pause, "Run" if self.live.pacer.paused else "Pause"),
            *self.editor.level_page.commands(),
            *self.puzzle_page.commands(),
            *self.shared_commands(),
            Command(Key.BACK, self._back, "Back"),
        ]

    def travel(self, back: bool) -> None:
        self.editor.cancel()
        super().travel(back)

    def _back(self) -> None:
        """Out of a stroke, then out of the panel, and then out of the editor."""
        if self.editor.cancel():
            return
        if self.gui.focus in (None, self.view.name):
            self.go.watch(self.document)
        self.gui.focus = None

    def body(self, rect: FRect) -> None:
        gui, live = self.gui, self.live
        snapshot = self.snapshot = self.document.snapshot()
        side, top = take_right(rect, SIDE_PANEL, GAP), take_top(rect, CHIP_HEIGHT, GAP)
        self.editor.tray(rect)
        if snapshot.chart and self.editor.page != "Puzzle":  # which needs the room
            chart_panel(gui.canvas, take_bottom(side, BOTTOM_PANEL, GAP), snapshot.chart, snapshot.counters)
        side_panel(self.editor, side)
        chip_row(gui, top, chips := self.chips())
        take_left(top, sum(chip_width(gui.canvas, key.cap, label) + 7 for key, label, _, _ in chips))
        status = take_bottom(rect, PILL_ROOM)
        self.document.stage.draw(gui, rect, snapshot, live)
        status_pill(gui.canvas, status, live)
        if remark := self.editor.remark():
            _show(gui.canvas, remark, top, rect)


def _show(canvas: Canvas, remark: Remark, spare: FRect, board: FRect) -> None:
    """Beside the overlays' chips if there is room, where it hides no cell."""
    theme = canvas.theme
    rect = FRect(0, 0, canvas.measure(remark.text, BODY, "Semibold") + 52, CHIP_HEIGHT)
    rect.topright = spare.topright if rect.w <= spare.w else (board.centerx + rect.w / 2, board.y - 6)
    fill, ink = (theme.bad, theme.on_accent) if remark.serious else (theme.raised, theme.text)
    canvas.box(rect, fill, rect.h / 2)
    canvas.icon("warning", (rect.x + 21, rect.centery), 17, ink)
    canvas.text(remark.text, (rect.x + 37, rect.centery), BODY, ink, "Semibold")
