"""How goals, pits and other special cells look."""

from functools import lru_cache
from typing import Literal

import pygame
from pygame import Rect, Surface

from game.play.puzzles.table import name_of
from game.ui import sprites
from game.ui.numbers import reward_label
from game.ui.shapes import Mortar, depicting
from game.ui.theme import INK, Colour, Theme, mix
from game.ui.widgets.figures import digits_in, fitted_label
from game.worlds.finite.maze.brushes import VASE, goal_of
from game.worlds.finite.maze.grid import FIRST_SPECIAL
from game.worlds.finite.maze.level import Cell, MazeLevel
from game.worlds.level import Level

# A cell with no value is solid. Otherwise a badge goes in its corner, or in the band under its top Q value.
Style = Literal["solid", "corner", "band"]
FRAGILE = "vase"  # the name of a cell that breaks when it is entered
_ROUNDING = 0.09  # of a tile's side


def names_of(level: Level) -> tuple[str, ...]:
    """What each kind of cell is called, in the order of `Grid.cells`. Only the goal is a star."""
    assert isinstance(level, MazeLevel)
    if level.puzzle:
        return ("",) * FIRST_SPECIAL + tuple(name_of(level, symbol) for symbol in level.legend)
    goal = goal_of(level)
    return ("",) * FIRST_SPECIAL + tuple(
        FRAGILE if cell == VASE else "coin" * (cell.then == "end" and 0 < cell.reward != goal.reward)
        for cell in level.legend.values()
    )


def look_of(cell: Cell, is_goal: bool, theme: Theme, name: str = "") -> tuple[str, Colour]:
    """An icon and a colour. The icon alone is enough to tell the kinds apart."""
    named = {
        FRAGILE: ("vase", theme.violet),
        "treat": ("treat", theme.good),
        "coin": ("coin", theme.gold),
        "treasure": ("treasure", theme.accent),
        "cliff": ("pit", theme.bad),
        "cat": ("cat", theme.bad),
        "crumb": ("crumb", theme.good),
    }
    if name in named:
        return named[name]
    if cell.then == "end":
        if cell.reward > 0:
            return "star", theme.gold
        return ("flag", theme.gold) if is_goal else ("pit", theme.bad)
    if cell.then == "continue":
        return ("berries", theme.good) if cell.reward > 0 else ("mud", mix(theme.gold, theme.wall, 0.45))
    return "portal", theme.bad if cell.reward <= -10 else theme.violet


def gap_for(size: int) -> int:
    """Pixels between tiles."""
    return 0 if size < 12 else max(round(size * 0.04), 1)


def _tile(size: int, inset: float, paint: str) -> str:
    side = size - gap_for(size) - 2 * inset
    corner = gap_for(size) // 2 + inset
    return f'<rect x="{corner}" y="{corner}" width="{side}" height="{side}" rx="{size * _ROUNDING}" {paint}/>'


@lru_cache(maxsize=256)
def special_tile(
    cell: Cell,
    is_goal: bool,
    size: int,
    labelled: bool,
    style: Style,
    theme: Theme,
    called: str,
    broken: bool = False,
) -> tuple[Surface, Rect | None]:
    """With the place of its reward, if that is written on it."""
    name, colour = ("shards", theme.bad) if broken else look_of(cell, is_goal, theme, called)
    edge = max(size * 0.035, 1)
    fill = sprites.hex_of(mix(theme.panel, colour, 0.08)) if style == "solid" else "none"
    paint = f'fill="{fill}" stroke="{sprites.hex_of(colour)}" stroke-width="{edge}"'
    tile = sprites.svg(_tile(size, edge / 2, paint), size, size)
    reward = reward_label(cell.reward) * labelled
    if style == "solid":
        glyph = sprites.icon(name, round(size * (0.44 if labelled else 0.66)), colour)
        sprites.paste(tile, glyph, glyph.get_rect(center=(size / 2, size * (0.39 if labelled else 0.5))))
        label = fitted_label(reward, round(size * 0.22), theme.text, "Semibold", size * 0.86)
        [place] = digits_in([sprites.paste(tile, label, label.get_rect(center=(size / 2, size * 0.78)))])
        return tile, place if labelled else None
    height = round(size * (0.17 if style == "band" else 0.25 if labelled else 0.55))
    room = size - 2 * round(edge) - gap_for(size) - height * 1.25
    label = fitted_label(
        reward, round(height * (0.85 if style == "band" else 0.74)), theme.text, "Semibold", room
    )
    width = height + (label.get_width() + height // 4) * labelled
    backing = (
        f'<rect width="{width}" height="{height}" rx="{height * 0.3}" fill="{sprites.hex_of(theme.panel)}"/>'
    )
    badge = sprites.svg(backing, width, height)
    glyph = sprites.icon(name, round(height * 0.8), colour)
    sprites.paste(badge, glyph, glyph.get_rect(center=(height / 2, height / 2)))
    sprites.paste(badge, label, label.get_rect(midleft=(height, height / 2)))
    corner = edge + gap_for(size) // 2
    place = sprites.paste(tile, badge, (corner, size * 0.24 if style == "band" else corner))
    return tile, place if labelled else None


@lru_cache(maxsize=8)
def mortar(size: int, count: int, colour: Colour) -> Surface:
    """Covers all of a row of tiles except their rounded faces."""
    face = sprites.svg(_tile(size, 0, 'fill="#000"'), size, size)
    strip = Surface((size * count, size), pygame.SRCALPHA)
    strip.fill((*colour, 255))
    strip.fblits([(face, (index * size, 0)) for index in range(count)], pygame.BLEND_RGBA_SUB)
    gap = gap_for(size)
    return depicting(
        strip, Mortar(colour, Rect(gap // 2, gap // 2, size - gap, size - gap), size * _ROUNDING)
    )


@lru_cache(maxsize=8)
def diagonals(size: int) -> Surface:
    """Parts a cell's four triangles, and hides their jagged edges."""
    paint = f'stroke="{sprites.hex_of(INK)}" stroke-opacity="0.55" stroke-width="{max(size / 60, 1.2)}"'
    return sprites.svg(f'<path d="M0 0L{size} {size}M{size} 0L0 {size}" {paint}/>', size, size)
