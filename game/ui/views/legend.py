"""The key to a colour map."""

from functools import lru_cache

import pygame
from pygame import FRect, Surface

from game.ui.canvas import Canvas
from game.ui.colour_maps import ColourMap, Scale
from game.ui.numbers import count, rounded
from game.ui.theme import TINY

LEGEND_WIDTH = 56


@lru_cache(maxsize=16)
def _gradient(colours: ColourMap, size: tuple[int, int]) -> Surface:
    bar = Surface((1, len(colours.rgb)), depth=32)
    pygame.surfarray.blit_array(bar, colours.rgb[None, ::-1])
    return pygame.transform.smoothscale(bar, size)


def legend(canvas: Canvas, rect: FRect, scale: Scale) -> None:
    bar = canvas.pixels(FRect(rect.x, rect.y, 10, max(rect.h, 1)))
    canvas.surface.blit(_gradient(scale.colours, bar.size), bar)
    high, low = (count(end, 1000) if scale.logarithmic else rounded(end) for end in (scale.high, scale.low))
    for text, y in ((high, rect.y + 7), (scale.label, rect.centery), (low, rect.bottom - 7)):
        canvas.text(text, (rect.x + 15, y), TINY + 1, canvas.theme.muted, width=rect.w - 15)
