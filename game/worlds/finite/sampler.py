"""Draws outcomes in a large MDP, where a step's time goes on waiting for memory."""

from typing import NamedTuple

from agents.exact.mdp import MDP
from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import inline, prefetch, unsigned
from agents.support.random_streams import Stream, uniform
from game.worlds.problem import Sampler

_LARGE = 25_000  # outcomes; fewer stay in the processor's cache, and can be edited into another shape


class EvenSampler(NamedTuple):
    """Every action has as many outcomes as any other, so their place is worked out and not looked up."""

    actions: int
    each: int
    probability: Floats
    next_state: Ints
    reward: Floats
    ended: Bools

    @inline
    def draw(self, state: int, action: int, rng: Stream) -> int:
        first = (state * self.actions + action) * self.each
        last = first + self.each - 1
        prefetch(self.next_state, first)
        prefetch(self.next_state, last)
        prefetch(self.reward, first)
        prefetch(self.reward, last)
        prefetch(self.ended, first)
        left, drawn = uniform(rng), first
        for outcome in range(first, last):
            left -= self.probability[unsigned(outcome)]
            drawn += left >= 0
        return drawn


def sampler_of(mdp: MDP) -> Sampler:
    """For an MDP from `mdp_of_columns`. It draws just what the MDP itself would."""
    size = mdp.layout.size
    if len(mdp.reward) > _LARGE and size.min() == size.max() and mdp.probability.all():
        return EvenSampler(size.shape[1], int(size.max()), *mdp[1:])
    return mdp
