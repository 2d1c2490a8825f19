"""Marks files against a task. A puzzle is one kind of task."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agents.support.errors import InputError
from assets import ASSETS
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.gradebook import Mark
from game.files.levels import LEVEL_SUFFIX, open_file, open_level
from game.files.storage import blaming, readable, same_file
from game.play.puzzles.soundness import check_puzzle
from game.play.puzzles.verdict import check_answer
from game.worlds.level import Level


@dataclass(frozen=True)
class Task:
    suffix: str  # of the files that are taken from a folder
    mark: Callable[[Path], Mark]  # may raise InputError for a file that it cannot read
    source: Path | None = None  # its own file


def task_named(name: str) -> Task:
    """The campaign comes first, so that no file which happens to have a puzzle's name can stand in for it."""
    source: Path | None
    if name in puzzle_names():
        puzzle, source = built_in_puzzle(name), Path(ASSETS, "puzzles", name + LEVEL_SUFFIX)
    else:
        opened = open_level(name)
        puzzle, source = opened.level, opened.path or Path(name)
    with blaming(name):
        check_puzzle(puzzle)
    return Task(LEVEL_SUFFIX, partial(_mark_answer, puzzle), source)


def _mark_answer(puzzle: Level, path: Path) -> Mark:
    verdict = check_answer(puzzle, open_file(path, "level").level)
    return Mark(readable(str(path)), verdict.solved, float(verdict.solved), verdict.feedback, verdict.medals)


def mark(task: Task, path: Path) -> Mark:
    """A file that cannot be read fails, and costs the others nothing."""
    try:
        return task.mark(path)
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ").rstrip(".")
        return Mark(readable(str(path)), False, 0.0, (readable(f"It could not be marked: {cause}."),))


def submissions(task: Task, named: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to mark, each once, and the files of other kinds that the folders hold."""
    found: dict[str, Path] = {}
    others: list[Path] = []
    for path in (match for each in named for match in _matches(each)):
        if not path.is_dir():
            found.setdefault(os.path.abspath(path), path)  # noqa: PTH100  (two links are two submissions)
            continue
        for inner in _files_in(path):
            if task.suffix not in map(str.lower, inner.suffixes):  # Notepad adds .txt
                others.append(inner)
            elif not (task.source and same_file(inner, task.source)):
                found.setdefault(os.path.abspath(inner), inner)  # noqa: PTH100
    if not found:
        raise InputError(f"{named[0]}: holds no {task.suffix} file to mark")
    return list(found.values()), others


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
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() or not path.exists())  # never wait on a pipe
