"""Ctrl+C, for work that has something to save."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_first_ctrl_c(ask_to_stop: Callable[[], object]) -> Iterator[None]:
    """The first lets the work stop between steps, so that what is saved is whole. A second quits."""

    def stop(*_: object) -> None:
        ask_to_stop()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    earlier = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
