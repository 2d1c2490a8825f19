"""A student's solution to an exercise, which is marked again each time that it is saved."""

import secrets
from pathlib import Path

from agents.support.errors import InputError
from game.files.isolation import Limits, check_apart
from game.files.own_code import OwnCode
from game.files.solutions import solution_in
from game.play.exercises.catalogue import Exercise, Result
from game.play.exercises.watching import PLANNERS
from game.play.jobs import Job
from game.play.planning.player import OWN
from game.play.session.live import Live
from game.ui.keys import Key


class Homework:
    def __init__(self, path: Path, exercise: Exercise) -> None:
        self.code, self._exercise = OwnCode(path), exercise
        self._marking: Job[Result] | None = None
        self._spoilt = False  # the table has learned from code that failed

    @property
    def is_planner(self) -> bool:
        return self._exercise.name in PLANNERS

    def take_up(self, live: Live) -> None:
        """As the file is now."""
        self.close()
        if live.feedback and live.feedback[0] is not None:
            self._spoilt = not (live.feedback[0] or self.is_planner) and live.run.steps > 0
        order = self._exercise, self.code.path, secrets.randbelow(10**6), Limits()
        self._marking, live.feedback = Job(lambda job: check_apart(*order, job.report)), (None, "Checking…")
        if self.is_planner:
            self.code.texts = {}
            live.own_planner = PLANNERS[self._exercise.name](solution_in(self.code))
            live.plan(OWN)

    def tend(self, live: Live) -> bool:
        """Whether a mark has just come in."""
        if not (self._marking and self._marking.done):
            return False
        finished, self._marking = self._marking, None
        try:
            passed, score, feedback = finished.result()
        except (InputError, OSError) as error:
            live.feedback = False, f"It could not be checked: {error}"
            return True
        if passed and self._spoilt:
            feedback += (f"Q still holds what your earlier code learned; {Key.FORGET.cap} forgets it.",)
        verdict = "passed" if passed else f"score {score:.0%}"
        live.feedback = passed, f"{self._exercise.name}, {verdict}: " + "\n".join(feedback)
        return True

    def close(self) -> None:
        if self._marking:
            self._marking.cancel()
