"""The learning curve."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from pygame import FRect, Surface

from game.play.snapshot import Chart, Series
from game.ui.canvas import Canvas
from game.ui.layout import inset, take_bottom, take_left, take_top
from game.ui.numbers import count, rounded
from game.ui.theme import PADDING, SMALL, TINY, Colour, Theme, mix

CHART_HEIGHT = 170
_BEFORE_EDIT_SHARE = 0.25
_LONGEST_LINEAR = 100  # episodes


def chart_panel(canvas: Canvas, rect: FRect, chart: Chart) -> None:
    canvas.panel(rect)
    place = canvas.pixels(inset(rect, PADDING - 2, 8))
    canvas.surface.blit(_rendered(chart, place.size, canvas.scale, canvas.theme), place)


@lru_cache(maxsize=2)
def _rendered(chart: Chart, size: tuple[int, int], scale: float, theme: Theme) -> Surface:
    canvas = Canvas(Surface((max(size[0], 1), max(size[1], 1)), depth=32), theme, scale)
    canvas.surface.fill(theme.panel)
    area = inset(canvas.area, 2, 0)
    canvas.text(chart.title, take_top(area, 22).midleft, SMALL, theme.muted, width=area.w)
    _key(canvas, take_top(area, 18, 8), chart)
    drawn = [series for series in chart.series if series.points]
    if drawn:
        _plot(canvas, area, drawn, chart.best, chart.unit)
    else:
        canvas.text("No episode has finished yet", area.center, SMALL, theme.muted, anchor="center")
    return canvas.surface


def _colour(theme: Theme, series: Series) -> Colour:
    colour = theme.good if series.greedy else theme.role(series.role)
    return mix(colour, theme.panel, 0.5) if series.before_edit else colour


def _dotted(series: Series) -> bool:
    """Dots tell the second line from the first without colour."""
    return series.greedy or series.role != "agent"


def _key(canvas: Canvas, rect: FRect, chart: Chart) -> None:
    theme, left, y = canvas.theme, rect.x, rect.centery
    named = [series for series in chart.series if not series.before_edit]
    for series in named:
        canvas.line((left, y), (left + 12, y), _colour(theme, series), 2)
        if _dotted(series):
            canvas.disc((left + 6, y), 3, _colour(theme, series))
        left = (
            canvas.text(
                series.label, (left + 16, y), TINY, theme.muted, width=(rect.w - 50) / len(named) - 24
            ).right
            + 9
        )
    if chart.best is not None:
        canvas.dashed((left, y), (left + 13, y), theme.text, 1, 3)
        label = "best possible" if rect.right - left > 84 else "best"
        canvas.text(label, (left + 17, y), TINY, theme.muted, width=rect.right - left - 17)


def _range(drawn: list[Series], best: float | None) -> tuple[float, float]:
    """A few disastrous first episodes are cut off, or they would flatten the rest."""
    values = np.concatenate([np.array(series.points)[:, 1] for series in drawn])
    wandering = [np.array(series.points)[:, 1] for series in drawn if not series.greedy] or [values]
    lowest, early = np.quantile(np.concatenate(wandering), (0.02, 0.3))
    high, lately = float(values.max()), min(returns[-len(returns) // 3 :].min() for returns in wandering)
    low = float(min(max(lowest, high - 5 * (high - lately)), early))
    if best is not None:
        low, high = min(low, best), max(high, best)
    low = min(low, high - 0.25 * abs(high))
    return (low, high) if high - low > 1e-9 else (low - 1, high + 1)


def _plot(canvas: Canvas, area: FRect, drawn: list[Series], best: float | None, unit: str) -> None:
    theme, (low, high) = canvas.theme, _range(drawn, best)
    axis, labels = take_bottom(area, 18, 2), take_left(area, 36, 5)

    def height(value: float) -> float:
        return area.bottom - area.h * min(max((value - low) / (high - low), 0), 1)

    canvas.line(area.bottomleft, area.bottomright, theme.line)
    marks = [
        (high if best is None else best, theme.muted if best is None else theme.text),
        (low, theme.muted),
    ]
    for value, colour in marks[: 1 + (area.bottom - height(marks[0][0]) > 14)]:
        canvas.text(
            rounded(value), (labels.right, height(value)), TINY, colour, anchor="midright", width=labels.w + 2
        )
    last = max(series.points[-1][0] for series in drawn)
    after, edited = area.copy(), any(series.before_edit for series in drawn)
    if edited:
        _lines(canvas, take_left(after, area.w * _BEFORE_EDIT_SHARE), drawn, True, height)
        canvas.dashed(after.topleft, after.bottomleft, theme.line, 1, 3)
    logarithmic = _lines(canvas, after, drawn, False, height)
    origin = (
        "edit" if edited else count(min(series.points[0][0] for series in drawn))
    ) + ", log scale" * logarithmic
    canvas.text(origin, (after.x - 10 * edited, axis.centery), TINY, theme.muted)
    unit = unit.removesuffix("s") if last == 1 else unit
    canvas.text(f"{count(last, 1e5)} {unit}", axis.midright, TINY, theme.muted, anchor="midright")
    if best is not None:
        canvas.dashed((after.x, height(best)), (after.right, height(best)), theme.text, 1, 4)


def _lines(
    canvas: Canvas, place: FRect, drawn: list[Series], before_edit: bool, height: Callable[[float], float]
) -> bool:
    """Returns whether episodes are on a log scale, as they are once a linear one would hide the learning."""
    group = [series for series in drawn if series.before_edit == before_edit]
    first = min((series.points[0][0] for series in group), default=0)
    span = max(max((series.points[-1][0] for series in group), default=0) - first, 1)
    stretch = math.log1p if span > _LONGEST_LINEAR else float
    for series in group:
        colour = _colour(canvas.theme, series)
        points = [
            (place.x + place.w * stretch(max(x - first, 0)) / stretch(span), height(y))
            for x, y in series.points
        ]
        canvas.curve(points, colour)
        for point in points[:: -max(len(points) // 6, 1)] if _dotted(series) else points[-1:]:
            canvas.disc(point, 2.5, colour)
    return span > _LONGEST_LINEAR
