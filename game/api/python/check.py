"""`check`, and its result."""

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from agents.support.errors import InputError
from game.api import limits
from game.api.marking import (
    left_out,
    lines_of,
    mark_all,
    mark_of,
    puzzle_task,
    seed_or_new,
    submissions,
    task_named,
)
from game.api.python.arguments import File, Whole, optional_whole, path_in, refusal, text
from game.api.python.calls import public, warn
from game.api.python.levels import Level
from game.api.python.methods import refuse_instance
from game.api.python.saving import save
from game.files.gradebook import MARKS, Mark, marks_csv
from game.files.isolation import Limits
from game.files.solutions import solution_of
from game.play.exercises import catalogue
from game.play.puzzles.verdict import check_answer

Code = Callable[..., Any] | ModuleType  # a class too


class Marks:
    """`results` has a `Mark` for each submission. It is true if all passed."""

    def __init__(
        self, task: str, seed: int | None, results: Sequence[Mark], inputs: Sequence[Path] = ()
    ) -> None:
        self.task, self.seed, self.results = task, seed, tuple(results)
        self._inputs = [path.absolute() for path in inputs]

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.results)

    @property
    def score(self) -> float:
        """From 0 to 1; of several, their mean."""
        return sum(each.score for each in self.results) / len(self.results)

    @property
    def feedback(self) -> tuple[str, ...]:
        """Sentences; of several submissions, each after its file's name."""
        several = len(self.results) > 1
        return tuple(f"{each.file}: " * several + line for each in self.results for line in each.feedback)

    @public
    def save(self, path: File, *, force: bool = False) -> None:
        """As a CSV table."""
        save(path, MARKS, lambda _: marks_csv(self.results), force, self._inputs)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        total = f"{sum(each.passed for each in self.results):,} of {len(self.results):,} passed"
        repeat = f" (seed={self.seed} repeats these probes)" * (self.seed is not None)
        return "\n".join([*lines_of(self.results), total + repeat])


@public
def check(
    task: Level | File,
    submission: Code | Level | File | Sequence[File] | Sequence[Callable[..., Any]],
    *,
    seed: Whole | None = None,
    seconds: Whole | None = None,
    megabytes: Whole | None = None,
    jobs: Whole | None = None,
) -> Marks:
    """Mark files or folders; a class, functions or a module, for an exercise; or a level, for a puzzle.

    Each file runs in its own process, within `seconds` and `megabytes`. Other code runs in this one. Neither
    is a sandbox.
    """
    probes = seed_or_new(optional_whole("seed", seed, limits.SEED))
    given = {
        "seconds": optional_whole("seconds", seconds, limits.SECONDS),
        "megabytes": optional_whole("megabytes", megabytes, limits.MEGABYTES),
    }
    allowed = Limits(**{name: limit for name, limit in given.items() if limit})
    cores = optional_whole("jobs", jobs, limits.JOBS) or os.cpu_count() or 1
    if isinstance(task, Level):
        name, marker = task.name, puzzle_task(task._opened.level, task.name, task._opened.path)
    else:
        name = text("task", task, "an exercise's name, or a puzzle")
        marker = task_named(name, probes, allowed)
    parts: list[Any] = list(submission) if isinstance(submission, list | tuple) else [submission]
    if parts and all(isinstance(part, str | os.PathLike) for part in parts):
        files, others = submissions(marker, [path_in("submission", part) for part in parts])
        if others:
            warn(left_out(marker, others))
        marks = mark_all(marker, files, cores, lambda _: None)
        return Marks(
            name, probes if marker.runs_code else None, marks, [*files, *filter(None, [marker.source])]
        )
    if marker.puzzle:
        if not isinstance(submission, Level):
            raise refusal(f"an answer to {name}", "a level, a file or a folder", submission)
        verdict = check_answer(marker.puzzle, submission._opened.level)
        return Marks(name, None, [mark_of(submission.name, verdict)])
    if seconds or megabytes:
        raise InputError("seconds and megabytes can limit only files, which run in processes of their own")
    return Marks(name, probes, [_mark_code(catalogue.EXERCISES[name], submission, parts, probes)])


def _mark_code(exercise: catalogue.Exercise, submission: object, parts: list[Any], seed: int) -> Mark:
    refuse_instance(submission)
    functions = parts and all(inspect.isfunction(inspect.unwrap(part)) for part in parts)
    if not (functions or isinstance(submission, type | ModuleType)):
        wanted = "a class, functions, a module, files or folders"
        raise refusal(f"a solution to {exercise.name}", wanted, submission)
    name = ", ".join(part.__name__ for part in parts)
    return Mark(name, *catalogue.check(exercise, solution_of(exercise, parts), seed))
