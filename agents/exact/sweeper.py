"""Value iteration at full speed: in place, outward from the goal, and upward from a lower bound.

In that order one sweep carries news of the goal across the whole map. States are renumbered to lie in it.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.exact.graph import Report
from agents.jit import inline, kernel, unsigned
from agents.model import Model

STOP = -1  # in a policy: take no action, and no more reward
_NOISE = 2e-15  # a smaller relative gain may be rounding, and must not turn a tie into an endless loop
_NEVER = 1e-30  # stands for no chance of leaving a state, so that it can be divided by
_BLOCK = 64  # states that are swept or skipped together
_SLICE = 2_000_000  # backups between reports


class _Packed(NamedTuple):
    """Q(s, a) = (reward + Σ chance · V(onward)) × repeats. Row numbers are places in the order."""

    onward: Ints  # (places, moves); a move that ends or stays put leads to an extra place worth 0
    reward: Floats  # (places, actions); −∞ for an action that is not allowed
    repeats: Floats  # (places, actions): discounted tries until the action leaves the state
    values: Floats  # (places + 1,)
    policy: Ints  # (places,): the action that last raised each value
    stale: Floats  # (blocks,): how much anything that a block reads has risen since it was swept
    readers: Ints  # (blocks, 2): the range of blocks that read each block


class Sweeper:
    """Sweeps the states in `order`. Allowed actions must not lead to any others that have a value."""

    def __init__(self, model: Model, gamma: float, order: Ints, allowed: Bools) -> None:
        places, (actions, moves) = len(order), model.probability.shape
        blocks = -(-places // _BLOCK)
        place_of = np.full(len(allowed), places, np.uint32)
        place_of[order] = np.arange(places)
        # As tuples, their sizes are known to the compiler.
        self._chances = tuple(map(tuple, (gamma * model.probability).tolist()))
        self._packed = _Packed(
            np.empty((places, moves), np.uint32),
            np.empty((places, actions)),
            np.empty((places, actions)),
            np.zeros(places + 1),
            np.zeros(places, np.int8),
            np.empty(blocks),
            np.arange(blocks + 1).repeat(2).reshape(-1, 2),
        )
        self.values, self.policy = self._packed.values[:-1], self._packed.policy
        self.floor = _pack(self._packed, model, float(gamma), order, place_of, allowed)

    def settle(self, residual: float, sweeps: int, report: Report) -> bool:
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


@kernel
def _pack(packed: _Packed, model: Model, gamma: float, order: Ints, place_of: Ints, allowed: Bools) -> float:
    """Also picks a first policy, and returns a value that it never falls below at γ < 1."""
    actions, moves = model.probability.shape
    floor = np.inf
    for place in range(len(order)):
        state, best = unsigned(order[place]), -np.inf
        for move in range(moves):
            landing = unsigned(model.next_state[state, move])
            onward = len(order) if model.ended[state, move] | (landing == state) else place_of[landing]
            packed.onward[place, move] = onward
            read = onward // _BLOCK if onward < len(order) else len(packed.stale)
            packed.readers[read, 0] = min(packed.readers[read, 0], place // _BLOCK)
            packed.readers[read, 1] = max(packed.readers[read, 1], place // _BLOCK)
        for action in range(actions):
            reward = ending = moving = 0.0
            for move in range(unsigned(moves)):
                chance, ended = model.probability[action, move], model.ended[state, move]
                reward += chance * model.reward[state, move]
                ending += chance * ended
                moving += chance * (ended | (model.next_state[state, move] != order[place]))
            packed.reward[place, action] = reward if allowed[state, action] else -np.inf
            packed.repeats[place, action] = 1 / max(1 - gamma + gamma * moving, _NEVER)
            for_ever = reward / max(1 - gamma + gamma * ending, _NEVER)
            if for_ever > best:
                best, packed.policy[place] = for_ever, action
        floor = min(floor, best)
    return floor


@kernel
def _sweep(packed: _Packed, chances: Any, residual: float, budget: int) -> int:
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
def _back_up(packed: _Packed, chances: Any, place: int) -> float:
    best, choice = -np.inf, 0
    for action in range(len(chances)):
        total = packed.reward[place, action]
        for move in range(len(chances[0])):
            total += chances[action][move] * packed.values[packed.onward[place, move]]
        total *= packed.repeats[place, action]
        choice = action if total > best else choice
        best = total if total > best else best
    rise = best - packed.values[place]
    if rise > _NOISE * abs(best):
        packed.values[place], packed.policy[place] = best, choice
        return rise
    return 0.0
