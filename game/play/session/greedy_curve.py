"""The greedy policy's returns, as a curve of bounded size."""

import numpy as np

_MOST_POINTS = 96


class GreedyCurve:
    def __init__(self) -> None:
        self.points: list[tuple[int, float]] = []  # (episode, return)

    def add(self, episode: int, value: float) -> None:
        points = self.points
        if points and points[-1][0] == episode:
            points.pop()
        points.append((episode, value))
        if len(points) > _MOST_POINTS:
            # Dropping the most crowded point keeps the rest spread over the whole curve.
            places = np.log1p([at - points[0][0] for at, _ in points])
            del points[1 + int(np.argmin(places[2:] - places[:-2]))]
