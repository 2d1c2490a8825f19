"""Breaks out of a student's endless loop, which would otherwise freeze the window."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from agents.method import Method

PATIENCE = 3.0  # seconds of computing; waiting in a debugger does not count


class EndlessLoop(BaseException):
    """Not an Exception, so that a student's own `except Exception` does not swallow it."""

    def __str__(self) -> str:
        return f"still running after {PATIENCE:g} seconds; does a loop here never end?"


def watchdog_for(method: Method) -> AbstractContextManager[None]:
    return nullcontext() if method.compiled else _watchdog()


@contextmanager
def _watchdog() -> Iterator[None]:
    """Raises EndlessLoop wherever this thread is, if the block computes for too long."""
    thread, began, finished = threading.get_ident(), time.process_time(), threading.Event()

    def watch() -> None:
        while not finished.wait(PATIENCE / 10):
            if time.process_time() - began > PATIENCE:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop)
                )
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
