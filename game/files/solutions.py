"""An exercise's stub, and a student's file that answers one."""

import ast
import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.support.errors import InputError
from assets import ASSETS
from game.files.own_code import OwnCode
from game.play.exercises.catalogue import Exercise, exercise_named
from game.play.exercises.solution import Solution
from game.play.student.own_class import adopted


def stub_of(exercise: Exercise) -> bytes:
    return ASSETS.joinpath("exercises", f"{exercise.name.replace('-', '_')}.py").read_bytes()


def solution_in(code: OwnCode) -> Solution:
    """Using it runs the file, so the path must be one that the user typed."""
    return Solution(str(code.path), lambda: vars(code.run()))


def solution_of(exercise: Exercise, parts: Sequence[Any]) -> Solution:
    """From one class or module, or from functions. Any that they lack are looked for beside the first."""
    first, files = parts[0], list(map(adopted, parts))
    if inspect.ismodule(first):
        return Solution(files[0], lambda: vars(first))
    wanted = [node.name for node in ast.parse(stub_of(exercise)).body if isinstance(node, ast.FunctionDef)]
    if inspect.isclass(first) == bool(wanted):
        needs = f"the function{'s' * (len(wanted) > 1)} {' and '.join(wanted)}" if wanted else "a class"
        raise InputError(f"{exercise.name} needs {needs}, which {first.__name__} is not")
    if inspect.isclass(first):
        return Solution(files[0], lambda: {"Agent": first})
    # One with a name of its own stands for the first that is still wanted.
    named = {part.__name__: part for part in parts if part.__name__ in wanted}
    others = [part for part in parts if named.get(part.__name__) is not part]
    named |= dict(zip([name for name in wanted if name not in named], others, strict=False))
    return Solution(files[0], lambda: inspect.unwrap(first).__globals__ | named)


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
