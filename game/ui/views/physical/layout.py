"""Shares panes out between their worlds and their overlay panels."""

from pygame import FRect

from game.ui.layout import take_bottom, take_right
from game.ui.theme import GAP

_TALL_FROM = 340  # a lower panel puts its map and bars side by side
_TALL_WIDTH, _LOW_WIDTH, _LOW_HEIGHT = 330, 430, 215


def take_overlay_panel(rect: FRect, panes_spanned: int) -> FRect:
    """Every pane gives up the same piece, with estimates or without, so that their worlds line up."""
    if rect.w < 1.3 * rect.h:
        return take_bottom(rect, min(_LOW_HEIGHT, 0.44 * rect.h), GAP)
    tall = rect.h * panes_spanned >= _TALL_FROM
    return take_right(rect, min(_TALL_WIDTH if tall else _LOW_WIDTH, 0.48 * rect.w), GAP)
