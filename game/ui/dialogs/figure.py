"""Exports what is on show, for a slide or a spreadsheet."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from pygame import FRect

from agents.values.estimates import Estimates
from game.files.storage import folder, write_new
from game.files.values import values_csv
from game.play.slides.slide import Viewpoint
from game.play.snapshot import Snapshot
from game.ui.dialogs.basic import Dialog, Option, option_height, option_row
from game.ui.export.figures import board_figure, chart_figure
from game.ui.layout import columns, take_top
from game.ui.shell import Shell
from game.ui.theme import THEMES
from game.ui.widgets.buttons import cycler
from game.worlds.problem import Problem

_FORMATS = ("SVG", "PDF", "PNG")
_ROW, _GAP = 34, 10


class ExportFigure(Dialog):
    width = 520

    def __init__(
        self,
        shell: Shell,
        name: str,
        snapshot: Snapshot,
        viewpoint: Viewpoint,
        problem: Problem | None,
        with_q: bool,
    ) -> None:
        """`with_q` is false where only states have values."""
        super().__init__(shell, "Export")
        self._name, self._format = name, 0
        self._theme = list(THEMES).index(shell.preferences.theme)
        chart, estimates = snapshot.chart, snapshot.panes[0].estimates

        def draw_board(suffix: str, theme: str) -> bytes:
            return board_figure(_stilled(snapshot), suffix, theme, replace(viewpoint, chosen=None))

        board = partial(self._figure, "board", draw_board)
        self._options = [Option("The board", board, "As you see it, with the overlays that are on.")]
        if chart and any(series.points for series in chart.series):
            draw = partial(chart_figure, chart, counters=snapshot.counters)
            self._options.append(Option("The chart", partial(self._figure, "chart", draw), f"{chart.title}."))
        if problem and estimates:
            table = partial(
                self._write,
                "values",
                ".csv",
                lambda: values_csv(problem, problem.listing(_fixed(estimates)), with_q),
            )
            about = "Each state's value, best actions and Q." if with_q else "Each state's value."
            self._options.append(Option("The values", table, about, note="CSV"))
        self.gui.focus = self._options[0].label

    def height(self, width: float) -> float:
        return _ROW + _GAP + sum(map(option_height, self._options))

    def body(self, rect: FRect) -> None:
        gui, themes = self.gui, [name.capitalize() for name in THEMES]
        left, right = columns(take_top(rect, _ROW, _GAP).inflate(-24, 0), 2, 28)
        cycler(gui, left, "Format", _FORMATS, self._format, partial(setattr, self, "_format"))
        cycler(gui, right, "Theme", themes, self._theme, partial(setattr, self, "_theme"))
        for option in self._options:
            row = take_top(rect, option_height(option))
            option_row(gui, row, option.label, option, partial(self.finish, option.action))

    def _figure(self, what: str, draw: Callable[[str, str], bytes]) -> None:
        suffix = f".{_FORMATS[self._format].lower()}"
        self._write(what, suffix, partial(draw, suffix, list(THEMES)[self._theme]))

    def _write(self, what: str, suffix: str, make: Callable[[], bytes]) -> None:
        shell, title = self.shell, f"{self._name} {what}"
        shell.say(f"Exporting the {what}…")
        shell.errand(
            lambda: write_new(folder("exports"), title, suffix, make()),
            lambda path: shell.say(f"Saved {path}"),
        )


def _fixed(estimates: Estimates) -> Estimates:
    """Training goes on while the file is made."""
    return estimates if estimates.computed else estimates.copy()


def _stilled(snapshot: Snapshot) -> Snapshot:
    """With no pace, nothing is caught halfway through a move. A step too quick to see leaves no marks."""
    panes = (
        replace(
            pane,
            estimates=pane.estimates and _fixed(pane.estimates),
            step_detail=pane.step_detail if snapshot.pace else None,
        )
        for pane in snapshot.panes
    )
    return replace(snapshot, panes=tuple(panes), pace=0.0)
