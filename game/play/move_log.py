"""The moves that have been shown. Reading changes nothing, so each reader keeps its own place."""

from collections import deque
from itertools import islice

from game.worlds.env import Move

_KEPT = 8192  # far more than come between two frames


class MoveLog:
    def __init__(self) -> None:
        self.count = 0  # ever added
        self._latest: deque[Move] = deque(maxlen=_KEPT)

    def add(self, move: Move) -> None:
        self._latest.append(move)
        self.count += 1

    def after(self, count: int | None) -> tuple[Move, ...]:
        """Those added since it had this count. None asks for none."""
        fresh = 0 if count is None else self.count - count
        return tuple(islice(reversed(self._latest), fresh))[::-1]
