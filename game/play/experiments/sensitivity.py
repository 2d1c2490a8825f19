"""An experiment's result against one varied number: a parameter study, as in Sutton & Barto's figure 6.3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.support.arrays import Floats, Ints
from game.play.experiments.experiment import Contender, Results
from game.play.experiments.intervals import interval, sample_sizes


class Line(NamedTuple):
    """Contenders that differ only in that number, in its order."""

    label: str
    numbers: Floats
    means: Floats  # of the whole run
    reaches: Floats
    seeds: Ints


def lines_against(results: Results, measure: str, setting: str) -> list[Line]:
    samples = results.means(measure, (0, results.counts.shape[2]))[:, :, 0]
    columns = *interval(samples), sample_sizes(samples)
    lines = []
    for label, points in _points(results.experiment.contenders, setting).items():
        numbers, chosen = map(np.array, zip(*sorted(points), strict=True))
        lines.append(Line(label, numbers, columns[0][chosen], columns[1][chosen], columns[2][chosen]))
    return lines


def _points(contenders: Sequence[Contender], setting: str) -> dict[str, list[tuple[float, int]]]:
    points: dict[str, list[tuple[float, int]]] = {}
    for index, contender in enumerate(contenders):
        value = dict(contender.varied)[setting]
        before, _, after = contender.label.rpartition(f" {setting}={value}")
        points.setdefault(before + after, []).append((float(value), index))
    return points
