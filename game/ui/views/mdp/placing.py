"""Where a diagram's states go, as shares of the board's width and height."""

from functools import lru_cache

import numpy as np

from agents.support.arrays import Floats, Ints
from game.ui.views.mdp.geometry import Points, crossings, dot

Links = tuple[tuple[int, int], ...]  # a state and another that it can lead to, once for each action
_ASPECT = 2.1
_LONGEST_ROW, _TALLEST_COLUMN, _FAN = 9, 5, 5
_TRIES, _ROUNDS = 5, 60


@lru_cache(maxsize=32)
def places_of(count: int, links: Links, start: int, loops: bool) -> tuple[complex, ...]:
    """`loops` leaves room round the edge for actions that lead back."""
    if layered := _layered(count, links, loops):
        return layered
    distance = _distances(count, links)
    if distance.max() == count - 1 and (distance == 1).sum() == 2 * (count - 1):
        ends = np.flatnonzero(distance.max(axis=1) == count - 1)
        return _chain(distance[start if start in ends else ends[0]].astype(int).tolist(), loops)
    pairs = np.array(links or [(0, 1)]).T
    rng, ring = np.random.default_rng(0), np.exp(2j * np.pi * np.arange(count) / count)
    guesses = [ring, *(rng.normal(size=count) + 1j * rng.normal(size=count) for _ in range(_TRIES))]
    options = []
    for guess in guesses:
        points = _turned(_relaxed(guess, distance), pairs, start)
        around = np.argsort(np.argsort(np.angle(points - points.mean())))
        options += [_filling(points), _filling(_turned(ring[around], pairs, start))]
    best = min(
        options, key=lambda points: round(_untidiness(points, np.unique(np.sort(pairs, 0), axis=1)), 6)
    )
    margin = complex(0.14, 0.17) if loops or count < 6 else complex(0.07, 0.11)
    return tuple(
        complex(margin.real + x * (1 - 2 * margin.real), margin.imag + y * (1 - 2 * margin.imag))
        for x, y in zip(best.real.tolist(), best.imag.tolist(), strict=True)
    )


def free_place(taken: list[complex]) -> complex:
    """The spot that is farthest from the others, and from the edge."""
    spots = np.add.outer(np.linspace(0.08, 0.92, 15), 1j * np.linspace(0.14, 0.86, 7)).ravel()
    clear = abs(_widened(spots[:, None] - np.array(taken))).min(axis=1)
    return complex(spots[(clear - 0.15 * abs(_widened(spots - (0.5 + 0.5j)))).argmax()])


def _widened(points: Points) -> Points:
    return points.real * _ASPECT + 1j * points.imag


def _distances(count: int, links: Links) -> Floats:
    """In links, whichever way they point. Parts that are not joined are a little farther apart than any."""
    distance = np.where(np.eye(count), 0, np.inf)
    for first, second in links:
        distance[first, second] = distance[second, first] = 1
    for via in range(count):
        distance = np.minimum(distance, distance[:, via, None] + distance[via])
    return np.minimum(distance, distance[np.isfinite(distance)].max() + 1.01)


def _chain(ranks: list[int], loops: bool) -> tuple[complex, ...]:
    """A line, which winds to and fro if it is long."""
    rows = -(-len(ranks) // _LONGEST_ROW)
    across, margin = -(-len(ranks) // rows), 0.55 if loops else 0.3
    places = []
    for rank in ranks:
        row, column = divmod(rank, across)
        column = across - 1 - column if row % 2 else column
        places.append(complex((column + margin) / (across - 1 + 2 * margin), (row + 0.5) / rows))
    return tuple(places)


def _layered(count: int, links: Links, loops: bool) -> tuple[complex, ...]:
    """Left to right, if nothing leads back. A column is followed by more room the more arrows leave it."""
    depth = [0] * count
    for _ in range(_LONGEST_ROW):
        for first, second in links:
            depth[second] = max(depth[second], depth[first] + 1)
    layers = [[state for state in range(count) if depth[state] == each] for each in range(max(depth) + 1)]
    if not 1 < len(layers) <= _LONGEST_ROW or max(map(len, layers)) > _TALLEST_COLUMN:
        return ()
    leaving = [sum(first == state for first, _ in links) for state in range(count)]
    gaps = np.sqrt([min(max(leaving[state] for state in layer), 8) for layer in layers[:-1]])
    margin, heights = 0.2 if loops else 0.11, dict[int, float]()
    lefts = margin + (1 - 2 * margin) * np.append(0, gaps.cumsum()) / gaps.sum()
    for layer in layers:
        above = {state: np.mean([heights[a] for a, b in links if b == state] or [0.5]) for state in layer}
        layer.sort(key=above.__getitem__)
        fans = [state for state in layer if leaving[state] > _FAN]
        if len(fans) == 1:  # its actions need the whole height, so it takes the middle
            others = [state for state in layer if state != fans[0]]
            heights |= {fans[0]: 0.5} | dict(zip(others, (0.86, 0.14, 0.68, 0.32), strict=False))
        else:
            heights |= {state: (rank + 0.5) / len(layer) for rank, state in enumerate(layer)}
    return tuple(complex(lefts[depth[state]], heights[state]) for state in range(count))


def _relaxed(points: Points, distance: Floats) -> Points:
    """Stress majorisation (Gansner, Koren and North): distances on the board follow those in the graph."""
    weight = np.divide(1, distance**2, out=np.zeros_like(distance), where=distance > 0)
    inverse, pull = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight), weight * distance
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        points = inverse @ (pull * apart / (abs(apart) + 1e-9)).sum(axis=1)
    return points


def _turned(points: Points, pairs: Ints, start: int) -> Points:
    """So that it lies wide, with links level or upright where they can be, and begins at the top left."""
    turns = np.exp(1j * np.radians(np.arange(0, 180, 1.5)))[:, None]
    angles = np.angle((points[pairs[1]] - points[pairs[0]]) * turns)
    widths = (points * turns).real.std(axis=1) / points.std()
    merit = (np.cos(4 * angles) + 0.5 * np.cos(2 * angles)).mean(axis=1) + 3 * widths
    points = (points - points.mean()) * turns[merit.round(6).argmax()]
    first = points[start]
    return points.real * (-1 if first.real > 1e-6 else 1) + 1j * points.imag * (
        -1 if first.imag > 1e-6 else 1
    )


def _filling(points: Points) -> Points:
    """Stretched to the unit square. Coordinates that are nearly equal become equal."""
    size = max(np.ptp(points.real), np.ptp(points.imag))

    def spread(values: Floats) -> Floats:
        order = np.argsort(values)
        group = np.append(0, np.diff(values[order]) > 0.045 * size).cumsum()
        means = np.bincount(group, values[order]) / np.bincount(group)
        if len(means) == 1:
            return np.full(len(values), 0.5)
        even = (means - means[0]) / np.ptp(means) + np.linspace(0, 1, len(means))
        return (even / 2)[group][np.argsort(order)]

    return spread(points.real) + 1j * spread(points.imag)


def _untidiness(points: Points, pairs: Ints) -> float:
    points = _widened(points)
    starts, ends = points[pairs]
    span, offset = ends - starts, points[:, None] - starts
    along = dot(span, offset) / (abs(span) ** 2 + 1e-9)
    in_the_way = (along > 0.01) & (along < 0.99) & (abs(offset - along * span) < 0.14)
    apart = abs(points[:, None] - points) + 9 * np.eye(len(points))
    crowding = (np.maximum(1.3 / np.sqrt(len(points)) / (apart + 1e-3) - 1, 0)).sum()
    crossed = crossings(100 * starts, 100 * ends, 100 * starts, 100 * ends).sum() / 2
    return float(crossed + 3 * in_the_way.sum() + 2 * crowding + 0.3 * abs(span).sum())
