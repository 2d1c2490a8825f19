"""Starts worker processes that never run the caller's script."""

import sys
import threading
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType

_starting = threading.Lock()


class _Process(SpawnProcess):
    def start(self) -> None:
        """Python has each worker import `__main__`, which would start an unguarded script all over again."""
        with _starting:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _Context(SpawnContext):
    Process = _Process


WORKERS = _Context()
