"""The key to a colour map."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from game.ui import sprites
from game.ui.canvas import Canvas
from game.ui.colour_maps import ColourMap, Scale
from game.ui.layout import rows, take_bottom
from game.ui.numbers import brief, count
from game.ui.theme import TINY
from game.ui.widgets.figures import size_to_fit

LEGEND_WIDTH = 56
_TALL_ENOUGH_FOR_GUESSES = 70


@lru_cache(maxsize=16)
def _gradient(colours: ColourMap, size: tuple[int, int]) -> Surface:
    bar = Surface((1, len(colours.rgb)), depth=32)
    pygame.surfarray.blit_array(bar, colours.rgb[None, ::-1])
    return sprites.stretched(bar, size, blended=True)


def _ends(scale: Scale) -> tuple[str, str]:
    if scale.logarithmic:
        return count(scale.high, 1000), count(scale.low, 1000)
    largest = max(abs(scale.high), abs(scale.low))
    return brief(scale.high, largest), brief(scale.low, largest)


def legend(canvas: Canvas, rect: FRect, scale: Scale) -> None:
    theme, rect = canvas.theme, rect.copy()
    if scale.guesses and rect.h >= _TALL_ENOUGH_FOR_GUESSES:
        key = take_bottom(rect, 14, 8)
        low_shade, high_shade = scale.shades(np.array(scale.guesses)).tolist()
        for half, shade in zip(
            rows(FRect(key.topleft, (10, key.h)), 2, 0), (high_shade, low_shade), strict=True
        ):
            canvas.fill(half, scale.colours.faint(theme.floor)[shade])
        canvas.box(FRect(key.topleft, (10, key.h)).inflate(2, 2), theme.line, 2, 1)
        canvas.text("guess", (key.x + 15, key.centery), TINY + 1, theme.muted, width=key.w - 15)
    bar = canvas.pixels(FRect(rect.x, rect.y, 10, max(rect.h, 1)))
    canvas.surface.blit(_gradient(scale.colours, bar.size), bar)
    high, low = _ends(scale)
    top, middle, bottom = (scale.label, high, "") if scale.high == scale.low else (high, scale.label, low)
    for text, y in ((top, rect.y + 7), (middle, rect.centery), (bottom, rect.bottom - 7)):
        size = size_to_fit(canvas, text, TINY + 1, rect.w - 11)
        canvas.text(text, (rect.x + 14, y), size, theme.muted)
