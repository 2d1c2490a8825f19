"""The terms of a physical world's reward, and what they make possible."""

from typing import Annotated, NamedTuple

from agents.support.declare import number

_LARGEST = 10_000
StepReward = Annotated[float, number("Step reward", "paid for each step", -_LARGEST, _LARGEST, 0.05, (-2, 2))]
FallReward = Annotated[
    float, number("Fall reward", "paid for a fall, drop or crash", -_LARGEST, _LARGEST, 1.0, (-100, 20))
]
DistanceCost = Annotated[
    float,
    number("Distance cost", "taken from a step that is far from the target", 0, _LARGEST, 0.05, (0, 4)),
]


class Rewards(NamedTuple):
    """The least and the most that a level pays."""

    worst_step: float
    best_step: float
    worst_ending: float
    best_ending: float

    @property
    def step_size(self) -> float:
        return max(abs(self.worst_step), abs(self.best_step))

    def values(self, horizon: float) -> tuple[float, float]:
        """Any discounted return is a blend of going on for ever, for `horizon` = 1/(1 − γ), and of ending."""
        return (
            min(self.worst_step * horizon, self.worst_ending),
            max(self.best_step * horizon, self.best_ending),
        )

    def returns(self, limit: int) -> tuple[float, float]:
        """Undiscounted, of an episode that ends at once, at its last step, or not at all."""
        worst, best = self.worst_step, self.best_step
        return (
            min(worst * limit, self.worst_ending + min(worst, 0) * (limit - 1)),
            max(best * limit, self.best_ending + max(best, 0) * (limit - 1)),
        )
