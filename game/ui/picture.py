"""Snapshots as pictures, with no window."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pygame
from pygame import Surface

from agents.support.arrays import Array
from game.files.storage import folder, write_new
from game.play.slides.slide import Viewpoint
from game.play.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import inset, take_top
from game.ui.panels.bars import heading
from game.ui.panels.captions import Captions, captioned
from game.ui.panels.spectator import spectate
from game.ui.stage import Stage
from game.ui.theme import MARGIN, THEMES, TOP_BAR


class Painter:
    """Draws snapshots one after another, with the animation between them that the window would show."""

    def __init__(self, size: tuple[int, int], theme: str = "dark", scale: float | None = None) -> None:
        self._canvas = Canvas.blank(size, THEMES[theme], scale)
        self._gui, self._stage = Gui(), Stage()
        self._gui.still = True

    def boards(self, snapshot: Snapshot, seconds: float = 0.0) -> Surface:
        """The boards alone. The surface is reused by the next call."""
        self._begin(seconds)
        self._stage.draw(self._gui, inset(self._canvas.area, MARGIN), snapshot)
        return self._canvas.surface

    def clip(
        self, snapshot: Snapshot, captions: Captions, seconds: float, speed: float = 1.0, ended: bool = False
    ) -> Surface:
        """The boards alone, with captions."""
        self._begin(seconds)
        self._stage.draw(self._gui, captioned(self._canvas, snapshot, captions, speed, ended), snapshot)
        return self._canvas.surface

    def screen(self, snapshot: Snapshot, seconds: float = 0.0) -> Surface:
        """With the title, the score or counters, the curve and the last update."""
        self._begin(seconds)
        area = inset(self._canvas.area, MARGIN, 0)
        area.h -= MARGIN
        subtitle = snapshot.scoreboard.title if snapshot.scoreboard else snapshot.level.title
        heading(self._canvas, take_top(area, TOP_BAR), subtitle, area.right)
        spectate(self._gui, area, self._stage, snapshot)
        return self._canvas.surface

    def _begin(self, seconds: float) -> None:
        self._canvas.surface.fill(self._canvas.theme.background)
        self._gui.begin(self._canvas, seconds)


def draw_boards(canvas: Canvas, snapshot: Snapshot, viewpoint: Viewpoint | None = None) -> None:
    """One still, on a canvas of any kind."""
    gui, stage = Gui(), Stage()
    gui.still = gui.single = True
    if viewpoint:
        stage.view(snapshot.level).look_from(viewpoint, snapshot.level)
    canvas.surface.fill(canvas.theme.background)
    gui.begin(canvas, 0.0)
    stage.draw(gui, inset(canvas.area, MARGIN), snapshot)


def rgb(surface: Surface) -> Array:
    """uint8 (height, width, 3)."""
    return np.frombuffer(bytearray(pygame.image.tobytes(surface, "RGB")), np.uint8).reshape(
        *surface.size[::-1], 3
    )


def save_screenshot(surface: Surface) -> Path:
    return write_new(folder("exports"), "screenshot", ".png", png_bytes(surface))


def png_bytes(surface: Surface) -> bytes:
    pygame.image.save(surface, file := BytesIO(), "picture.png")
    return file.getvalue()
