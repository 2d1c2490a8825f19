"""What is drawn over the cells to explain a step or a round."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from pygame import FRect, Surface, Vector2, surfarray
from pygame.constants import SRCALPHA

from agents.support.arrays import Bools
from game.play.snapshot import Pane, StepDetail, Trail
from game.ui import sprites
from game.ui.canvas import Canvas
from game.ui.numbers import brief
from game.ui.theme import INK, THEMES, TINY, WHITE, Colour
from game.ui.views.maze.camera import Frame
from game.ui.views.maze.specials import look_of
from game.worlds.env import Observation
from game.worlds.finite.maze.grid import Grid
from game.worlds.finite.maze.rules import ACTIONS

_BRIGHT = THEMES["dark"]
_MOST_UPDATES, _MOST_SEGMENTS, _MOST_COSTS = 300, 600, 6
_MOST_PORTALS = 8
_TAG_PLACES = ((0, -0.37), (0.15, -0.12), (0, 0.37), (-0.15, 0.12))  # each action on a line of its own
_MOST_DOTS = 300


def outline(
    canvas: Canvas, frame: Frame, cell: tuple[float, ...], colour: Colour, thickness: float = 2.5
) -> None:
    """Dark on the inside, so that it shows on every colour of the map."""
    rect = frame.rect(cell)
    rect.inflate_ip(max(9 - rect.w, 0), max(9 - rect.h, 0))
    thickness = min(thickness, rect.w / 7)
    canvas.box(rect, INK, rect.w * 0.1, thickness + 1)
    canvas.box(rect, colour, rect.w * 0.1, thickness)


def shade(canvas: Canvas, frame: Frame, mask: Bools, colour: Colour, opacity: float) -> None:
    """Cover the cells of a flat mask."""
    part = mask.reshape(frame.shape)[frame.rows, frame.columns]
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    if not len(rows):
        return
    part = part[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]  # blending is the dear part
    small = Surface(part.shape[::-1], SRCALPHA)
    small.fill((*colour, 0))
    surfarray.pixels_alpha(small)[:] = part.T * np.uint8(255 * opacity)
    size = max(round(part.shape[1] * frame.size), 1), max(round(part.shape[0] * frame.size), 1)
    corner = frame.rect((frame.rows.start + int(rows[0]), frame.columns.start + int(columns[0]))).topleft
    canvas.sprite(sprites.stretched(small, size), corner, "topleft")


def draw_fog(canvas: Canvas, frame: Frame, grid: Grid, revealed: Sequence[Observation]) -> None:
    """Hide all other cells, leaving a dot on each so that they can be counted."""
    hidden = np.ones(len(grid.kind), bool)
    hidden[[grid.number(cell) for cell in revealed]] = False
    shade(canvas, frame, hidden, canvas.theme.background, 1.0)
    dots = np.argwhere(hidden.reshape(frame.shape)[frame.rows, frame.columns])
    for row, column in dots.tolist() if len(dots) <= _MOST_DOTS else ():
        canvas.disc(
            frame.centre((frame.rows.start + row, frame.columns.start + column)), 3, canvas.theme.line
        )
    canvas.box(canvas.units(FRect(frame.window)), canvas.theme.line, 6, 1)


def draw_step_detail(
    canvas: Canvas, frame: Frame, grid: Grid, step_detail: StepDetail, origin: tuple[float, ...] | None
) -> None:
    """Every cell that the step updated, and every path that it simulated."""
    for row in step_detail.rows[:_MOST_UPDATES]:
        if (cell := grid.position(row)) != origin:
            outline(canvas, frame, cell, _BRIGHT.violet, 2)
    for index, path in enumerate(step_detail.paths[:24]):
        spread = Vector2(index % 5 - 2, index // 5 % 5 - 2) * frame.units * 0.05
        points = [frame.centre(grid.position(row)) + spread for row in path]
        if points:
            canvas.curve(points, WHITE, 1.5)
            canvas.disc(points[-1], max(frame.units * 0.045, 1.5), WHITE)
    if origin is not None:
        outline(canvas, frame, origin, WHITE)


def draw_portals(canvas: Canvas, frame: Frame, grid: Grid) -> None:
    """Where each teleport lands. One that stands alone is joined to its landing; a whole cliff is not."""
    for cell, sources in grid.teleports[:_MOST_PORTALS]:
        assert isinstance(cell.then, tuple)
        colour, corner = look_of(cell, False, _BRIGHT)[1], Vector2(0.33, -0.33) * frame.units
        landing = frame.centre(cell.then) + corner
        for source in sources if len(sources) <= 2 else ():
            canvas.dashed(frame.centre(grid.position(source)) + corner, landing, colour, 1.5)
        canvas.disc(landing, frame.units * 0.12, INK)
        canvas.icon("portal", landing, frame.units * 0.19, colour)


def draw_trails(canvas: Canvas, frame: Frame, trails: tuple[Trail, ...]) -> None:
    width = min(max(frame.units * 0.08, 2), 7)
    for index, trail in enumerate(trails):
        spread = Vector2(1, 1) * (index - (len(trails) - 1) / 2) * frame.units * 0.26
        steps = _straight_runs(trail.cells)[:_MOST_SEGMENTS]
        for colour, thickness in ((INK, width + 2.5), (_BRIGHT.role(trail.role), width)):
            for start, end in steps:
                canvas.line(frame.centre(start) + spread, frame.centre(end) + spread, colour, thickness)


def draw_painted(canvas: Canvas, frame: Frame, arrows: dict[str, str], pane: Pane) -> None:
    """A player's arrows. They move to a corner wherever the creature or its trail may be."""
    walking = any(actor.steps for actor in pane.actors) or bool(pane.trails)
    for place, name in arrows.items():
        if name in ACTIONS and (found := re.fullmatch(r"(\d{1,4}),(\d{1,4})", place)):
            rect = frame.rect(cell := (int(found[1]), int(found[2])))
            aside = walking or any(actor.pose == cell for actor in pane.actors)
            at = Vector2(rect.center) + Vector2(0.3, -0.3) * rect.w * aside
            size = rect.w * (0.16 if aside else 0.27)
            canvas.disc(at, size + 1.5, INK)
            canvas.disc(at, size, _BRIGHT.gold)
            canvas.icon("arrow", at, size * 1.35, INK, 90 * ACTIONS.index(name))


def draw_mistakes(canvas: Canvas, frame: Frame, trails: tuple[Trail, ...]) -> None:
    for trail in trails:
        for (cell, action), cost in sorted(trail.costs().items(), key=lambda each: each[1])[-_MOST_COSTS:]:
            _mistake(canvas, frame, cell, action, cost)


def _straight_runs(cells: Sequence[Observation]) -> list[tuple[Observation, Observation]]:
    """Moves in one direction are joined, since each joint shows as a bump."""
    runs: list[tuple[Observation, Observation]] = []
    heading = None
    for start, end in pairwise(cells):
        if start != end:
            before, heading = heading, (end[0] - start[0], end[1] - start[1])
            runs.append((runs.pop()[0] if heading == before else start, end))
    return list(dict.fromkeys(runs))


def _mistake(canvas: Canvas, frame: Frame, cell: tuple[float, ...], action: int, cost: float) -> None:
    at = frame.centre(cell) + Vector2(_TAG_PLACES[action]) * frame.units
    text = brief(-cost) if frame.units >= 30 else ""
    tag = FRect(0, 0, 17 + (canvas.measure(text, TINY, "Bold") + 3) * bool(text), 17)
    tag.center = at.x, at.y
    tag.clamp_ip(canvas.units(FRect(frame.window)))
    canvas.box(tag, (196, 44, 32), 8)
    canvas.icon("pointer", (tag.x + 8.5, tag.centery), 11, WHITE, 90 * action)
    canvas.text(text, (tag.x + 15, tag.centery), TINY, WHITE, "Bold")
