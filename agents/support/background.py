"""Gets machine code ready while the program goes on.

Compiling holds the GIL for seconds, so a child process does it, into the disk cache. A thread here loads it.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Protocol

_HEAD_START = 0.15  # seconds for the first frame, which importing numba would make three times as slow
_IDLE_SECONDS = 60  # then the child ends, and gives its memory back


class Code(Protocol):
    """It must pickle."""

    urgency: float

    @property
    def cached(self) -> bool: ...
    def load(self) -> object:
        """Compiles, if it has to."""


class Background:
    def __init__(self) -> None:
        self._wanted: dict[Code, threading.Event] = {}
        self._changed = threading.Condition()
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        threading.Thread(target=self._work, daemon=True).start()

    def ask(self, code: Code) -> threading.Event:
        """The event is set once it has been tried."""
        with self._changed:
            if code not in self._wanted:
                self._wanted[code] = threading.Event()
                self._changed.notify()
            if self._closed:
                self._wanted[code].set()
            return self._wanted[code]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._end_child()
            for tried in self._wanted.values():
                tried.set()
            self._changed.notify()

    def _work(self) -> None:
        self._waiting()
        time.sleep(_HEAD_START)
        while waiting := self._waiting():
            code = max(waiting, key=lambda code: (code.cached, code.urgency))
            with suppress(Exception):  # with no child, loading compiles it here
                if not code.cached:
                    self._compile(code)
            with suppress(Exception):  # whoever calls it next will meet the same error
                if not self._closed:
                    code.load()
            self._wanted[code].set()

    def _waiting(self) -> list[Code]:
        """None once closed."""
        with self._changed:
            while not self._closed:
                if waiting := [code for code, tried in self._wanted.items() if not tried.is_set()]:
                    return waiting
                if not self._changed.wait(_IDLE_SECONDS if self._child else None):
                    self._end_child()
        return []

    def _compile(self, code: Code) -> None:
        with self._changed:
            if self._child and self._child.poll() is not None:
                self._end_child()
            child = self._child = None if self._closed else self._child or _new_child()
        if child and child.stdin and child.stdout:
            child.stdin.write(pickle.dumps(code))
            child.stdin.flush()
            child.stdout.read(1)

    def _end_child(self) -> None:
        """What it leaves half written is not sealed, and so is never loaded."""
        if child := self._child:
            with suppress(OSError), child:
                child.kill()
        self._child = None


def _new_child() -> "subprocess.Popen[bytes]":
    windows = (getattr(subprocess, name, 0) for name in ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS"))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=sum(windows),
    )


def _serve() -> None:
    gc.set_threshold(100_000)  # numba spends a quarter of its time in the collector otherwise
    if sys.platform != "win32":
        os.nice(5)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError):
        while True:
            pickle.load(sys.stdin.buffer).load()
            answers.write(b".")
            answers.flush()


if __name__ == "__main__":
    _serve()
