"""Orders the machine code for the present puzzle and the next few. Practice with physics needs its speed."""

import time

from game.files.campaign import built_in_puzzle, puzzle_names
from game.play.jobs import Job
from game.play.puzzles.attempt import Attempt
from game.play.training.run import Run
from game.ui.library.career import progress_name

_AHEAD = 3
_DELAY = 0.2  # seconds, in which the screen that has just opened is drawn


class Warmer:
    """It does nothing until it is told to begin."""

    def __init__(self) -> None:
        self._job: Job[None] | None = None

    def begin(self, name: str | None) -> None:
        """From that puzzle of the campaign."""
        names = puzzle_names()
        wanted = names[names.index(name) :][:_AHEAD] if name in names else ()

        def work(job: Job[None]) -> None:
            time.sleep(_DELAY)
            for each in wanted:
                job.report()
                Run(Attempt.begin(built_in_puzzle(each)).level).prepare()

        if self._job:
            self._job.cancel()
        self._job = Job(work)

    def ahead_of(self, attempt: Attempt) -> None:
        if self._job:
            self.begin(progress_name(attempt.puzzle))
