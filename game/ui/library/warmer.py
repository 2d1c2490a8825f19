"""Compiles in the background what the present puzzle and the next few need, so that Run need not wait."""

from contextlib import suppress

from agents.support.errors import InputError
from game.files.campaign import built_in_puzzle, puzzle_names
from game.play.jobs import Job
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.showing import warm_up
from game.ui.library.career import progress_name

_AHEAD = 3


class Warmer:
    """It does nothing until it is told to begin."""

    def __init__(self) -> None:
        self._job: Job[None] | None = None
        self._warm: set[str] = set()

    def begin(self, name: str | None) -> None:
        """From that puzzle of the campaign."""
        names = puzzle_names()
        wanted = names[names.index(name) :][:_AHEAD] if name in names else ()

        def work(job: Job[None]) -> None:
            for each in (each for each in wanted if each not in self._warm):
                job.report()
                with suppress(InputError):  # Run will say what is wrong
                    warm_up(Attempt.begin(built_in_puzzle(each)), job.report)
                self._warm.add(each)

        if self._job:
            self._job.cancel()
        self._job = Job(work)

    def ahead_of(self, attempt: Attempt) -> None:
        if self._job:
            self.begin(progress_name(attempt.puzzle))
