"""The tray under the board: brushes, shapes, their options, and what a press will do."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from pygame import FRect, Surface

from agents.support.declare import Knob, knobs
from game.ui.canvas import Canvas
from game.ui.gui import Control
from game.ui.keys import Key
from game.ui.layout import columns, inset, take_left, take_right, take_top
from game.ui.numbers import plain
from game.ui.screens.editor.pen import Pen
from game.ui.screens.editor.preview import Look, brush_look
from game.ui.screens.editor.tool import KINDS, SHAPES
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BODY, CONTROL_RADIUS, SMALL, TINY, Theme, mix
from game.ui.widgets.buttons import cycler, switch
from game.ui.widgets.slider import slider
from game.worlds.finite.maze.level import MAX_SIDE, Cell

_REWARD = replace(knobs(Cell)["reward"], step=0.1, slider=(-5, 5))
_WIND = Knob("strength", "Wind", "cells pushed upward; negative is downward", -MAX_SIDE, MAX_SIDE, 1, (-4, 4))
_TIPS = {
    "floor": "Erases. So does the right button, with any brush.",
    "reward": "A cell of any value, which ends the episode or lets it go on",
    "teleport": "Paint the entrance, then pick where it leads",
    "wind": "Fills a whole column, and pushes the agent up or down it",
    "vase": "Costs the agent nothing to break. In a puzzle, it must stay whole.",
    "fill": "Covers a connected area of cells that are alike",
    "pan": "Drag to move a zoomed maze. The middle button always does.",
}


def instruction(pen: Pen) -> tuple[str, str]:
    """What a press does now, and a second line."""
    tool, noun = pen.tool, "floor" if pen.erasing else pen.tool.noun
    if pen.aiming:
        return "Now pick where it leads", "Click or Enter on the target. Esc cancels."
    if pen.tracing:
        return f"Pen down: arrows paint {noun}", f"{Key.PEN.cap} or Enter lifts it."
    if pen.anchor is not None and tool.shape in ("line", "rectangle"):
        finish = "Enter draws it, Del erases it" if pen.by_key else "Let go to draw it"
        return f"{tool.shape.capitalize()} of {noun}", f"{finish}. Esc cancels."
    if tool.shape == "pan":
        return "Drag to move the maze", "The wheel zooms. Choose a brush to draw again."
    if tool.kind == "wind":
        return f"Fill columns with {noun}", "Wind blows through a whole column. Right click or Del calms it."
    if tool.moves_start:
        return "Move the start", "Click or Enter on its new cell."
    if tool.shape == "paint":
        return f"Paint {noun}", "Click, drag or Enter. Right click or Del erases."
    if tool.shape == "fill":
        return f"Fill with {noun}", "Click or Enter in the area. Right click erases it."
    return f"Draw a {tool.shape} of {noun}", "Drag, or press Enter at each end."


@lru_cache(maxsize=64)
def _tile(
    words: tuple[str, str, str],
    look: Look,
    active: bool,
    hovered: bool,
    size: tuple[int, int],
    scale: float,
    theme: Theme,
) -> Surface:
    """`words` are its name, its key and its value. The active one is outlined, as well as coloured."""
    canvas = Canvas(Surface(size, depth=32), theme, scale)
    rect, (label, cap, value) = canvas.area, words
    canvas.surface.fill(theme.panel)
    fill = mix(theme.panel, theme.accent, 0.24) if active else mix(theme.panel, theme.raised, 0.55)
    canvas.box(rect, mix(fill, theme.text, 0.08) if hovered else fill, CONTROL_RADIUS)
    if active:
        canvas.box(rect, theme.accent, CONTROL_RADIUS, 2)
    canvas.icon(look[0], (rect.centerx, 29), min(rect.w * 0.46, 26), look[1], look[2])
    ink, at = theme.text if active else theme.muted, (rect.centerx, rect.bottom - 12)
    canvas.text(label, at, TINY + 0.5, ink, "Semibold" if active else "", "center", rect.w - 2)
    canvas.text(cap, (6, 11), TINY, theme.accent, "Bold")
    canvas.text(value, (rect.right - 5, 11), TINY - 1, theme.text, "Semibold", "midright", rect.w - 18)
    return canvas.surface


class Palette:
    def __init__(self, screen: LevelScreen, pen: Pen) -> None:
        self._screen, self._gui, self._pen, self._tool = screen, screen.gui, pen, pen.tool

    def choose(self, name: str) -> None:
        """A brush or a shape. A line that has been begun can still change its brush."""
        tool = self._tool
        if name in SHAPES or tool.shape == "paint" or self._pen.aiming:
            self._pen.cancel()
        if name in KINDS:
            tool.kind, tool.shape = name, "paint" if tool.shape == "pan" else tool.shape
        elif name in SHAPES:
            tool.shape = name
        self._gui.focus = None  # the arrows go back to the cursor

    def draw(self, rect: FRect) -> None:
        canvas, tool, theme = self._gui.canvas, self._tool, self._gui.canvas.theme
        canvas.panel(rect)
        area = inset(rect, 9, 8)
        row = take_top(area, 62, 6)
        brushes = take_left(row, (row.w - 17) * len(KINDS) / (len(KINDS) + len(SHAPES)), 17)
        canvas.fill(FRect(row.x - 9, row.y + 8, 1, row.h - 16), theme.line)
        for cap, kind, place in zip(Key.BRUSH.chords, KINDS, columns(brushes, len(KINDS), 4), strict=True):
            self._tile_of_tool(place, kind, cap, kind == tool.kind, brush_look(tool, kind, theme))
        for shape, place in zip(SHAPES, columns(row, len(SHAPES), 4), strict=True):
            cap = Key.SHAPE.cap * (shape == tool.next_shape)
            self._tile_of_tool(place, shape, cap, shape == tool.shape, (shape, theme.text, 0))
        take_left(area, 7)
        options, width = self._options(), min(176.0, area.w * 0.215)
        for option, place in zip(options, [take_right(area, width, 6) for _ in options][::-1], strict=True):
            canvas.box(place.inflate(0, 3), mix(theme.panel, theme.background, 0.6), CONTROL_RADIUS)
            option(inset(place, 11, 1))
        headline, detail = instruction(self._pen)
        ink = theme.gold if self._pen.aiming or self._pen.by_key else theme.text
        canvas.text(headline, (area.x, area.y + 10), BODY + 2, ink, "Semibold", width=area.w)
        canvas.text(detail, (area.x, area.y + 31), SMALL, theme.muted, width=area.w)

    def _tile_of_tool(self, rect: FRect, name: str, cap: str, active: bool, look: Look) -> None:
        gui, canvas = self._gui, self._gui.canvas
        choose = partial(self.choose, name)
        hovered = gui.add(Control(f"tool {name}", rect, choose, focusable=False, tip=_TIPS.get(name, "")))
        value = plain(self._tool.reward, signed=True) if name == "reward" else ""
        place, words = canvas.pixels(rect), (name.capitalize(), cap, value)
        canvas.surface.blit(
            _tile(words, look, active, hovered, place.size, canvas.scale, canvas.theme), place
        )

    def _options(self) -> list[Callable[[FRect], None]]:
        tool = self._tool
        by_kind: dict[str, list[Callable[[FRect], None]]] = {
            "start": [partial(self._switch, "Several", "several")],
            "reward": [partial(self._slider, _REWARD, "reward"), self._then],
            "teleport": [partial(self._slider, _REWARD, "fare")],
            "wind": [partial(self._slider, _WIND, "strength")],
        }
        solid = [partial(self._switch, "Solid", "solid")] if tool.shape == "rectangle" else []
        return [*by_kind.get(tool.kind, []), *solid]

    def _slider(self, knob: Knob, name: str, rect: FRect) -> None:
        set_to = partial(setattr, self._tool, name)
        slider(self._gui, rect, knob, getattr(self._tool, name), set_to, self._screen.ask_number)

    def _switch(self, label: str, name: str, rect: FRect) -> None:
        switch(self._gui, rect, label, getattr(self._tool, name), partial(setattr, self._tool, name))

    def _then(self, rect: FRect) -> None:
        tool = self._tool
        cycler(
            self._gui, rect, "Then", ("Continues", "Ends"), tool.ends, lambda i: setattr(tool, "ends", i > 0)
        )
