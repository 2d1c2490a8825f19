"""Value iteration at full speed: in place, outward from the goal, and upward from a lower bound.

In that order one sweep carries news of the goal across the whole map. States are renumbered to lie in it.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.exact.graph import Heartbeat
from agents.exact.mdp import MDP, Layout
from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import inline, kernel, unsigned

STOP = -1  # in a policy: take no action, and no more reward
_NOISE = 2e-15  # a smaller relative gain may be rounding, and must not turn a tie into an endless loop
_NEVER = 1e-30  # stands for no chance of leaving a state, so that it can be divided by
_BLOCK = 64  # states that are swept or skipped together
_SLICE = 2_000_000  # backups between reports


class _Packed(NamedTuple):
    """Q(s, a) = (reward + γ Σ chance · V(onward)) × repeats. Row numbers are places in the order."""

    onward: Ints  # the outcomes of each place in turn; one that ends or stays leads to an extra place worth 0
    reward: Floats  # (places, actions); −∞ for an action that is not allowed
    repeats: Floats  # (places, actions): discounted tries until the action leaves the state
    values: Floats  # (places + 1,)
    policy: Ints  # (places,): the action that last raised each value
    stale: Floats  # (blocks,): how much anything that a block reads has risen since it was swept
    readers: Ints  # (blocks, 2): the range of blocks that read each block


class _OwnChances(NamedTuple):
    """Any MDP's, times γ. The first three are as in its layout, but by place."""

    start: Ints
    size: Ints
    first_chance: Ints
    chance: Floats

    @inline
    def action_count(self) -> int:
        return self.size.shape[1]

    @inline
    def span_in(self, layout: Layout, state: int, action: int) -> tuple[int, int, int]:
        return layout.span(state, action)

    @inline
    def backed_up(self, packed: _Packed, place: int, action: int) -> float:
        total, start, first = (
            packed.reward[place, action],
            self.start[place, action],
            self.first_chance[place, action],
        )
        for index in range(self.size[place, action]):
            total += (
                self.chance[unsigned(first + index)] * packed.values[packed.onward[unsigned(start + index)]]
            )
        return total


class _SharedChances(NamedTuple):
    """The same in every state. As tuples their sizes are known to the compiler, which doubles the speed."""

    chance: Any

    @inline
    def action_count(self) -> int:
        return len(self.chance)

    @inline
    def span_in(self, layout: Layout, state: int, action: int) -> tuple[int, int, int]:
        moves = len(self.chance[0])
        return state * moves, moves, action * moves

    @inline
    def backed_up(self, packed: _Packed, place: int, action: int) -> float:
        total, moves = packed.reward[place, action], len(self.chance[0])
        for move in range(moves):
            total += self.chance[action][move] * packed.values[packed.onward[unsigned(place * moves + move)]]
        return total


_Chances = _OwnChances | _SharedChances


class Sweeper:
    """Sweeps the states in `order`. Allowed actions must not lead to any others that have a value."""

    def __init__(self, mdp: MDP, gamma: float, order: Ints, allowed: Bools) -> None:
        places, actions = len(order), allowed.shape[1]
        blocks = -(-places // _BLOCK)
        place_of = np.full(len(allowed), places, np.uint32)
        place_of[order] = np.arange(places)
        self._chances = _chances_of(mdp, gamma, order)
        self._packed = _Packed(
            np.empty(len(mdp.reward), np.uint32),
            np.empty((places, actions)),
            np.empty((places, actions)),
            np.zeros(places + 1),
            np.zeros(places, np.int32),
            np.empty(blocks),
            np.arange(blocks + 1).repeat(2).reshape(-1, 2),
        )
        self.values, self.policy = self._packed.values[:-1], self._packed.policy
        self.floor = _pack(self._packed, self._chances, mdp, float(gamma), order, place_of, allowed)

    def settle(self, residual: float, sweeps: int, report: Heartbeat) -> bool:
        """Sweep until no backup would add more than `residual`. False if that takes over `sweeps` of work."""
        self._packed.stale[:] = np.inf
        left = sweeps * len(self.values)
        while left > 0:
            work = _sweep(self._packed, self._chances, float(residual), min(left, _SLICE))
            report()
            if not work:
                return True
            left -= work
        return False

    @property
    def rounding(self) -> float:
        """The residual that `settle` may overlook."""
        return _NOISE * float(np.abs(self.values).max())


def _chances_of(mdp: MDP, gamma: float, order: Ints) -> _Chances:
    if (shared := mdp.shared_chances()) is not None:
        return _SharedChances(tuple(map(tuple, (gamma * shared).tolist())))
    first, start, size, first_chance = mdp.layout
    counts = np.diff(first)[order]
    moved = (counts.cumsum() - counts - first[order]).astype(np.int32)
    return _OwnChances(
        start[order] + moved[:, None], size[order], first_chance[order], gamma * mdp.probability
    )


@kernel
def _pack(
    packed: _Packed, chances: _Chances, mdp: MDP, gamma: float, order: Ints, place_of: Ints, allowed: Bools
) -> float:
    """Also picks a first policy, and returns a value that it never falls below at γ < 1."""
    layout, floor, filled = mdp.layout, np.inf, 0
    for place in range(len(order)):
        state, best = unsigned(order[place]), -np.inf
        for outcome in range(
            unsigned(layout.first_outcome[state]), unsigned(layout.first_outcome[state + 1])
        ):
            landing = unsigned(mdp.next_state[outcome])
            onward = len(order) if mdp.ended[outcome] | (landing == state) else place_of[landing]
            packed.onward[filled] = onward
            filled += 1
            read = onward // _BLOCK if onward < len(order) else len(packed.stale)
            packed.readers[read, 0] = min(packed.readers[read, 0], place // _BLOCK)
            packed.readers[read, 1] = max(packed.readers[read, 1], place // _BLOCK)
        for action in range(chances.action_count()):
            reward = ending = moving = 0.0
            start, size, first = chances.span_in(layout, state, action)
            for index in range(size):
                outcome, chance = unsigned(start + index), mdp.probability[unsigned(first + index)]
                reward += chance * mdp.reward[outcome]
                ending += chance * mdp.ended[outcome]
                moving += chance * (mdp.ended[outcome] | (mdp.next_state[outcome] != order[place]))
            packed.reward[place, action] = reward if allowed[state, action] else -np.inf
            packed.repeats[place, action] = 1 / max(1 - gamma + gamma * moving, _NEVER)
            for_ever = packed.reward[place, action] / max(1 - gamma + gamma * ending, _NEVER)
            if for_ever > best:
                best, packed.policy[place] = for_ever, action
        floor = min(floor, best)
    return floor


@kernel
def _sweep(packed: _Packed, chances: _Chances, residual: float, budget: int) -> int:
    """Sweep the stale blocks until none is left or the budget is spent. Returns the work done."""
    work, before = 0, -1
    while before < work < budget:
        before = work
        for block in range(len(packed.stale)):
            if packed.stale[block] > residual:
                packed.stale[block] = rise = 0.0
                for place in range(block * _BLOCK, min((block + 1) * _BLOCK, len(packed.policy))):
                    rise = max(rise, _back_up(packed, chances, unsigned(place)))
                for reader in range(packed.readers[block, 0], packed.readers[block, 1] + 1):
                    packed.stale[unsigned(reader)] += rise
                work += _BLOCK
    return work


@inline
def _back_up(packed: _Packed, chances: _Chances, place: int) -> float:
    best, choice = -np.inf, 0
    for action in range(chances.action_count()):
        total = chances.backed_up(packed, place, action) * packed.repeats[place, action]
        choice = action if total > best else choice
        best = total if total > best else best
    rise = best - packed.values[place]
    if rise > _NOISE * abs(best):
        packed.values[place], packed.policy[place] = best, choice
        return rise
    return 0.0
