"""The roads, lights and cars from above. The main road runs to the right, and the side street up."""

from functools import lru_cache
from typing import NamedTuple

from pygame import FRect, Surface, Vector2

from game.ui import sprites
from game.ui.canvas import Blank, Canvas
from game.ui.theme import THEMES, WHITE, Colour, Theme, mix
from game.worlds.finite.traffic.junction import LONGEST_QUEUE, MAIN

# Lengths are in places: the room that one car takes in a queue. Place 0 is the first behind the stop line.
_SIDE = LONGEST_QUEUE + 6.0  # of the whole picture
_CROSSING = Vector2(LONGEST_QUEUE + 2.6, 3.4)  # its middle, from the top left
_ROAD, _STOP_LINE = 1.5, 1.05  # a road's width, and the line's distance from the middle
_FIRST = _STOP_LINE + 0.6
ENTRANCE, ACROSS, EXIT = LONGEST_QUEUE + 1.6, -2 * _FIRST + 0.4, -_FIRST - 4.1  # both ends are out of sight
_HEADINGS = (Vector2(1, 0), Vector2(0, -1))

_BRIGHT = THEMES["dark"]  # lamps and tarmac are the same in both themes
RED, AMBER, GREEN = range(3)
LAMPS = (_BRIGHT.bad, _BRIGHT.gold, _BRIGHT.good)
_TARMAC: Colour = (58, 62, 74)
_PAINTS = ("#e8564a", "#4d8df0", "#f2c14e", "#eceff4", "#54c08a", "#b283ee", "#f08c3c")
_TREES = ((0.9, 1.0, 0.55), (1.9, 0.8, 0.4), (14.8, 1.1, 0.7), (15.2, 7.6, 0.5), (14.7, 14.6, 0.62))


class Street(NamedTuple):
    rect: FRect  # a square

    @property
    def unit(self) -> float:
        return self.rect.w / _SIDE

    def at(self, road: int, place: float, aside: float = 0.0) -> Vector2:
        """`aside` is toward the corner between the two queues."""
        offset = _CROSSING - _HEADINGS[road] * (_FIRST + place) - _HEADINGS[1 - road] * aside
        return self.rect.topleft + offset * self.unit

    def road(self, road: int) -> FRect:
        rect, (x, y), width = self.rect, self.at(road, -_FIRST), _ROAD * self.unit
        across = FRect(rect.x, y - width / 2, rect.w, width)
        return across if road == MAIN else FRect(x - width / 2, rect.y, width, rect.h)

    @property
    def block(self) -> FRect:
        """The open ground between the two queues."""
        right, top = self.at(MAIN, 0.9, _ROAD + 0.9)
        margin = 0.4 * self.unit
        return FRect(self.rect.x + margin, top, right - self.rect.x - margin, self.rect.bottom - margin - top)


def draw_ground(canvas: Canvas, street: Street) -> None:
    place = canvas.pixels(street.rect)
    canvas.surface.blit(_ground(canvas.blank, place.w, canvas.theme), place)


@lru_cache(maxsize=4)
def _ground(blank: Blank, pixels: int, theme: Theme) -> Surface:
    canvas = blank((pixels, pixels), theme, 1.0)
    street = Street(canvas.area)
    unit, grass = street.unit, mix(theme.panel, theme.good, 0.16)
    canvas.fill(canvas.area, theme.background)
    canvas.box(canvas.area, grass, unit / 2)
    for x, y, radius in _TREES:
        at = Vector2(x, y) * unit
        canvas.disc(at + (unit / 9,) * 2, radius * unit, mix(grass, (0, 0, 0), 0.22))
        canvas.disc(at, radius * unit, mix(grass, theme.good, 0.35))
        canvas.disc(at - (radius * unit / 4,) * 2, radius * unit / 2, mix(grass, theme.good, 0.48))
    for road in range(2):
        canvas.fill(street.road(road).inflate(unit / 2, unit / 2), mix(theme.line, theme.muted, 0.3))
    for road in range(2):
        canvas.fill(street.road(road), _TARMAC)
    marking = mix(_TARMAC, WHITE, 0.3)
    for road in range(2):
        for place in range(1, LONGEST_QUEUE + 1):
            for side in (-1, 1):
                ends = (street.at(road, place - 0.5, side * reach) for reach in (0.5, 0.66))
                canvas.line(next(ends), next(ends), marking, unit / 18)
        chevron = [street.at(road, ACROSS - 0.5 - 0.3 * (not aside), aside) for aside in (-0.3, 0, 0.3)]
        for end in chevron[::2]:
            canvas.line(end, chevron[1], marking, unit / 9)
    return canvas.surface


def draw_signal(canvas: Canvas, street: Street, road: int, lit: int) -> None:
    """Its lamps are in their usual order, so that colour is not all that tells them apart."""
    unit = street.unit
    ends = (street.at(road, _STOP_LINE - _FIRST, side * (_ROAD / 2 - 0.12)) for side in (-1, 1))
    canvas.line(next(ends), next(ends), LAMPS[lit], unit / 6)
    housing = FRect(0, 0, 0.8 * unit, 2.1 * unit)
    housing.center = street.at(road, -0.2, -2.15) if road == MAIN else street.at(road, 0.6, -1.55)
    canvas.box(housing, (16, 17, 22), unit / 3)
    for lamp, colour in enumerate(LAMPS):
        at = (housing.centerx, housing.centery + (lamp - 1) * 0.64 * unit)
        if lamp == lit:
            canvas.disc(at, 0.5 * unit, colour, opacity=0.25)
        canvas.disc(at, 0.26 * unit, colour if lamp == lit else mix(_TARMAC, colour, 0.08))


def draw_car(
    canvas: Canvas, street: Street, road: int, place: float, number: int, opacity: float = 1
) -> None:
    """Its `number` decides its paint."""
    paint = _PAINTS[(number * number // 3 + 2 * number + 3 * road) % len(_PAINTS)]
    canvas.sprite(_car(max(canvas.px(street.unit), 2), paint, road), street.at(road, place), opacity=opacity)


@lru_cache(maxsize=64)
def _car(size: int, paint: str, road: int) -> Surface:
    body = (
        '<g fill="#14151a"><rect x="17" y="21" width="17" height="58" rx="4"/>'
        '<rect x="64" y="21" width="17" height="58" rx="4"/></g>'
        f'<path d="M16 25h60q19 1 19 17v16q0 16-19 17H16q-11 0-11-13V38q0-13 11-13z" fill="{paint}"/>'
        '<g fill="#1b2433"><path d="M56 33l12-3q7 20 0 40l-12-3z"/>'
        '<path d="M28 34l-9-2q-4 18 0 36l9-2z"/></g>'
        '<rect x="30" y="33" width="24" height="34" rx="4" fill="#fff" opacity="0.22"/>'
        '<g fill="#fff6c8"><circle cx="88" cy="36" r="4"/><circle cx="88" cy="64" r="4"/></g>'
    )
    car = sprites.svg(f'<g transform="scale({size / 100})">{body}</g>', size, size)
    return sprites.turned(car, 90 * road)
