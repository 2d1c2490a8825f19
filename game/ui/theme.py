"""Colours, sizes and timings. Sizes are in layout units: pixels in a 1280×720 window."""

from dataclasses import dataclass, replace
from functools import lru_cache

Colour = tuple[int, int, int]

DESIGN_SIZE = (1280, 720)
SMALLEST_WINDOW = (1024, 600)
MARGIN, GAP, PADDING = 16, 10, 16
TOP_BAR, HINT_BAR, SIDE_PANEL, BOTTOM_PANEL = 54, 44, 296, 129
RADIUS, CONTROL_RADIUS, BUTTON_HEIGHT, SLIDER_HEIGHT = 12, 8, 32, 41
ROW_HEIGHT = 30
TINY, SMALL, BODY, LARGE, TITLE, HUGE = 12, 14, 15, 20, 24, 60

FRAME_SECONDS = 1 / 60
BLUR_SECONDS = 0.06  # figures and colours that change more often than this cannot be read, so are not redrawn
TOAST_SECONDS, POP_SECONDS, GLIDE_SECONDS = 4.0, 0.9, 0.22

WHITE: Colour = (255, 255, 255)
INK: Colour = (14, 17, 24)  # on bright fills, in both themes


@dataclass(frozen=True)
class Theme:
    background: Colour
    panel: Colour
    raised: Colour
    line: Colour
    text: Colour
    muted: Colour
    accent: Colour
    on_accent: Colour
    gold: Colour
    bad: Colour
    good: Colour
    violet: Colour
    wall: Colour
    floor: Colour  # also a cell that was never visited

    def role(self, role: str) -> Colour:
        return {"agent": self.accent, "partner": self.violet, "human": self.gold}.get(role, self.muted)


THEMES = {
    "dark": Theme(
        background=(13, 15, 20),
        panel=(23, 26, 35),
        raised=(38, 43, 56),
        line=(54, 60, 77),
        text=(236, 239, 246),
        muted=(152, 160, 179),
        accent=(106, 153, 255),
        on_accent=INK,
        gold=(255, 196, 87),
        bad=(255, 118, 102),
        good=(104, 222, 152),
        violet=(196, 150, 255),
        wall=(66, 73, 93),
        floor=(31, 36, 49),
    ),
    "light": Theme(
        background=(232, 235, 241),
        panel=(255, 255, 255),
        raised=(214, 220, 232),
        line=(180, 188, 205),
        text=(18, 22, 33),
        muted=(80, 89, 109),
        accent=(36, 92, 222),
        on_accent=WHITE,
        gold=(178, 108, 0),
        bad=(200, 48, 34),
        good=(12, 126, 68),
        violet=(122, 62, 204),
        wall=(128, 137, 158),
        floor=(251, 252, 254),
    ),
}


@lru_cache(maxsize=2)
def miniature(theme: Theme) -> Theme:
    """For cells too small to have a shape, where a grey wall would be lost among the map's blues."""
    dark = theme.background[0] < 128
    return replace(theme, wall=(6, 7, 10) if dark else INK, floor=theme.line if dark else theme.floor)


@lru_cache(maxsize=512)
def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`share` of the way from the first colour to the second, and never past either."""
    share = min(max(share, 0.0), 1.0)
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
