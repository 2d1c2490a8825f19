"""An order of elimination that keeps the equations sparse: nested dissection (George, 1973).

A band of states that cuts a region in two goes last, and each side is then cut in turn. The band is one
layer of a breadth-first search, so no map is needed.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from agents.exact.graph import Graph, Links, links_into
from agents.support.arrays import Ints
from agents.support.jit import inline, kernel

_HUB = 16  # a state with more ways in, such as a teleport's target, would join every layer to every other
_SMALL = 8  # a region that is not worth cutting
_SLICE = 200_000  # states searched between reports
_UNSEEN, _PLACED = -1, -2


class _Search(NamedTuple):
    links: Links
    graph: Graph
    layer: Ints  # of each state in the search under way, or _UNSEEN or _PLACED
    queue: Ints
    order: Ints  # filled from the back


def elimination_order(graph: Graph) -> Generator[None, None, Ints]:
    """Yields after each slice of work."""
    states, links = len(graph.first_outcome) - 1, links_into(graph)
    hubs = np.flatnonzero(np.diff(links.first[:-1]) > _HUB)
    layer, queue, order = np.full((3, states), _UNSEEN, np.int32)
    root, unplaced = 0, states - len(hubs)
    layer[hubs], order[unplaced:] = _PLACED, hubs
    while unplaced:
        root, unplaced = _dissect(_Search(links, graph, layer, queue, order), root, unplaced)
        yield
    return order


@kernel
def _dissect(search: _Search, root: int, unplaced: int) -> tuple[int, int]:
    layer, queue = search.layer, search.queue
    work = 0
    while unplaced and work < _SLICE:
        while layer[root] == _PLACED:
            root += 1
        # The second search begins where the first ended, at a far edge, which makes the layers thin.
        start = root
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
    return root, unplaced


@inline
def _best_cut(layer: Ints, queue: Ints, count: int) -> int:
    """The layer that separates the most pairs of states for its size."""
    cut, best, first = 0, 0.0, 0
    for index in range(1, count):
        if layer[queue[index]] != layer[queue[first]]:
            separated = first * (count - index) / (index - first)
            if separated > best:
                cut, best = layer[queue[first]], separated
            first = index
    return cut


@inline
def _layers(search: _Search, start: int) -> int:
    """Queue the region around `start`, following moves both ways, and return its size."""
    links, graph, layer, queue = search.links, search.graph, search.layer, search.queue
    layer[start], queue[0] = 0, start
    count, done = 1, 0
    while done < count:
        state = queue[done]
        done += 1
        for link in range(links.first[state], links.first[state + 1]):
            count = _meet(layer, queue, count, links.origin[link], layer[state] + 1)
        for outcome in range(graph.first_outcome[state], graph.first_outcome[state + 1]):
            if graph.usable[outcome]:
                count = _meet(layer, queue, count, graph.next_state[outcome], layer[state] + 1)
    return count


@inline
def _meet(layer: Ints, queue: Ints, count: int, state: int, depth: int) -> int:
    if layer[state] != _UNSEEN:
        return count
    layer[state], queue[count] = depth, state
    return count + 1
