"""Chooses when to search all objects for garbage, which takes two frames once numba is loaded."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

_AT_REST, _ANYWAY = 10, 200  # collections of younger objects, before one of them all
_GROWTH = 400 * 2**20  # bytes
_PERIOD = 1.0  # seconds between looks at the memory


class Collector:
    """Python counts objects, but a screen or an agent that is left behind is a few with huge tables."""

    def __init__(self) -> None:
        self._most = 0  # bytes in use, after any collection
        self._next_look = time.monotonic() + _PERIOD

    def after_frame(self, resting: bool) -> None:
        if (resting and gc.get_count()[2] >= _AT_REST) or self._has_grown():
            gc.collect()
            self._most = max(self._most, _bytes_in_use())

    def _has_grown(self) -> bool:
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + _PERIOD
        return _bytes_in_use() > self._most + _GROWTH


@contextmanager
def seldom_collecting() -> Iterator[Collector]:
    thresholds = gc.get_threshold()
    gc.set_threshold(*thresholds[:2], _ANYWAY)
    try:
        yield Collector()
    finally:
        gc.set_threshold(*thresholds)


def _bytes_in_use() -> int:
    import psutil  # the first frame need not wait for it

    return psutil.Process().memory_info().rss
