"""Learning curves in the form that snapshots carry."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from game.play.matches.review import denoised
from game.play.snapshot import SPLIT_ROLES, Chart, Points, Series
from game.play.training.run import Run


def _points(pairs: Iterable[Iterable[float]]) -> Points:
    return tuple((x, y) for x, y in pairs if not math.isnan(y))


def until(chart: Chart, episodes: Sequence[int]) -> Chart:
    """As it stood when each run had finished so many episodes."""
    reached = dict(zip(SPLIT_ROLES, episodes, strict=False))
    series = (
        replace(each, points=tuple(point for point in each.points if point[0] <= reached[each.role]))
        for each in chart.series
    )
    return replace(chart, series=tuple(series))


def chart_of(runs: list[Run], greedy: Iterable[Iterable[float]], best: float | None) -> Chart:
    """One run's returns while exploring and when greedy, or two runs' while exploring."""
    series = []
    for role, run in zip(SPLIT_ROLES, runs, strict=False):
        label = "exploring" if len(runs) == 1 else run.method.title
        if run.curve_before_edit:
            series.append(
                Series(label, _points(run.curve_before_edit.points().tolist()), role, before_edit=True)
            )
        series.append(Series(label, _points(run.curve.points().tolist()), role))
    if runs[0].level.view.chart == "length":
        return Chart("Steps in each episode", tuple(series))
    if len(runs) == 1:
        series.append(Series("greedy", _points(greedy), greedy=True))
    discounted = runs[0].world.problem and runs[0].gamma < 1
    title = ("Discounted return" if discounted else "Return") + (
        " while exploring" if len(runs) > 1 else " from the start"
    )
    best = best if best is not None and math.isfinite(best) else None
    return _without_noise(Chart(title, tuple(series), best, bound=not runs[0].world.problem))


def error_chart(runs: list[Run], errors: Iterable[Iterable[Iterable[float]]]) -> Chart:
    """How far each run's values are from those of the given policy."""
    curves = zip(SPLIT_ROLES, runs, errors, strict=False)
    series = tuple(Series(run.method.title, _points(points), role) for role, run, points in curves)
    return Chart("RMS error against the exact values", series)


def _without_noise(chart: Chart) -> Chart:
    """Rewards that cancel, such as 1 and 25 times −0.04, leave a rounding error and not 0."""
    returns = [chart.best or 0.0, *(y for each in chart.series for _, y in each.points)]
    size = max(map(abs, filter(math.isfinite, returns)))
    series = tuple(
        replace(each, points=tuple((x, denoised(y, size)) for x, y in each.points)) for each in chart.series
    )
    return replace(chart, series=series, best=chart.best and denoised(chart.best, size))
