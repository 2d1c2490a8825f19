"""Which states lead to which, whatever the rewards and the exact chances."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.arrays import Bools, Ints
from agents.jit import kernel
from agents.model import Model

# Called between slices of long work. It may raise, to cancel.
Report = Callable[[], object]


class Links(NamedTuple):
    """The moves into state s are entries first[s] to first[s + 1] of the other two arrays."""

    first: Ints
    origin: Ints
    move: Ints


def links_into(next_state: Ints, usable: Bools) -> Links:
    """The usable (state, move) pairs that change state, listed by where they lead."""
    room = np.count_nonzero(usable)
    links = Links(np.zeros(len(usable) + 2, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8))
    _link(links, next_state, usable)
    return links


def any_in_row(flags: Bools) -> Bools:
    """Several times quicker than `any(axis=1)` on short rows."""
    return flags @ np.ones(flags.shape[1], np.bool_)


def moves_of(model: Model, allowed: Bools) -> Bools:
    """The (state, move) pairs that some allowed (state, action) may lead to."""
    return allowed @ (model.probability > 0)


def actions_with(model: Model, moves: Bools) -> Bools:
    """The (state, action) pairs that may lead to one of these (state, move) pairs."""
    return moves @ (model.probability.T > 0)


def leading_to(links: Links, targets: Ints) -> Ints:
    """The states with some chance of reaching a target, nearest first. A target may be given twice."""
    states = len(links.first) - 2
    queue = np.empty(states + 1, np.int32)
    return queue[: _spread(links, targets.astype(np.int32), np.zeros(states, np.bool_), queue)]


def sustainable(model: Model, links: Links, allowed: Bools) -> Bools:
    """The allowed actions that never risk a state in which none is left."""
    allowed = allowed.copy()
    left = allowed.sum(axis=1, dtype=np.int32)
    _prune(links, model.probability > 0, allowed, left, np.empty(len(left), np.int32))
    return allowed


@kernel
def _link(links: Links, next_state: Ints, usable: Bools) -> None:
    """A counting sort. Counts go two places along, so that filling in leaves `first` right."""
    states, moves = usable.shape
    for state in range(states):
        for move in range(moves):
            links.first[next_state[state, move] + 2] += usable[state, move] & (
                next_state[state, move] != state
            )
    for state in range(states):
        links.first[state + 2] += links.first[state + 1]
    for state in range(states):
        for move in range(moves):
            landing = next_state[state, move]
            if usable[state, move] & (landing != state):
                slot = links.first[landing + 1]
                links.origin[slot], links.move[slot] = state, move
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
def _prune(links: Links, possible: Bools, allowed: Bools, left: Ints, stack: Ints) -> None:
    count = 0
    for state in range(len(left)):
        stack[count] = state
        count += left[state] == 0
    while count:
        count -= 1
        lost = stack[count]
        for link in range(links.first[lost], links.first[lost + 1]):
            state = links.origin[link]
            for action in range(len(possible)):
                if allowed[state, action] and possible[action, links.move[link]]:
                    allowed[state, action] = False
                    left[state] -= 1
                    stack[count] = state
                    count += left[state] == 0
