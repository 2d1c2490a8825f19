"""Tells a puzzle that somebody sent from an answer, and finds the true puzzle of an answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from agents.support.errors import InputError
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.changes import rebuilt
from game.play.puzzles.table import table_of
from game.worlds.level import Level


@dataclass(frozen=True)
class Received:
    attempt: Attempt  # at the true puzzle, or for want of that at the one which it says it is
    known: int | None = None  # the true puzzle's place among those that we have
    faults: tuple[str, ...] = ()  # what it changed that the true puzzle forbids

    @property
    def is_answer(self) -> bool:
        return self.attempt.level != self.attempt.puzzle


def received(level: Level, ours: Sequence[Level]) -> Received:
    """Raises InputError if it is no puzzle that we have, and makes no sense as a new one.

    A puzzle is known by its goal or its title. One that differs, and has no answer, is another version of it.
    """
    if level in ours:
        return Received(Attempt.resume(level), ours.index(level))
    broken: Received | None = None
    for index, puzzle in enumerate(ours):
        same_goal = table_of(puzzle).goal == table_of(level).goal
        same_title = puzzle.title == level.title
        if same_goal or (same_title and level.title):
            with suppress(InputError):  # one of ours may be half made
                attempt, faults = rebuilt(puzzle, level)
                reworded = attempt.level == puzzle and level.puzzle != puzzle.puzzle
                if not (faults or reworded):
                    return Received(attempt, index)
                if faults and level.answer and same_goal and same_title:
                    broken = broken or Received(attempt, index, tuple(faults))
    return broken or Received(Attempt.resume(level))
