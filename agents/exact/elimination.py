"""Solves V = r + P·V by eliminating one state after another.

Each state's equation is rewritten in terms of later states alone. Its chance of moving on is found by adding
up the ways out, never as 1 − the chance of staying (Grassmann, Taksar & Heyman, 1985). So a loop that takes
10²⁰ steps to leave loses no digits, and a loop with no way out shows as a chance of exactly 0.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from agents.exact.dissection import elimination_order
from agents.exact.graph import Graph
from agents.support.arrays import Floats, Ints
from agents.support.jit import inline, kernel, unsigned

_MOST_TERMS = 50_000_000  # 600 MB, of which only the part in use is ever touched
_SLICE = 10_000_000  # terms handled between reports
_ROW_COST = 300  # in terms, for a row is far from the last one in memory
_RAREST = 1e-150  # rarer chances are rounded up to this, so that no product of two underflows to "never"
_LARGEST = 1e290
CANCELS = 1e-12  # a loop's rewards cancel if their sum is this small a share of their sizes


class Chain(NamedTuple):
    """A world under one policy. Discounting counts as a chance of ending."""

    graph: Graph
    chance: Floats  # (outcomes,): of having this outcome and going on
    ending: Floats  # (states,): the rest of the chance
    reward: Floats  # (states,): expected on the next step
    turnover: Floats  # (states,): the same, with losses counted as gains


class _Terms(NamedTuple):
    """The rewritten equation at place p of the order has terms first[p] to first[p + 1]."""

    first: Ints
    place: Ints
    chance: Floats


class _Row(NamedTuple):
    """The equation being rewritten."""

    chance: Floats  # by place
    heap: Ints  # the places whose chance is not 0, earliest on top


def eliminated(chain: Chain, on_tangle: Callable[[], object]) -> Iterator[Floats | None]:
    """None after each slice of work, and last each state's expected total reward, unless room runs out."""
    chain = Chain(chain.graph, chain.chance, *(changed.copy() for changed in chain[2:]))
    states = len(chain.reward)
    order = yield from elimination_order(chain.graph, on_tangle)
    place_of = np.empty_like(order)
    place_of[order] = np.arange(states)
    room = min(states * states, _MOST_TERMS)
    terms = _Terms(np.zeros(states + 1, np.uint32), np.empty(room, np.uint32), np.empty(room))
    row = _Row(np.zeros(states), np.empty(states, np.uint32))
    done = 0
    while (done := _eliminate(chain, order, place_of, terms, row, done)) < states:
        if done < 0:
            return
        yield None
    values = chain.reward[order]
    _substitute(values, terms)
    yield values[place_of]


@kernel
def _eliminate(chain: Chain, order: Ints, place_of: Ints, terms: _Terms, row: _Row, start: int) -> int:
    """Returns the place to go on from, or −1 if the terms do not fit."""
    work, graph = 0, chain.graph
    for place in range(start, len(order)):
        if work > _SLICE:
            return place
        state, count = order[place], 0
        for outcome in range(graph.first_outcome[state], graph.first_outcome[state + 1]):
            if graph.usable[outcome]:
                count = _add(row, count, place_of[graph.next_state[outcome]], chain.chance[outcome])
        while count and row.heap[0] <= place:
            earlier = _pop(row.heap, count)
            count -= 1
            chance, row.chance[earlier] = max(row.chance[earlier], _RAREST), 0.0
            if earlier < place:
                _inherit(chain, state, order[earlier], chance)
                for term in range(terms.first[earlier], terms.first[earlier + 1]):
                    count = _add(row, count, terms.place[term], chance * terms.chance[term])
                work += 20 + terms.first[earlier + 1] - terms.first[earlier]
        if terms.first[place] + count > len(terms.place):
            return -1
        _store(chain, state, terms, place, row, count)
        work += _ROW_COST
    return len(order)


@inline
def _inherit(chain: Chain, state: int, earlier: int, chance: float) -> None:
    chain.ending[state] += chance * chain.ending[earlier]
    chain.turnover[state] += chance * chain.turnover[earlier]
    chain.reward[state] = _plus(chain.reward[state], chance * chain.reward[earlier])


@inline
def _store(chain: Chain, state: int, terms: _Terms, place: int, row: _Row, count: int) -> None:
    """Divide by the chance of moving on, which sums over every return to this state."""
    leaving = chain.ending[state]
    for index in range(count):
        leaving += row.chance[row.heap[index]]
    first = terms.first[place]
    for index in range(count):
        later = terms.place[first + index] = row.heap[index]
        terms.chance[first + index], row.chance[later] = max(row.chance[later] / leaving, _RAREST), 0.0
    terms.first[place + 1] = first + count
    reward, turnover = chain.reward[state], chain.turnover[state]
    if leaving == 0:
        # No way out, and the reward is that of one lap. To earlier states this is an end like any other.
        chain.reward[state] = 0.0 if turnover == 0 else np.inf if reward > CANCELS * turnover else -np.inf
        chain.ending[state] = 1.0
        return
    if chain.ending[state] > 0:
        chain.ending[state] = max(chain.ending[state] / leaving, _RAREST)
    if abs(reward) < np.inf:
        chain.reward[state] = min(max(reward / leaving, -_LARGEST), _LARGEST)
    chain.turnover[state] = min(turnover / leaving, _LARGEST)


@kernel
def _substitute(values: Floats, terms: _Terms) -> None:
    for place in range(len(values) - 1, -1, -1):
        total = values[place]
        for term in range(terms.first[place], terms.first[place + 1]):
            total = _plus(total, terms.chance[term] * values[terms.place[term]])
        values[place] = total


@inline
def _plus(one: float, other: float) -> float:
    """A sum in which +∞ outweighs −∞."""
    total = one + other
    return total if total == total else np.inf


@inline
def _add(row: _Row, count: int, place: int, chance: float) -> int:
    """Add to one term of the row, and return how many it has now."""
    before = row.chance[unsigned(place)]
    row.chance[unsigned(place)] = before + chance
    if before > 0:
        return count
    slot = count
    while slot and row.heap[(slot - 1) >> 1] > place:
        row.heap[slot] = row.heap[(slot - 1) >> 1]
        slot = (slot - 1) >> 1
    row.heap[slot] = place
    return count + 1


@inline
def _pop(heap: Ints, count: int) -> int:
    top, last = heap[0], heap[count - 1]
    slot, child = 0, 1
    while child < count - 1:
        child += heap[child + 1] < heap[child]
        if heap[child] >= last:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = last
    return top
