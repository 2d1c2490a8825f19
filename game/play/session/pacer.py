"""Decides how many steps each frame gets."""

import math

from game.worlds.world import World

FASTEST_WATCHED = 120.0  # above this, single steps are not shown
_RAMP_GROWTH = 0.75
_RAMP_AFTER_EDIT = 7.0


class Pacer:
    """Counts in ticks: one step of every copy of the world.

    Left on automatic, it starts slowly enough to follow, speeds up so that the level's whole budget is
    spent in the world's `ramp_seconds`, and then slows to real time to show the result.
    """

    def __init__(self, world: World) -> None:
        self.paused = False
        self.chosen: float | None = None  # None is automatic
        self._ramp_ticks = self._ramp_left = self._clock = self._owed = 0.0
        self.fit(world)

    def fit(self, world: World) -> None:
        """Take real time from the world's step, which an edit can change."""
        self.real_time = 1 / world.step_seconds if world.step_seconds else world.walking_pace
        self._seconds = world.ramp_seconds
        slower = [rate for rate in (1.0, 2.0, 4.0, 10.0, 25.0) if rate < self.real_time]
        self.ladder = [*slower, *(self.real_time * factor for factor in world.speeds), math.inf]

    def ramp(self, ticks: float, after_edit: bool = False) -> None:
        """Have the automatic speed spend this many more ticks."""
        self._ramp_ticks = self._ramp_left = ticks
        self._clock = (
            max(min(self._clock, self._seconds - 4), self._seconds - _RAMP_AFTER_EDIT) if after_edit else 0.0
        )

    @property
    def ramped(self) -> tuple[float, float, float]:
        """How far the automatic speed has got: the ticks in all, those left, and the seconds so far."""
        return self._ramp_ticks, self._ramp_left, self._clock

    @ramped.setter
    def ramped(self, progress: tuple[float, float, float]) -> None:
        self._ramp_ticks, self._ramp_left, self._clock = progress

    @property
    def rate(self) -> float:
        if self.chosen is not None:
            return self.chosen
        if self._ramp_left <= 0:
            return self.real_time
        early = min(self._clock - self._seconds, 5.0)
        ramp = _RAMP_GROWTH * self._ramp_ticks * math.exp(_RAMP_GROWTH * early)
        # However large the budget, the first few steps can be followed.
        gentle = self.real_time * 2 ** (min(self._clock, self._seconds) ** 2 / 2)
        return max(self.real_time, min(ramp, gentle))

    def choose(self, rung: int) -> None:
        self.chosen = self.ladder[min(max(rung, 0), len(self.ladder) - 1)]

    def due(self, seconds: float, rate: float) -> float:
        """Ticks owed after this much more time. What a slow frame leaves undone is not owed later."""
        self._clock += seconds
        if rate == math.inf:
            return rate
        whole, self._owed = divmod(self._owed + rate * seconds, 1)
        return whole

    def spent(self, ticks: float) -> None:
        self._ramp_left -= ticks
