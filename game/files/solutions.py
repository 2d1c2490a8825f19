"""An exercise's stub, and a student's file that answers one."""

import ast
from pathlib import Path

from assets import ASSETS
from game.files.own_code import OwnCode
from game.play.exercises.catalogue import Exercise, exercise_named
from game.play.exercises.solution import Solution


def stub_of(exercise: Exercise) -> bytes:
    return ASSETS.joinpath("exercises", f"{exercise.name.replace('-', '_')}.py").read_bytes()


def solution_in(code: OwnCode) -> Solution:
    """Using it runs the file, so the path must be one that the user typed."""
    return Solution(str(code.path), lambda: vars(code.run()))


def exercise_of(code: OwnCode) -> Exercise | None:
    """The one that the file names in `EXERCISE = "…"`, as a stub does. This runs nothing."""
    for statement in ast.parse(code.texts[code.path]).body:
        match statement:
            case ast.Assign([ast.Name("EXERCISE")], ast.Constant(str(name))):
                return exercise_named(name)
    return None


def imported_by(path: Path) -> set[Path]:
    """The files and folders beside it that its imports could name."""
    names = set()
    for node in ast.walk(ast.parse(OwnCode(path).texts[path])):
        match node:
            case ast.Import(aliases):
                names |= {alias.name for alias in aliases}
            case ast.ImportFrom(str(module)):
                names.add(module)
    firsts = {name.partition(".")[0] for name in names}
    return {path.parent / f"{name}{suffix}" for name in firsts for suffix in ("", ".py")} - {path}
