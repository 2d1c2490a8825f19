"""The learning curve."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from pygame import FRect, Surface

from game.play.snapshot import Chart, Counters, Series
from game.ui.canvas import Blank, Canvas, Point
from game.ui.layout import inset, take_bottom, take_left, take_top
from game.ui.numbers import brief, count
from game.ui.theme import PADDING, SMALL, TINY, Colour, Theme, mix
from game.ui.widgets.figures import size_to_fit

CHART_HEIGHT = 170
_BEFORE_EDIT_SHARE = 0.25
_SWATCH = 22  # with the gaps around it
_LONGEST_LINEAR = 100  # episodes
_ROOMY = 180  # a plot taller than this, as in a figure, gets a grid with its numbers
_END_LABEL = 95  # the room at each end of the episodes' axis
_AXIS, _BELOW = 16, 6  # heights: of the episodes' labels, and of the marks for points below the range


def chart_panel(canvas: Canvas, rect: FRect, chart: Chart, counters: Counters | None = None) -> None:
    """The axis ends at the `counters`, which are fresher than the curves."""
    canvas.panel(rect)
    area = inset(rect, PADDING - 2, 8)
    place = canvas.pixels(area)
    canvas.surface.blit(_rendered(canvas.blank, chart, place.size, canvas.scale, canvas.theme), place)
    if ends := [series.points[-1][0] for series in chart.series if series.points]:
        reached = [max(ends)] if counters is None or counters.sweeps is not None else counters.each_episodes
        if counters and counters.sweeps is not None and counters.sweeps > max(ends):
            words = f"first {count(max(ends))} {chart.unit}"
        else:
            unit = chart.unit.removesuffix("s") if list(reached) == [1] else chart.unit
            words = f"{' and '.join(map(count, reached))} {unit}"
        at = area.right - 2, area.bottom - _AXIS / 2
        canvas.text(words, at, TINY, canvas.theme.muted, anchor="midright")


@lru_cache(maxsize=2)
def _rendered(blank: Blank, chart: Chart, size: tuple[int, int], scale: float, theme: Theme) -> Surface:
    canvas = blank((max(size[0], 1), max(size[1], 1)), theme, scale)
    canvas.surface.fill(theme.panel)
    area = inset(canvas.area, 2, 0)
    canvas.text(chart.title, take_top(area, 22).midleft, SMALL, theme.muted, width=area.w)
    _key(canvas, take_top(area, 18, 9), chart)
    drawn = [series for series in chart.series if series.points]
    if drawn:
        _plot(canvas, area, drawn, chart.best)
    else:
        for down, line in ((-9, "The curve begins with"), (9, "the next episode from the start")):
            canvas.text(line, (area.centerx, area.centery + down), SMALL, theme.muted, anchor="center")
    return canvas.surface


def _colour(theme: Theme, series: Series) -> Colour:
    colour = theme.good if series.greedy else theme.role(series.role)
    return mix(colour, theme.panel, 0.5) if series.before_edit else colour


def _dotted(series: Series) -> bool:
    """Dots tell the second line from the first without colour."""
    return series.greedy or series.role != "agent"


def _key(canvas: Canvas, rect: FRect, chart: Chart) -> None:
    """Each line's name, with where it stands now."""
    theme, left, y = canvas.theme, rect.x, rect.centery
    named = [series for series in chart.series if not series.before_edit]
    latest = [f" {brief(series.points[-1][1])}" if series.points else "" for series in named]
    short, long = ("bound", "upper bound") if chart.bound else ("best", "best possible")
    labels, best = [series.label for series in named], [short] * (chart.best is not None)
    room = rect.w - _SWATCH * (len(named) + len(best)) + 6
    size = max(size_to_fit(canvas, "".join(labels + latest + best), TINY, room), 0.8 * TINY)
    spare = room - canvas.measure("".join(latest + best), size)
    crowded = canvas.measure("".join(labels), size) > spare + 2  # then names are cut, and never numbers
    for series, figure in zip(named, latest, strict=True):
        canvas.line((left, y), (left + 12, y), _colour(theme, series), 2)
        if _dotted(series):
            canvas.disc((left + 6, y), 3, _colour(theme, series))
        width = spare / len(named) if crowded else None
        left = canvas.text(series.label, (left + 15, y), size, theme.muted, width=width).right
        left = canvas.text(figure, (left, y), size, theme.text).right + _SWATCH - 15
    if best:
        canvas.dashed((left, y), (left + 12, y), theme.text, 1, 3)
        canvas.text(long if rect.right - left > 84 else short, (left + 15, y), size, theme.muted)


def chart_range(drawn: Sequence[Series], best: float | None) -> tuple[float, float]:
    """A few disastrous episodes are left below it, or they would flatten the rest."""
    finite = [(series, np.array([y for _, y in series.points if math.isfinite(y)])) for series in drawn]
    finite = [(series, returns) for series, returns in finite if len(returns)]
    low = high = best or 0.0
    if finite:
        every = [returns for _, returns in finite]
        wandering = [returns for series, returns in finite if not series.greedy] or every
        lowest, early = np.quantile(np.concatenate(wandering), (0.02, 0.3))
        high = float(max(returns.max() for returns in every))
        lately = min(returns[-len(returns) // 3 :].min() for returns in wandering)
        latest = min(returns[-1] for returns in wandering)
        low = float(min(max(lowest, high - 5 * (high - lately)), early, latest))
    if best is not None:
        high = max(high, best)
        under = best - 0.2 * (high - best)  # the floor is never the best possible
        low = min(low, max(under, 0.0) if best > 0 else under)
    low = min(low, high - 0.25 * abs(high))
    for series, returns in finite:
        if series.greedy and returns[-1] > low - 2 * (high - low):
            low = min(low, float(returns[-1]))
    low = 0.0 if 0 < low < 0.02 * high else low
    return (low, high) if high > low else (low - 1, high + 1)


def _plot(canvas: Canvas, area: FRect, drawn: list[Series], best: float | None) -> None:
    theme, (low, high) = canvas.theme, chart_range(drawn, best)
    axis = take_bottom(area, _AXIS, _BELOW)

    def height(value: float) -> float:
        """Far enough past the edges that a line is seen to leave."""
        return area.bottom - area.h * min(max((value - low) / (high - low), -20), 20)

    top = high if best is None else best
    marks: list[tuple[str, float, Colour]] = []
    roomy = area.h > _ROOMY
    for value, colour in ((top, theme.muted if best is None else theme.text), (low, theme.muted)):
        if not marks or area.bottom - height(top) > 11:
            marks.append((brief(value, max(abs(low), abs(high))), height(value), colour))
    rules = _rules(low, high) if roomy else []
    for value in rules:
        if all(abs(height(value) - y) > 12 for _, y, _ in marks):
            marks.append((brief(value, max(abs(low), abs(high))), height(value), theme.muted))
    labels = take_left(area, max(36, *(canvas.measure(text, TINY) for text, _, _ in marks)), 5)
    for text, y, colour in marks:
        canvas.text(text, (labels.right, y), TINY, colour, anchor="midright")
    for value in rules:
        canvas.line((area.x, height(value)), (area.right, height(value)), mix(theme.panel, theme.line, 0.5))
    canvas.line(area.bottomleft, area.bottomright, theme.line)
    after, edited = area.copy(), any(series.before_edit for series in drawn)
    if edited:
        _lines(canvas, take_left(after, area.w * _BEFORE_EDIT_SHARE), drawn, True, height)
        canvas.dashed(after.topleft, after.bottomleft, theme.line, 1, 3)
    logarithmic = _lines(canvas, after, drawn, False, height, axis if roomy else None)
    origin = "edit" if edited else count(min(series.points[0][0] for series in drawn))
    paired = len({series.role for series in drawn}) > 1  # two counts at the other end leave little room
    origin += (", log" if paired else ", log scale") * logarithmic
    canvas.text(origin, (after.x - (26 if paired else 10) * edited, axis.centery), TINY, theme.muted)
    if best is not None:
        canvas.dashed((after.x, height(best)), (after.right, height(best)), theme.text, 1, 4)
    for series in drawn:
        if series.greedy and (latest := series.points[-1][1]) < low:
            words = f"{series.label} {brief(latest)} ↓"
            tag = FRect(0, 0, canvas.measure(words, TINY, "Semibold") + 6, 15)
            tag.bottomright = after.right, after.bottom - 2
            canvas.fill(tag, theme.panel)
            canvas.text(words, tag.center, TINY, _colour(theme, series), "Semibold", "center")


def _rules(low: float, high: float) -> list[float]:
    from matplotlib.ticker import MaxNLocator  # slow to import, and the window's own chart has no rules

    return [
        tick for tick in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high
    ]


def _lines(
    canvas: Canvas,
    place: FRect,
    drawn: list[Series],
    before_edit: bool,
    height: Callable[[float], float],
    axis: FRect | None = None,
) -> bool:
    """Returns whether episodes are on a log scale, as they are once a linear one would hide the learning."""
    group = [series for series in drawn if series.before_edit == before_edit]
    first = min((series.points[0][0] for series in group), default=0)
    span = max(max((series.points[-1][0] for series in group), default=0) - first, 1)
    stretch = math.log1p if span > _LONGEST_LINEAR else float

    def across(episode: float) -> float:
        return place.x + place.w * stretch(max(episode - first, 0)) / stretch(span)

    if axis:
        powers = [10**power for power in range(1, 13)]
        for tick in (
            powers
            if span > _LONGEST_LINEAR
            else [tick for tick in _rules(first, first + span) if tick % 1 == 0]
        ):
            if place.x + _END_LABEL < (x := across(tick)) < place.right - _END_LABEL:
                canvas.line(
                    (x, place.top), (x, place.bottom), mix(canvas.theme.panel, canvas.theme.line, 0.5)
                )
                canvas.text(count(tick), (x, axis.centery), TINY, canvas.theme.muted, anchor="center")
    for series in group:
        points = [(across(x), height(y)) for x, y in series.points]
        _line(canvas, place, points, _colour(canvas.theme, series), _dotted(series))
    return span > _LONGEST_LINEAR


def _line(canvas: Canvas, place: FRect, points: Sequence[Point], colour: Colour, dotted: bool) -> None:
    """A point below the range is not on the floor: the line leaves, and an arrowhead under it says where."""
    with canvas.clipped(FRect(place.x - 2, place.y - 2, place.w + 4, place.h + 3)):
        canvas.curve(points, colour)
    for x, y in points[:: -max(len(points) // 6, 1)] if dotted else points[-1:]:
        if place.top - 0.01 <= y <= place.bottom + 0.01:
            canvas.disc((x, y), 2.5, colour)
    under = place.bottom + 2.5
    for x in {round(x / 7) * 7 for x, y in points if y > place.bottom + 0.01}:
        canvas.polygon([(x - 2.5, under), (x + 2.5, under), (x, under + 3.5)], colour)
