"""Keeps a slow answer up to date, off the frame loop."""

from collections.abc import Callable
from typing import Generic, TypeVar

from game.play.jobs import Job

Q = TypeVar("Q")
A = TypeVar("A")


class Latest(Generic[Q, A]):
    """Works on one question at a time. Of those asked meanwhile, only the last is taken up."""

    def __init__(self, work: Callable[[Q], A]) -> None:
        self.answered: tuple[Q, A] | None = None
        self._work = work
        self._job: Job[tuple[Q, A]] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def ask(self, question: Q) -> None:
        if self._job and self._job.done:
            self.answered, self._job = self._job.result(), None
        if not self._job and (self.answered is None or self.answered[0] != question):
            self._job = Job(lambda job: (question, self._work(question)))

    def drop(self) -> None:
        """Stop waiting for an answer that is no longer wanted."""
        self._job = None
