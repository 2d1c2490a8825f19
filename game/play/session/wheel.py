"""A person's hold on the controls while an agent learns."""

from dataclasses import dataclass

_HOLD_SECONDS = 1.5  # the agent waits this long after a person's last key


@dataclass
class Wheel:
    seconds_left: float = 0.0
    action: int | None = None  # what the keys ask for, in a real-time world

    @property
    def held(self) -> bool:
        return self.seconds_left > 0

    def grip(self) -> None:
        self.seconds_left = _HOLD_SECONDS
