"""Marks files against a task. An exercise is one kind of task, and a puzzle is the other."""

import difflib
import glob
import os
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agents.exact.graph import Heartbeat
from agents.support.errors import InputError
from assets import ASSETS
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.gradebook import Mark
from game.files.isolation import Checker, Limits
from game.files.levels import LEVEL_SUFFIX, open_file, open_level
from game.files.own_code import OwnCode
from game.files.solutions import exercise_of, imported_by
from game.files.storage import blaming, readable, same_file
from game.play.exercises.catalogue import EXERCISES, Exercise
from game.play.jobs import Cancelled, OnProgress
from game.play.puzzles.soundness import check_puzzle
from game.play.puzzles.verdict import Verdict, check_answer
from game.worlds.level import Level

_CODE = ".py"
_MOST_NAMED = 5
_LISTS = "see `qarcade exercises` and `qarcade levels`"


@dataclass(frozen=True)
class Task:
    suffix: str  # of the files that are taken from a folder
    mark: Callable[[Path, Heartbeat], Mark]  # may raise InputError for a file that it cannot read
    source: Path | None = None  # its own file
    puzzle: Level | None = None
    exercise: Exercise | None = None
    close: Callable[[], None] = lambda: None  # after the last file

    @property
    def runs_code(self) -> bool:
        return self.suffix == _CODE


def seed_or_new(seed: int | None) -> int:
    """Of an exercise's probes."""
    return secrets.randbelow(10**6) if seed is None else seed


def task_named(name: str, seed: int, limits: Limits) -> Task:
    """Our own names come first, so that no file which happens to have one can stand in for the task."""
    if name in EXERCISES:
        checker = Checker(exercise := EXERCISES[name], seed, limits)
        return Task(_CODE, partial(_mark_solution, checker), exercise=exercise, close=checker.close)
    source: Path | None
    if name in puzzle_names():
        puzzle, source = built_in_puzzle(name), Path(ASSETS, "puzzles", name + LEVEL_SUFFIX)
    else:
        try:
            opened = open_level(name)
        except InputError:
            if os.path.lexists(name):
                raise
            close = difflib.get_close_matches(name, [*EXERCISES, *puzzle_names()], n=1)
            hint = f"did you mean {close[0]}?" if close else _LISTS
            raise InputError(f"{name}: there is no such exercise, puzzle or file; {hint}") from None
        puzzle, source = opened.level, opened.path or Path(name)
    return puzzle_task(puzzle, name, source)


def puzzle_task(puzzle: Level, name: str, source: Path | None) -> Task:
    with blaming(name):
        check_puzzle(puzzle)
    return Task(LEVEL_SUFFIX, partial(_mark_answer, puzzle), source, puzzle)


def _mark_solution(checker: Checker, path: Path, heartbeat: Heartbeat) -> Mark:
    return Mark(readable(str(path)), *checker.check(path, heartbeat))


def _mark_answer(puzzle: Level, path: Path, heartbeat: Heartbeat) -> Mark:
    return mark_of(readable(str(path)), check_answer(puzzle, open_file(path, "level").level, heartbeat))


def mark_of(name: str, verdict: Verdict) -> Mark:
    return Mark(name, verdict.solved, float(verdict.solved), verdict.feedback, verdict.medals)


def mark_all(task: Task, paths: Sequence[Path], jobs: int, report: OnProgress) -> list[Mark]:
    """That many at once, and in the order given."""
    stop, marks = threading.Event(), list[Mark]()

    def heed_stop(*_: object) -> None:
        if stop.is_set():
            raise Cancelled

    with closing(task), ThreadPoolExecutor(jobs) as threads:
        try:
            for each in threads.map(partial(_mark, task, heed_stop), paths):
                marks.append(each)
                report(len(marks) / len(paths))
        finally:
            stop.set()
    return marks


def _mark(task: Task, heartbeat: Heartbeat, path: Path) -> Mark:
    """A file that cannot be read fails, and costs the others nothing."""
    try:
        heartbeat()
        return task.mark(path, heartbeat)
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ").rstrip(".")
        return Mark(readable(str(path)), False, 0.0, (readable(f"It could not be marked: {cause}."),))


def submissions(task: Task, named: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to mark, each once, and the other files that the folders hold."""
    found: dict[str, Path] = {}
    others: list[Path] = []
    for path in (match for each in named for match in _matches(each)):
        if not path.is_dir():
            found.setdefault(os.path.abspath(path), path)  # noqa: PTH100  (two links are two submissions)
            continue
        files = list(_files_in(path))
        helpers = _helpers(files, task.exercise) if task.exercise else set()
        for inner in files:
            if task.suffix not in map(str.lower, inner.suffixes) or inner in helpers:  # Notepad adds .txt
                others.append(inner)
            elif not (task.source and same_file(inner, task.source)):
                found.setdefault(os.path.abspath(inner), inner)  # noqa: PTH100
    if not found:
        raise InputError(f"{named[0]}: holds no {task.suffix} file to mark")
    return list(found.values()), others


def left_out(task: Task, others: Sequence[Path]) -> str:
    named = ", ".join(map(str, others[:_MOST_NAMED])) + ", …" * (len(others) > _MOST_NAMED)
    why = f"for want of {task.suffix} in the name" + ", or as a part of another" * task.runs_code
    return f"Not marked, {why} ({len(others):,}): {named}"


def lines_of(marks: Sequence[Mark]) -> Iterator[str]:
    for mark in marks:
        yield f"{'passed' if mark.passed else 'FAILED'}  {mark.score:.2f}  {mark.file}"
        for sentence in (*mark.feedback, *(f"On par in {medal}." for medal in mark.medals[1:])):
            yield f"{'':14}{sentence}"


def _helpers(files: Sequence[Path], exercise: Exercise) -> set[Path]:
    """Those that a submission in a folder of its own imports. Among a class's files, each is somebody's.

    A file that names the exercise is the submission, so a script that imports it only tries it out.
    """
    top, imports, answers = Path(os.path.commonpath(files or [Path()])), dict[Path, set[Path]](), set[Path]()
    for path in files:
        if path.suffix == _CODE and path.parent != top:
            with suppress(InputError):  # it will be marked for that
                imports[path] = imported_by(path)
                answers |= {path} if exercise_of(OwnCode(path)) is exercise else set()
    scripts = {path for path, imported in imports.items() if imported & answers}
    imported = set[Path]().union(*imports.values())
    return (scripts | {path for path in files if imported & {path, *path.parents}}) - answers


def _matches(path: Path) -> list[Path]:
    """Windows leaves wildcards to the program."""
    if os.path.lexists(path):
        return [path]
    if matches := sorted(map(Path, glob.glob(str(path)))):  # noqa: PTH207  (the pattern may be absolute)
        return matches
    raise InputError(f"{path}: there is no such file or folder")


def _files_in(top: Path) -> Iterator[Path]:
    """At any depth, as a class's download has them. A folder that cannot be listed is an error."""

    def refuse(error: OSError) -> None:
        with blaming(error.filename):
            raise error

    for parent, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX", "__pycache__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() or not path.exists())  # never wait on a pipe
