"""A learning curve of bounded size."""

from functools import cache
from typing import Annotated

import msgspec
import numpy as np

from agents.support.arrays import Floats, Ints
from game.play.demos.bounds import check_chart, require
from game.play.snapshot import Chart, Part, Series

_GROWTH = 1.12


class Bins(Part, frozen=True):
    """A curve as files keep it."""

    count: Annotated[int, msgspec.Meta(ge=0, le=2**56)]
    sums: tuple[float, ...]
    last_episodes: tuple[float, ...]


NO_BINS = Bins(0, (), ())


@cache
def _bin_ends() -> Ints:
    return np.unique(np.round(_GROWTH ** np.arange(370)).astype(np.int64))


class Curve:
    """Mean returns over bins of episodes that keep widening, so the first ones stay visible for ever.

    Episodes keep the numbers that the run gave them, though those from random starts are left out.
    """

    def __init__(self) -> None:
        self.count = 0
        self._sums = np.zeros(len(_bin_ends()))
        self._latest = np.zeros(len(_bin_ends()))  # the number of each bin's last episode

    def add(self, returns: Floats, numbers: Floats) -> None:
        first, last = np.searchsorted(_bin_ends(), (self.count + 1, self.count + len(returns)))
        starts = np.concatenate([[0], _bin_ends()[first:last] - self.count])
        self._sums[first : last + 1] += np.add.reduceat(returns, starts)
        self._latest[first:last], self._latest[last] = numbers[starts[1:] - 1], numbers[-1]
        self.count += len(returns)

    def bins(self, until: int) -> Bins:
        """Those that were complete by some episode."""
        kept = int(np.searchsorted(self._latest[: self._used], until, side="right"))
        count = min(int(_bin_ends()[kept - 1]), self.count) if kept else 0
        return Bins(count, tuple(self._sums[:kept].tolist()), tuple(self._latest[:kept].tolist()))

    @classmethod
    def of_bins(cls, bins: Bins) -> "Curve":
        curve = cls()
        curve.count = bins.count
        require(len(bins.sums) == len(bins.last_episodes) == curve._used, "a curve's length")
        curve._sums[: curve._used], curve._latest[: curve._used] = bins.sums, bins.last_episodes
        charted = tuple((x, y) for x, y in curve.points().tolist() if not np.isnan(y))
        check_chart(Chart("", (Series("", charted),)))
        return curve

    @property
    def _used(self) -> int:
        return int(np.searchsorted(_bin_ends(), self.count)) + 1 if self.count else 0

    def points(self) -> Floats:
        """Rows of (episode, mean return). A bin that has only just begun joins the one before it."""
        used = self._used
        ends, sums = np.minimum(_bin_ends()[:used], self.count), self._sums[:used].copy()
        latest = self._latest[:used]
        if used > 2 and ends[-1] - ends[-2] < (ends[-2] - ends[-3]) / 2:
            sums[-2] += sums[-1]
            ends, latest, sums = np.delete(ends, -2), np.delete(latest, -2), sums[:-1]
        return np.column_stack([latest, sums / np.diff(ends, prepend=0)])
