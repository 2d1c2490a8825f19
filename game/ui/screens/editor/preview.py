"""What the editor draws on the board: the stroke to come, a teleport's aim and cut-off areas."""

import numpy as np
from pygame import FRect

from agents.support.arrays import Bools, Ints
from game.ui.canvas import Canvas
from game.ui.numbers import count
from game.ui.screens.editor.tool import Tool
from game.ui.theme import INK, SMALL, Colour, Theme
from game.ui.views.maze.board import TRIANGLES
from game.ui.views.maze.camera import Frame
from game.ui.views.maze.marks import shade
from game.ui.views.maze.specials import look_of
from game.ui.widgets.tips import floating
from game.worlds.finite.maze.brushes import BrushKind
from game.worlds.finite.maze.level import Cell, Position

Look = tuple[str, Colour, int]  # an icon, its colour and its turn
_MOST_ICONS = 250


def brush_look(tool: Tool, kind: BrushKind, theme: Theme) -> Look:
    """Special cells look as they do on the board."""
    if kind == "reward":
        cell = Cell(reward=tool.reward, then="end" if tool.ends else "continue")
        return *look_of(cell, False, theme, "coin" * (tool.ends and tool.reward > 0)), 0
    icon, colour = {
        "wall": ("bricks", theme.muted),
        "floor": ("eraser", theme.text),
        "start": ("start", theme.accent),
        "goal": ("star", theme.gold),
        "pit": ("pit", theme.bad),
        "teleport": ("portal", theme.violet),
        "wind": ("wind", theme.accent),
        "vase": ("vase", theme.violet),
    }[kind]
    return icon, colour, 180 * (kind == "wind" and tool.strength < 0)


def mask_of(cells: Ints, shape: tuple[int, int]) -> Bools:
    mask = np.zeros(shape, np.bool_)
    mask[tuple(cells[(cells < shape).all(axis=1)].T)] = True
    return mask


def ghost(canvas: Canvas, frame: Frame, mask: Bools, tool: Tool, erasing: bool) -> None:
    """The cells that a stroke will cover."""
    look = brush_look(tool, "floor" if erasing else tool.kind, canvas.theme)
    if tool.kind == "wind" or not _stamp(canvas, frame, mask, canvas.theme.panel, 0.9, look, 0.56):
        reach(canvas, frame, mask, tool, 0.75 if tool.kind != "wind" else 0.45)


def reach(canvas: Canvas, frame: Frame, mask: Bools, tool: Tool, opacity: float = 0.45) -> None:
    """A tint, which leaves the cells readable."""
    if tool.kind == "wind":
        mask = np.broadcast_to(mask.any(axis=0), mask.shape)
    colour = canvas.theme.text if tool.kind == "wall" else brush_look(tool, tool.kind, canvas.theme)[1]
    shade(canvas, frame, mask, colour, opacity)


def badge(canvas: Canvas, frame: Frame, cell: Position, tool: Tool, erasing: bool) -> None:
    """The brush in hand, at the cursor's corner, where it hides nothing."""
    icon, colour, degrees = brush_look(tool, "floor" if erasing else tool.kind, canvas.theme)
    rect = frame.rect(cell)
    if rect.colliderect(window := canvas.units(FRect(frame.window))):
        outward = max(13 - frame.units / 4, -2)
        above = rect.top - outward - 8 >= window.top
        at = rect.right + outward, rect.top - outward if above else rect.bottom + outward
        canvas.disc(at, 14, canvas.theme.panel)
        canvas.disc(at, 14, canvas.theme.gold, 1.5)
        canvas.icon(icon, at, 16, colour, degrees)


def cut_off(canvas: Canvas, frame: Frame, mask: Bools) -> None:
    theme, mask = canvas.theme, mask.reshape(frame.shape)
    if not _stamp(canvas, frame, mask, theme.background, 0.62, ("hatch", theme.muted, 0), 0.94):
        shade(canvas, frame, mask, theme.background, 0.62)


def _stamp(
    canvas: Canvas,
    frame: Frame,
    mask: Bools,
    backing: Colour,
    opacity: float,
    look: Look,
    share: float,
) -> bool:
    """An icon on each cell. False, with nothing drawn, if they are too small or too many."""
    part = mask[frame.rows, frame.columns]
    if frame.units < TRIANGLES or np.count_nonzero(part) > _MOST_ICONS:
        return False
    shade(canvas, frame, mask, backing, opacity)
    for row, column in np.argwhere(part).tolist():
        at = frame.centre((row + frame.rows.start, column + frame.columns.start))
        canvas.icon(look[0], at, frame.units * share, look[1], look[2])
    return True


def link(canvas: Canvas, frame: Frame, start: Position, end: Position) -> None:
    tail, head, violet = frame.centre(start), frame.centre(end), canvas.theme.violet
    if start != end:
        inward = (head - tail).normalize() * frame.units * 0.3
        canvas.dashed(tail + inward, head - inward, violet, 2, 7)
        turn = round(inward.as_polar()[1] + 90) % 360
        canvas.icon("arrow", head - inward, 19, INK, turn)
        canvas.icon("arrow", head - inward, 15, violet, turn)


def measure(canvas: Canvas, frame: Frame, anchor: Position, cell: Position) -> None:
    """A tag with the rows and columns that a line or a rectangle spans."""
    text = "×".join(count(abs(here - there) + 1) for here, there in zip(cell, anchor, strict=True))
    tag = FRect(0, 0, canvas.measure(text, SMALL, "Semibold") + 18, 24)
    tag.bottomleft = frame.rect(cell).move(-4, 4).topright
    tag.clamp_ip(canvas.units(FRect(frame.window)))
    floating(canvas, tag)
    canvas.text(text, tag.center, SMALL, weight="Semibold", anchor="center")
