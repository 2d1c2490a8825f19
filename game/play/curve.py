"""A learning curve of bounded size."""

from collections import deque

import numpy as np

from agents.arrays import Floats

_POINTS = 256


class Curve:
    """Mean returns over equal bins of episodes. Bins merge in pairs whenever there are too many."""

    def __init__(self, first_episode: int = 0) -> None:
        self.first_episode = first_episode
        self.count = 0
        self._width = 1
        self._sums = np.zeros(_POINTS)
        self.greedy: deque[tuple[int, float]] = deque()  # (episode, return of the greedy policy)

    @property
    def last_episode(self) -> int:
        return self.first_episode + self.count

    def add(self, returns: Floats) -> None:
        while self.count + len(returns) > _POINTS * self._width:
            self._sums = np.concatenate([self._sums[::2] + self._sums[1::2], np.zeros(_POINTS // 2)])
            self._width *= 2
        bins = np.arange(self.count, self.count + len(returns)) // self._width
        self._sums += np.bincount(bins, returns, _POINTS)
        self.count += len(returns)

    def add_greedy(self, episode: int, value: float) -> None:
        if self.greedy and self.greedy[-1][0] == episode:
            self.greedy.pop()
        self.greedy.append((episode, value))
        if len(self.greedy) > _POINTS // 2:
            # Dropping the most crowded point keeps the rest spread over the whole curve.
            episodes = np.array([episode for episode, _ in self.greedy])
            del self.greedy[1 + int(np.argmin(episodes[2:] - episodes[:-2]))]

    def points(self) -> Floats:
        """Rows of (episode, mean return)."""
        ends = np.minimum(np.arange(self._width, self.count + self._width, self._width), self.count)
        return np.column_stack(
            [ends + self.first_episode, self._sums[: len(ends)] / np.diff(ends, prepend=0)]
        )
