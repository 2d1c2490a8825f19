"""Checks what Python callers pass, and makes it the plain data that a command would have parsed."""

import difflib
import inspect
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from agents.catalogue import Settings
from agents.support.arrays import Floats
from agents.support.declare import helps
from agents.support.errors import InputError
from game.api.settings import keys_of
from game.worlds.level import Level

File = str | os.PathLike[str]
Value = float | np.number[Any] | np.bool_ | str | Sequence[Any] | Mapping[Any, Any] | None  # of a setting
Whole = float | np.number[Any]  # as 1e6 is


def refusal(name: str, wanted: str, given: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {' '.join(reprlib.repr(given).split())}")


def plain(name: str, value: Any) -> Any:
    """A copy, with numpy's numbers and arrays as Python's."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Real):
        return int(number) if (number := float(value)).is_integer() and abs(number) < 2**53 else number
    if isinstance(value, Mapping):
        return {str(plain(name, key)): plain(name, each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(name, each) for each in value]
    raise refusal(name, "a number, text, a list or a dictionary", value)


def whole(name: str, value: object, limits: tuple[int, int]) -> int:
    number = plain(name, value) if isinstance(value, Real | np.ndarray) else value
    if type(number) is not int or not limits[0] <= number <= limits[1]:
        raise refusal(name, f"a whole number from {limits[0]:,} to {limits[1]:,}", number)
    return number


def optional_whole(name: str, value: object, limits: tuple[int, int]) -> int | None:
    return None if value is None else whole(name, value, limits)


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        raise refusal(name, f"one of {', '.join(choices)}", value)
    return str(value)


def text(name: str, value: object, wanted: str = "text") -> str:
    """Or a path."""
    if not isinstance(value, str | os.PathLike) or not (found := os.fsdecode(value)) or "\0" in found:
        raise refusal(name, wanted, value)
    return os.path.expanduser(found) if found.startswith(("~/", "~\\")) else found  # noqa: PTH111


def path_in(name: str, value: object) -> Path:
    return Path(text(name, value, "a file's path"))


def numbers(name: str, value: Any) -> Floats:
    """Always a copy."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in "iuf":
        raise refusal(name, "an array of numbers", value)
    return array.astype(np.float64)


def only_one(**given: object) -> None:
    if len(named := [name for name, value in given.items() if value is not None]) > 1:
        raise InputError(f"give {' or '.join(named)}, and not both")


def names_for(level: Level, only: Sequence[str] = ()) -> list[str]:
    """Of its keys, and of its agent's settings or `only` these."""
    return [*(only or helps(Settings)), *keys_of(type(level))]


def check_name(name: str, known: Sequence[str], taker: str, level: Level) -> None:
    if name not in known:
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise InputError(f"{taker} takes no {name} for a {level.world} level; {hint}")


def settings_in(
    keywords: Mapping[str, Any], level: Level, function: Callable[..., Any], only: Sequence[str] = ()
) -> dict[str, Any]:
    """A function's spare keywords, as agent settings and keys of this level. None is as good as not given."""
    parameters = inspect.signature(function).parameters.values()
    own = [each.name for each in parameters if each.kind is not each.VAR_KEYWORD]
    for name in keywords:
        check_name(name, [*own, *names_for(level, only)], function.__name__, level)
    return {name: plain(name, value) for name, value in keywords.items() if value is not None}
