"""Long work that must not hold up input or drawing."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
OnProgress = Callable[[float], object]  # is told the share done


class Cancelled(Exception):
    """Raised inside a job, at its next progress report, once nobody wants its result."""


class Job(Generic[T]):
    """Runs `work(job)` in a thread that never keeps the program from quitting."""

    def __init__(self, work: Callable[["Job[T]"], T]) -> None:
        self.progress = 0.0
        self.cancelled = False
        self._outcome: list[T] = []
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[["Job[T]"], T]) -> None:
        try:
            self._outcome.append(work(self))
        except Cancelled:
            self._error = Cancelled()  # its traceback would keep all the work's arrays, in a cycle
        except BaseException as error:
            self._error = error

    def report(self, progress: float = 0.0) -> None:
        """For the work to call now and then."""
        self.progress = progress
        if self.cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self.cancelled = True

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> T:
        """Wait for the work, and return what it returned or raise what it raised."""
        self._thread.join()
        if self._error:
            raise self._error
        return self._outcome[0]
