"""An order of elimination that keeps the equations sparse: nested dissection (George, 1973).

A band of states that cuts a region in two goes last, and each side is then cut in turn. The band is one
layer of a breadth-first search, so no map is needed.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

from agents.exact.graph import Graph, Links, links_into
from agents.support.arrays import Ints
from agents.support.jit import inline, kernel, unsigned

_HUB = 16  # a state with more ways in, such as a teleport's target, would join every layer to every other
_SMALL = 8  # a region that is not worth cutting
_EDGE = 16  # an edge is one part in this many of a region
_WIDE = 3  # times the side of a square map
_SLICE = 200_000  # states searched between reports
_UNSEEN, _PLACED = -1, -2


class _Search(NamedTuple):
    first: Ints  # state s has neighbours first[s] up to first[s + 1]
    neighbours: Ints
    layer: Ints  # of each state in the search under way, or _UNSEEN or _PLACED
    queue: Ints
    order: Ints  # filled from the back


def elimination_order(graph: Graph, on_tangle: Callable[[], object]) -> Generator[None, None, Ints]:
    """Yields after each slice of work. Calls `on_tangle` if a band is far wider than a flat map's can be."""
    states, links = len(graph.first_outcome) - 1, links_into(graph)
    hubs = np.flatnonzero(np.diff(links.first[:-1]) > _HUB)
    layer, queue, order = (np.full(size, _UNSEEN, np.int32) for size in (states, states + 1, states))
    first, neighbours = np.zeros(states + 1, np.uint32), np.empty(2 * len(links.origin) + 1, np.uint32)
    search = _Search(first, neighbours, layer, queue, order)
    _list_neighbours(search, links, graph, np.full(states, -1, np.int32))
    del links
    root, unplaced = 0, states - len(hubs)
    layer[hubs], order[unplaced:] = _PLACED, hubs
    widest = 0
    while unplaced:
        root, unplaced, widest = _dissect(search, root, unplaced, widest)
        yield
    if widest > _WIDE * states**0.5:
        on_tangle()
    return order


@kernel
def _list_neighbours(search: _Search, links: Links, graph: Graph, listed_by: Ints) -> None:
    """Following moves both ways. Each is listed once, for the searches pass every state many times."""
    count = 0
    for state in range(len(listed_by)):
        listed_by[state] = state
        for link in range(links.first[state], links.first[state + 1]):
            count = _list(search.neighbours, count, listed_by, state, links.origin[link])
        for outcome in range(graph.first_outcome[state], graph.first_outcome[state + 1]):
            if graph.usable[outcome]:
                count = _list(search.neighbours, count, listed_by, state, graph.next_state[outcome])
        search.first[state + 1] = count


@inline
def _list(neighbours: Ints, count: int, listed_by: Ints, state: int, other: int) -> int:
    new = listed_by[other] != state
    neighbours[count], listed_by[other] = other, state
    return count + int(new)


@kernel
def _dissect(search: _Search, root: int, unplaced: int, widest: int) -> tuple[int, int, int]:
    layer, queue = search.layer, search.queue
    work = 0
    while unplaced and work < _SLICE:
        while layer[root] == _PLACED:
            root += 1
        # The second search begins where the first ended, at a far edge, which makes the layers thin.
        start, before = root, unplaced
        for second in range(2):
            count = _layers(search, start)
            start, cut = queue[count - 1], _best_cut(layer, queue, count) if second else _UNSEEN
            for index in range(count):
                state = queue[index]
                if count <= _SMALL or layer[state] == cut:
                    unplaced -= 1
                    search.order[unplaced], layer[state] = state, _PLACED
                else:
                    layer[state] = _UNSEEN
            work += count
            if count <= _SMALL:
                break
        widest = max(widest, before - unplaced)
    return root, unplaced, widest


@inline
def _best_cut(layer: Ints, queue: Ints, count: int) -> int:
    """The layer that separates the most pairs of states for its size.

    None at the very edges counts: taking a few states off at a time would cost the square of their number.
    """
    cut, best, first = 0, 0.0, 0
    for index in range(1, count):
        if layer[queue[index]] != layer[queue[first]]:
            separated = first * (count - index) / (index - first)
            if separated > best and min(index, count - first) * _EDGE > count:
                cut, best = layer[queue[first]], separated
            first = index
    return cut


@inline
def _layers(search: _Search, start: int) -> int:
    """Queue the region around `start`, and return its size."""
    layer, queue = search.layer, search.queue
    layer[start], queue[0] = 0, start
    count, done = 1, 0
    while done < count:
        state = unsigned(queue[unsigned(done)])
        done, depth = done + 1, layer[state] + 1
        for index in range(search.first[state], search.first[state + 1]):
            other = search.neighbours[unsigned(index)]
            # With no branch, which the processor could not foresee.
            new = int(layer[other] == _UNSEEN)
            layer[other] += new * (depth - _UNSEEN)
            queue[unsigned(count)] = other
            count += new
    return count
