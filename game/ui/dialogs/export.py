"""Choosing how to export a demo."""

import math
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.support.declare import Knob
from game.files.demos.reader import Demo
from game.files.storage import folder
from game.play.jobs import Job
from game.ui.dialogs.basic import Ask, Dialog, Wait
from game.ui.dialogs.demo_frame import DemoFrame
from game.ui.dialogs.number import ask_number
from game.ui.export.order import LONGEST_CAPTION, SUFFIXES, USUAL_SIZES, Order
from game.ui.export.own_exports import export_own
from game.ui.layout import columns, take_top
from game.ui.panels.captions import Captions
from game.ui.shell import Shell
from game.ui.theme import BUTTON_HEIGHT, SLIDER_HEIGHT, SMALL
from game.ui.widgets.buttons import cycler, picker
from game.ui.widgets.slider import slider

_FORMATS = ("MP4 video", "GIF animation", "CSV of the moves")
_SHOWS = ("The whole screen", "A short clip of the board")
_SIZES = ((640, 360), (960, 540), (1280, 720), (1920, 1080))
_ROW, _NOTE, _BETWEEN = 36, 44, 24
_STEP = 0.5  # seconds


class ExportDialog(Dialog):
    width = 760

    def __init__(self, shell: Shell, demo: Demo, name: str, overlays: tuple[str, ...] | None) -> None:
        super().__init__(shell, "Export")
        self._demo, self._name, self._overlays = demo, name, overlays
        self._longest = max(math.ceil(demo.duration / _STEP), 1) * _STEP
        self._start, self._end = 0.0, self._longest
        self._suffix = SUFFIXES[0]
        self._size = USUAL_SIZES[self._suffix]
        self._as_clip, self._caption = False, ""
        self.frames = DemoFrame(demo.path, overlays), DemoFrame(demo.path, overlays)
        self.gui.focus = "Export"

    @property
    def busy(self) -> bool:
        return any(frame.busy for frame in self.frames)

    @property
    def _clip(self) -> tuple[str, str] | None:
        return (self._caption, "") if self._as_clip and self._suffix in USUAL_SIZES else None

    def update(self, seconds: float, deadline: float) -> None:
        for frame, at in zip(self.frames, (self._start, self._end), strict=True):
            frame.seek(at)

    def height(self, width: float) -> float:
        return 2 * _ROW + _frame_height(width) + SLIDER_HEIGHT + _NOTE + BUTTON_HEIGHT + 34

    def body(self, rect: FRect) -> None:
        self._choices(take_top(rect, 2 * _ROW, 8))
        self._ends(take_top(rect, _frame_height(rect.w) + 8 + SLIDER_HEIGHT, 6))
        self.footer(rect, "Export", partial(self.finish, self._export))
        self.gui.canvas.paragraph(f"It goes in {folder('exports')}", rect, SMALL, self.gui.canvas.theme.muted)

    def _choices(self, rect: FRect) -> None:
        gui, (left, right) = self.gui, columns(rect, 2, _BETWEEN)
        cycler(gui, take_top(left, _ROW), "Format", _FORMATS, SUFFIXES.index(self._suffix), self._set_format)
        if self._suffix in USUAL_SIZES:
            names = [f"{width}×{height}" for width, height in _SIZES]
            cycler(gui, left, "Size", names, _SIZES.index(self._size), self._set_size)
            cycler(gui, take_top(right, _ROW), "Show", _SHOWS, self._as_clip, self._set_clip)
        if self._clip:
            picker(gui, right, "Caption", self._caption or "Its title", self._ask_caption)

    def _ends(self, rect: FRect) -> None:
        captions, ask = Captions(*self._clip) if self._clip else None, partial(ask_number, self.shell)
        ends = ("From", self._start, self._set_start), ("To", self._end, self._set_end)
        for place, frame, end in zip(columns(rect, 2, _BETWEEN), self.frames, ends, strict=True):
            title, value, set_to = end
            frame.draw(self.gui, take_top(place, _frame_height(rect.w), 8), captions)
            longest = self._longest
            knob = Knob(title, title, "seconds into the demo", 0, longest, _STEP, (0, longest), "s")
            slider(self.gui, place, knob, value, set_to, ask, f"{value:g} s")

    def _set_format(self, index: int) -> None:
        self._suffix = SUFFIXES[index]
        self._size = USUAL_SIZES.get(self._suffix, self._size)

    def _set_size(self, index: int) -> None:
        self._size = _SIZES[index]

    def _set_clip(self, index: int) -> None:
        self._as_clip = bool(index)

    def _ask_caption(self) -> None:
        accept, note = partial(setattr, self, "_caption"), "Shown above the board."
        self.shell.open(Ask(self.shell, "Caption", self._caption, accept, note, LONGEST_CAPTION))

    def _set_start(self, seconds: float) -> None:
        self._start = min(seconds, self._end - _STEP)

    def _set_end(self, seconds: float) -> None:
        self._end = max(seconds, self._start + _STEP)

    def _export(self) -> None:
        shell, size = self.shell, self._size if self._suffix in USUAL_SIZES else None
        target, span, theme = Path(f"demo{self._suffix}"), (self._start, self._end), shell.preferences.theme
        order = Order(self._demo.path, target, size, *span, self._overlays, theme, clip=self._clip)
        job = Job[Path](lambda job: export_own(order, self._name, job.report))
        shell.open(Wait(shell, "Exporting", job, lambda path: shell.say(f"Saved {path}")))


def _frame_height(width: float) -> float:
    return (width - _BETWEEN) / 2 * 9 / 16
