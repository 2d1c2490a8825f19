"""A person's hold on the controls while an agent learns."""

from dataclasses import dataclass

_HOLD_SECONDS = 1.5  # the agent waits this long after a person's last key
_CHOOSING_SECONDS = 8.0  # and this long where they have actions to read first
_ENDING_SECONDS = 0.8  # for which the end of their episode stays on show


@dataclass
class Wheel:
    seconds_left: float = 0.0
    action: int | None = None  # what the keys ask for, in a real-time world
    choosing: bool = False

    @property
    def held(self) -> bool:
        return self.seconds_left > 0

    @property
    def awaits_start(self) -> bool:
        """Whether a person who picks from a state's actions should now be shown where they stand."""
        return self.choosing and 0 < self.seconds_left < _CHOOSING_SECONDS - _ENDING_SECONDS

    def grip(self, choosing: bool = False) -> None:
        self.seconds_left, self.choosing = _CHOOSING_SECONDS if choosing else _HOLD_SECONDS, choosing
