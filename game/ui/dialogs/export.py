"""Choosing how to export a demo."""

import math
from functools import partial

from pygame import FRect

from agents.support.declare import Knob
from game.files.demos.reader import Demo
from game.files.storage import blaming, folder, unused_path
from game.play.jobs import Job
from game.ui.dialogs.basic import Dialog, Wait
from game.ui.dialogs.number import ask_number
from game.ui.export.order import SUFFIXES, USUAL_SIZES, Order
from game.ui.export.process import export_apart
from game.ui.layout import take_top
from game.ui.shell import Shell
from game.ui.theme import BUTTON_HEIGHT, SLIDER_HEIGHT, SMALL
from game.ui.widgets.buttons import cycler
from game.ui.widgets.slider import slider

_FORMATS = ("MP4 video", "GIF animation", "CSV of the moves")
_SIZES = ((640, 360), (960, 540), (1280, 720), (1920, 1080))
_ROW, _NOTE = 36, 44
_STEP = 0.5  # seconds


class ExportDialog(Dialog):
    def __init__(self, shell: Shell, demo: Demo, name: str, overlays: tuple[str, ...] | None) -> None:
        super().__init__(shell, "Export")
        self._demo, self._name, self._overlays = demo, name, overlays
        self._longest = max(math.ceil(demo.duration / _STEP), 1) * _STEP
        self._start, self._end = 0.0, self._longest
        self._suffix = SUFFIXES[0]
        self._size = USUAL_SIZES[self._suffix]
        self.gui.focus = "Export"

    def height(self, width: float) -> float:
        return 2 * _ROW + 2 * (SLIDER_HEIGHT + 4) + _NOTE + BUTTON_HEIGHT + 20

    def body(self, rect: FRect) -> None:
        gui = self.gui
        cycler(gui, take_top(rect, _ROW), "Format", _FORMATS, SUFFIXES.index(self._suffix), self._set_format)
        row = take_top(rect, _ROW, 4)
        if self._suffix in USUAL_SIZES:
            names = [f"{width}×{height}" for width, height in _SIZES]
            cycler(gui, row, "Size", names, _SIZES.index(self._size), self._set_size)
        for title, value, set_to in (
            ("From", self._start, self._set_start),
            ("To", self._end, self._set_end),
        ):
            knob = Knob(
                title, title, "seconds into the demo", 0, self._longest, _STEP, (0, self._longest), "s"
            )
            slider(
                gui,
                take_top(rect, SLIDER_HEIGHT, 4),
                knob,
                value,
                set_to,
                partial(ask_number, self.shell),
                f"{value:g} s",
            )
        self.footer(rect, "Export", partial(self.finish, self._export))
        gui.canvas.paragraph(f"It goes in {folder('exports')}", rect, SMALL, gui.canvas.theme.muted)

    def _set_format(self, index: int) -> None:
        self._suffix = SUFFIXES[index]
        self._size = USUAL_SIZES.get(self._suffix, self._size)

    def _set_size(self, index: int) -> None:
        self._size = _SIZES[index]

    def _set_start(self, seconds: float) -> None:
        self._start = min(seconds, self._end - _STEP)

    def _set_end(self, seconds: float) -> None:
        self._end = max(seconds, self._start + _STEP)

    def _export(self) -> None:
        shell, size = self.shell, self._size if self._suffix in USUAL_SIZES else None

        def work(job: Job[str]) -> str:
            target, theme = unused_path(folder("exports"), self._name, self._suffix), shell.preferences.theme
            with blaming(target.parent, "written"):
                target.parent.mkdir(parents=True, exist_ok=True)
            export_apart(
                Order(self._demo.path, target, size, self._start, self._end, self._overlays, theme),
                job.report,
            )
            return f"Saved {target}"

        shell.open(Wait(shell, "Exporting", Job(work), shell.say))
