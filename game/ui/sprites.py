"""Smooth-edged pieces, rendered once and cached. Sizes here are in pixels."""

import io
from functools import cache, lru_cache

import pygame
from pygame import Rect, Surface

from assets import ASSETS
from game.ui.shapes import Cells, Markup, Pasted, Turned, depicting
from game.ui.theme import Colour


def hex_of(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def svg(body: str, width: int, height: int) -> Surface:
    """Render SVG elements given in pixel coordinates."""
    width, height = max(width, 1), max(height, 1)
    source = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>'
    return _load(source, width, height)


def _load(source: str, width: int, height: int) -> Surface:
    loaded = pygame.image.load_sized_svg(io.BytesIO(source.encode()), (width, height))
    # SDL blends quickly only from its own channel order, and `convert_alpha` would need a window.
    sprite = Surface(loaded.get_size(), pygame.SRCALPHA)
    sprite.blit(loaded, (0, 0), special_flags=pygame.BLEND_RGBA_MAX)
    return depicting(sprite, Markup(source))


def paste(sprite: Surface, piece: Surface, at: Rect | tuple[float, float]) -> Rect:
    """Make one sprite part of another."""
    depicting(sprite, Pasted(piece, (int(at[0]), int(at[1]))))
    return sprite.blit(piece, at)


def turned(sprite: Surface, degrees: float) -> Surface:
    """Anticlockwise."""
    square = degrees % 90 == 0
    result = (
        pygame.transform.rotate(sprite, degrees) if square else pygame.transform.rotozoom(sprite, degrees, 1)
    )
    return depicting(result, Turned(sprite, degrees))


def stretched(picture: Surface, size: tuple[int, int], blended: bool = False) -> Surface:
    """Each of the picture's pixels becomes a cell."""
    smooth = blended or size[0] < 1.5 * picture.width
    scale = pygame.transform.smoothscale if smooth else pygame.transform.scale
    return depicting(scale(picture, size), Cells(picture, blended))


@cache
def _icon_source(name: str) -> str:
    return ASSETS.joinpath("icons", f"{name}.svg").read_text("utf-8")


@lru_cache(maxsize=1500)
def icon(name: str, size: int, colour: Colour, degrees: int = 0) -> Surface:
    """Turned clockwise."""
    source = (
        _icon_source(name).replace("currentColor", hex_of(colour)).replace("rotate(0", f"rotate({degrees}")
    )
    return _load(source, max(size, 1), max(size, 1))


@lru_cache(maxsize=512)
def disc(diameter: int, colour: Colour, outline: int = 0) -> Surface:
    """Filled, or a ring of that thickness."""
    paint = (
        f'fill="none" stroke="{hex_of(colour)}" stroke-width="{outline}"'
        if outline
        else f'fill="{hex_of(colour)}"'
    )
    middle = diameter / 2
    return svg(
        f'<circle cx="{middle}" cy="{middle}" r="{middle - outline / 2}" {paint}/>', diameter, diameter
    )


def fill(surface: Surface, colour: Colour, area: Rect | tuple[int, int, int, int]) -> None:
    # Unclipped, pygame shifts a rectangle that starts off the surface instead of cutting it.
    surface.fill(colour, surface.get_clip().clip(area))


def paint_box(surface: Surface, area: Rect, colour: Colour, corner: int, edge: int) -> None:
    """A rounded rectangle, filled if `edge` is 0."""
    x, y, width, height = area
    across, down = width - 2 * corner, height - 2 * corner
    fill(surface, colour, (x + corner, y, across, edge or corner))
    fill(surface, colour, (x + corner, y + height - (edge or corner), across, edge or corner))
    fill(surface, colour, (x, y + corner, edge or width, down))
    if edge:
        fill(surface, colour, (x + width - edge, y + corner, edge, down))
    for right, low in ((0, 0), (1, 0), (0, 1), (1, 1)) if corner else ():
        place, quarter = (
            (x + right * (width - corner), y + low * (height - corner)),
            (right * corner, low * corner),
        )
        surface.blit(disc(2 * corner, colour, min(edge, corner)), place, (quarter, (corner, corner)))


@lru_cache(maxsize=400)
def box(size: tuple[int, int], colour: Colour, corner: int, edge: int) -> Surface:
    sprite = Surface(size, pygame.SRCALPHA)
    sprite.fill((*colour, 0))
    paint_box(sprite, sprite.get_rect(), colour, corner, edge)
    return sprite


@lru_cache(maxsize=16)
def fade(size: tuple[int, int], colour: Colour, downward: bool) -> Surface:
    """From clear to the solid colour."""
    sprite, (width, height) = Surface(size, pygame.SRCALPHA), size
    for row in range(height):
        opacity = min(round(300 * (row + 1) / height), 255)
        sprite.fill((*colour, opacity), (0, row if downward else height - 1 - row, width, 1))
    return sprite
