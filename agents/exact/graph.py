"""Which states lead to which, whatever the rewards and the exact chances."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.exact.mdp import MDP
from agents.support.arrays import Bools, Ints, check_indices
from agents.support.jit import kernel, unsigned

# Called between slices of long work. It may raise, to cancel.
Heartbeat = Callable[[], object]


class Graph(NamedTuple):
    """An MDP's outcomes, of which only some may be followed."""

    first_outcome: Ints
    next_state: Ints
    usable: Bools


class Links(NamedTuple):
    """The outcomes that lead to state s are entries first[s] to first[s + 1] of the other two arrays."""

    first: Ints
    origin: Ints
    outcome: Ints


def onward_graph(mdp: MDP, allowed: Bools | None = None) -> Graph:
    """The outcomes of the allowed actions that can happen, and that do not end the episode."""
    mdp.check()
    if allowed is None and (shared := mdp.shared_chances()) is not None:
        mdp.check_layout()
        possible = np.tile(shared.any(axis=0), mdp.states)
    else:
        possible = mdp.chances(mdp.feasible if allowed is None else allowed) > 0
    return Graph(mdp.layout.first_outcome, mdp.next_state, possible & ~mdp.ended)


def links_into(graph: Graph) -> Links:
    """The usable outcomes that change state, listed by where they lead."""
    first = np.zeros(len(graph.first_outcome) + 1, np.int32)
    links = Links(first, *np.empty((2, np.count_nonzero(graph.usable)), np.int32))
    _link(links, graph)
    return links


def leading_to(links: Links, targets: Ints) -> Ints:
    """The states with some chance of reaching a target, nearest first. A target may be given twice."""
    states = len(links.first) - 2
    check_indices(targets, states)
    queue = np.empty(states + 1, np.int32)
    return queue[: _spread(links, targets.astype(np.int32), np.zeros(states, np.bool_), queue)]


def sustainable(mdp: MDP, links: Links, allowed: Bools) -> Bools:
    """The allowed actions that never risk a state in which none is left."""
    allowed = allowed.copy()
    left = allowed.sum(axis=1, dtype=np.int32)
    _prune(links, mdp, allowed, left, np.empty(len(left) + 1, np.int32))
    return allowed


@kernel
def _link(links: Links, graph: Graph) -> None:
    """A counting sort. Counts go two places along, so that filling in leaves `first` right."""
    first, states = graph.first_outcome, len(graph.first_outcome) - 1
    for state in range(states):
        for outcome in range(unsigned(first[state]), unsigned(first[state + 1])):
            landing = unsigned(graph.next_state[outcome])
            links.first[landing + 2] += graph.usable[outcome] & (landing != state)
    for state in range(states):
        links.first[state + 2] += links.first[state + 1]
    for state in range(states):
        for outcome in range(unsigned(first[state]), unsigned(first[state + 1])):
            landing = unsigned(graph.next_state[outcome])
            if graph.usable[outcome] & (landing != state):
                slot = links.first[landing + 1]
                links.origin[slot], links.outcome[slot] = state, outcome
                links.first[landing + 1] = slot + 1


@kernel
def _spread(links: Links, targets: Ints, seen: Bools, queue: Ints) -> int:
    count = done = 0
    for state in targets:
        queue[count] = state
        count += not seen[state]
        seen[state] = True
    while done < count:
        for link in range(links.first[queue[done]], links.first[queue[done] + 1]):
            state = queue[count] = links.origin[link]
            count += not seen[state]
            seen[state] = True
        done += 1
    return count


@kernel
def _prune(links: Links, mdp: MDP, allowed: Bools, left: Ints, stack: Ints) -> None:
    count, layout = 0, mdp.layout
    for state in range(len(left)):
        stack[count] = state
        count += left[state] == 0
    while count:
        count -= 1
        lost = stack[count]
        for link in range(links.first[lost], links.first[lost + 1]):
            state = links.origin[link]
            for action in range(allowed.shape[1]):
                index = links.outcome[link] - layout.start[state, action]
                owned = allowed[state, action] and 0 <= index < layout.size[state, action]
                if owned and mdp.probability[layout.first_chance[state, action] + index] > 0:
                    allowed[state, action] = False
                    left[state] -= 1
                    stack[count] = state
                    count += left[state] == 0
