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
        self._states: tuple[Any, Any] = (
            random.Random(seed).getstate(),
            np.random.RandomState(seed).get_state(),
        )

    def take_over(self) -> None:
        holder = OwnSeeds._holder
        if holder is not self:
            if holder:
                holder._states = random.getstate(), np.random.get_state()
            random.setstate(self._states[0])
            np.random.set_state(self._states[1])
            OwnSeeds._holder = self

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
