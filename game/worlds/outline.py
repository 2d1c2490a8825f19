"""What fits a level, found without building its world."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

FARTHEST = 1e4  # no body gets near this, in metres, newtons or anything else


@dataclass(frozen=True)
class Outline:
    words: str  # equal for two levels exactly when one agent fits both
    rows: int  # of a table
    actions: tuple[str, ...]
    variables: tuple[str, ...]
    pose_size: int
    lanes: int = 1
    counts: tuple[int, ...] | None = None  # where each variable is a whole number from 0: how many it has
    pose_counts: tuple[int, ...] = ()  # the same for the numbers that only a pose has

    def posed(self, *counts: int) -> "Outline":
        """With these more whole numbers in a pose."""
        return replace(self, pose_size=self.pose_size + len(counts), pose_counts=counts)

    def holds(self, place: tuple[float, ...], size: int) -> bool:
        if len(place) != size:
            return False
        if self.counts:
            counts = (*self.counts, *self.pose_counts)[:size]
            return all(0 <= at < count and at % 1 == 0 for at, count in zip(place, counts, strict=True))
        return all(abs(number) <= FARTHEST for number in place)

    def observed(self, observations: Iterable[tuple[float, ...]]) -> bool:
        return all(self.holds(observation, len(self.variables)) for observation in observations)

    def row_of(self, observation: tuple[float, ...]) -> int:
        """Where there are `counts`, an observation's own row of a table."""
        row = 0
        for at, count in zip(observation, self.counts or (), strict=True):
            row = row * count + int(at)
        return row
