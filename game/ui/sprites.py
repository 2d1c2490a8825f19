"""Smooth-edged pieces, rendered once and cached. Sizes here are in pixels."""

import io
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

import font_source_sans_pro
import pygame
from pygame import Rect, Surface

from game.ui.theme import Colour

Weight = Literal["", "Semibold", "Bold"]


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
    return sprite


@cache
def _icon_source(name: str) -> str:
    return files("assets").joinpath("icons", f"{name}.svg").read_text("utf-8")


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


@lru_cache(maxsize=96)
def font(size: int, weight: Weight) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(font_source_sans_pro.font_files_otf[f"SourceSansPro{weight}"], max(size, 1))


def _printable(text: str) -> str:
    """SDL refuses NUL and lone surrogates, both of which file names and pasted text can hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()


@lru_cache(maxsize=3000)
def label(text: str, size: int, colour: Colour, weight: Weight = "") -> Surface:
    """One line of text."""
    line = _printable(text[:400]).replace("\n", " ")
    face = font(size, weight)
    if not face.size(line)[0]:  # SDL refuses it, and in the tiniest fonts even a space has no width
        return Surface((face.size(" ")[0], face.get_height()), pygame.SRCALPHA)
    return face.render(line, True, colour)


@lru_cache(maxsize=3000)
def fitted(text: str, size: int, weight: Weight, width: int) -> tuple[str, int]:
    """The text and size that fit the width: a little smaller if that is enough, else cut with an ellipsis."""
    text = _printable(text[:400])
    for smaller in range(size, int(size * 0.84) - 1, -1):
        if font(smaller, weight).size(text)[0] <= width:
            return text, smaller
    face = font(size, weight)
    text = text[: len(text) * width // max(face.size(text)[0], 1) + 4] if width > 0 else ""
    while text and face.size(text + "…")[0] > width:
        text = text[:-1]
    return text.rstrip() + "…", size


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, weight: Weight, width: int) -> tuple[str, ...]:
    """Lines that fit the width. A word that is too long for one, such as a path, is split."""
    face, lines = font(size, weight), []
    for paragraph in _printable(text[:6000]).splitlines():
        line = ""
        for word in paragraph.split(" "):
            if line and face.size(f"{line} {word}")[0] > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while len(line) > 1 and (needed := face.size(line)[0]) > width:
                cut = max(1, len(line) * width // needed - 1)
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)
