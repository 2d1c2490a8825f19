"""Short generated sounds."""

import time
from contextlib import suppress

import numpy as np
import pygame

from agents.support.arrays import Array
from game.play.jobs import Job

_RATE = 44_100
_SHORTEST_GAP = 0.07  # seconds between two of one sound
# Each is a loudness and some notes, as (hertz, seconds).
_TUNES = {
    "step": (0.05, [(520, 0.035)]),
    "bump": (0.09, [(120, 0.07)]),
    "slip": (0.04, [(760, 0.03), (600, 0.04)]),
    "win": (0.12, [(660, 0.07), (990, 0.16)]),
    "lose": (0.10, [(260, 0.08), (180, 0.16)]),
    "smash": (0.11, [(2350, 0.03), (1480, 0.03), (2960, 0.04), (1760, 0.05), (2490, 0.12)]),
    "place": (0.08, [(330, 0.03), (495, 0.06)]),
    "medal": (0.10, [(1319, 0.06), (1760, 0.25)]),
    "count": (0.14, [(440, 0.12)]),
    "go": (0.16, [(880, 0.25)]),
    "victory": (0.16, [(523, 0.11), (659, 0.11), (784, 0.11), (1047, 0.4)]),
    "draw": (0.13, [(523, 0.14), (523, 0.28)]),
    "defeat": (0.14, [(392, 0.16), (330, 0.16), (262, 0.4)]),
}


def _wave(loudness: float, notes: list[tuple[int, float]]) -> Array:
    pieces = []
    for hertz, seconds in notes:
        moment = np.arange(int(seconds * _RATE)) / _RATE
        envelope = np.minimum(moment / 0.004, 1) * (1 - moment / seconds) ** 2  # no click at either end
        phase = 2 * np.pi * hertz * moment
        pieces.append(envelope * (np.sin(phase) + 0.25 * np.sin(2 * phase)))
    return (np.concatenate(pieces) * loudness * 32767).astype(np.int16)


def _load(job: object) -> dict[str, pygame.mixer.Sound]:
    with suppress(pygame.error, NotImplementedError):  # having no audio device is no error
        pygame.mixer.init(_RATE, -16, 1, 512, allowedchanges=0)
        return {name: pygame.mixer.Sound(buffer=_wave(*tune).tobytes()) for name, tune in _TUNES.items()}
    return {}


class Sounds:
    def __init__(self) -> None:
        self.muted = False
        self._loading = Job(_load)  # opening a device can take longer than a frame
        self._played: dict[str, float] = {}

    def play(self, name: str | None) -> None:
        now = time.monotonic()
        if (
            self.muted
            or not name
            or not self._loading.done
            or now - self._played.get(name, 0) < _SHORTEST_GAP
        ):
            return
        self._played[name] = now
        if sound := self._loading.result().get(name):
            sound.play()
