"""The player's progress on every puzzle, and which one comes next."""

import hashlib
import time
from functools import partial
from typing import Any

from msgspec.structs import replace

from agents.support.errors import InputError
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text
from game.files.levels import Opened
from game.files.progress import Best, Changes, Progress, load_progress, save_progress
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.changes import rebuilt
from game.play.puzzles.table import table_of
from game.play.puzzles.verdict import Verdict, medals_of
from game.ui.shell import Shell
from game.worlds.level import Level


def campaign_puzzle(name: str) -> Opened:
    return Opened(built_in_puzzle(name), name)


def progress_name(puzzle: Level) -> str:
    """A puzzle of the campaign keeps its name through changes. Any other is known by its contents."""
    name = next((name for name in puzzle_names() if built_in_puzzle(name) == puzzle), None)
    return name or f"own-{hashlib.sha256(level_text(puzzle.replace(title='')).encode()).hexdigest()[:20]}"


def changes_of(attempt: Attempt) -> Changes:
    answer = attempt.answer
    dials = {name: value for name in answer.was if (value := attempt.value(name)) is not None}
    tiles = tuple((*position, symbol) for position, symbol in attempt.placed.items())
    return Changes(tiles, dials, answer.moves, answer.arrows)


def restored(fresh: Attempt, changes: Changes) -> Attempt:
    """The fresh attempt, if the puzzle has since changed so that it no longer allows the answer."""
    attempt = fresh
    try:
        for row, column, symbol in changes.tiles:
            attempt = attempt.place((row, column), symbol)
        for name, value in changes.dials.items():
            attempt = attempt.turn(name, value)
        if not (changes.moves or changes.arrows):
            return attempt
        attempt = attempt.redone(attempt.level, moves=changes.moves, arrows=changes.arrows)
        attempt, faults = rebuilt(fresh.puzzle, attempt.level)
    except InputError:
        return fresh
    return fresh if faults else attempt


class Career:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._progress = shell, load_progress()
        self._failure = ""

    def refresh(self) -> None:
        """Take in what another copy of the game has saved."""

        def arrived(found: dict[str, Progress]) -> None:
            self._progress |= {name: self.of(name).merged(progress) for name, progress in found.items()}

        self._shell.errand(load_progress, arrived)

    def of(self, name: str) -> Progress:
        return self._progress.get(name, Progress(1))

    def solved(self, name: str) -> bool:
        return "solved" in self.of(name).medals

    def medals(self, name: str) -> list[bool]:
        """For each that a puzzle of the campaign offers, whether it has been won."""
        return [medal in self.of(name).medals for medal in medals_of(table_of(built_in_puzzle(name)))]

    @property
    def last_played(self) -> float:
        return max(self.of(name).time for name in puzzle_names())

    def upcoming(self) -> str | None:
        """The puzzle played last or, if that is solved, the next that is not."""
        names = puzzle_names()
        latest = names.index(max(names, key=lambda name: self.of(name).time))
        return next((name for name in (*names[latest:], *names[:latest]) if not self.solved(name)), None)

    def short_of_par(self) -> str | None:
        """The first puzzle that still has a medal to give."""
        return next((name for name in puzzle_names() if not all(self.medals(name))), None)

    def tally(self) -> str:
        names = puzzle_names()
        if not (solved := sum(map(self.solved, names))):
            return f"{len(names)} puzzles. You need to know nothing."
        medals = [won for name in names for won in self.medals(name)]
        return f"{solved} of {len(names)} solved · {sum(medals)} of {len(medals)} medals"

    def note(self, name: str, **values: Any) -> None:
        """Saves may finish in any order, since each is merged with the file."""
        earlier = self.of(name)
        now = max(time.time(), *(each.time + 1e-3 for each in (earlier, *self._progress.values())))
        self._progress[name] = progress = replace(earlier, time=now, **values).merged(earlier)
        self._shell.errand(partial(_failure_to_save, name, progress), self._saved)

    def note_win(self, name: str, attempt: Attempt, verdict: Verdict) -> None:
        changes = changes_of(attempt)
        best = Best(changes, len(verdict.medals), tuple(map(float, verdict.spent.values())))
        self.note(name, medals=verdict.medals, best=best, in_hand=changes)

    def _saved(self, failure: str) -> None:
        if failure and not self._failure:
            self._shell.say(f"Your progress is not being saved: {failure}")
        self._failure = failure


def _failure_to_save(name: str, progress: Progress) -> str:
    """A full disk must not put a dialog in the way of every move."""
    try:
        save_progress(name, progress)
    except InputError as error:
        return str(error)
    return ""
