"""Makes a student's agent repeatable, though it draws from `random` or `numpy.random`."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np


class OwnSeeds:
    """Both modules have one state for the whole program, so agents that take turns swap theirs in."""

    _holder: ClassVar["OwnSeeds | None"] = None

    def __init__(self, seed: int) -> None:
        self.in_use = False
        self._states: tuple[Any, Any] = (
            random.Random(seed).getstate(),
            np.random.RandomState(seed).get_state(),
        )

    def take_over(self) -> None:
        if not self.in_use:
            OwnSeeds._swap_in(self._states, self)

    @staticmethod
    def _swap_in(states: tuple[Any, Any], holder: "OwnSeeds | None") -> None:
        if OwnSeeds._holder:
            OwnSeeds._holder._states, OwnSeeds._holder.in_use = _present_states(), False
        random.setstate(states[0])
        np.random.set_state(states[1])
        OwnSeeds._holder = holder
        if holder:
            holder.in_use = True

    @contextmanager
    def seeding_generators(self) -> Iterator[None]:
        """Inside, a `default_rng()` that is given no seed gets one from the run's."""
        real = np.random.default_rng

        def seeded(seed: Any = None) -> np.random.Generator:
            return real(random.getrandbits(64) if seed is None else seed)

        np.random.default_rng = seeded
        try:
            yield
        finally:
            np.random.default_rng = real


def _present_states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


@contextmanager
def borrowing_generators() -> Iterator[None]:
    """For a caller with random numbers of their own, which go on afterwards as if no agent had drawn any."""
    states, holder = _present_states(), OwnSeeds._holder
    try:
        yield
    finally:
        OwnSeeds._swap_in(states, holder)
