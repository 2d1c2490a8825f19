"""What every public call does around its work."""

import re
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import wraps
from linecache import getline
from typing import ParamSpec, TypeVar

from agents.support.errors import InputError
from game.play.student.guard import AgentError
from game.play.student.seeding import borrowing_generators

P = ParamSpec("P")
T = TypeVar("T")
_FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z-]*)(?: (-?\d+(?:\.\d+)?|random|optimal|share)\b(?![:.]\S|:))?")


class QarcadeWarning(UserWarning):
    """What a command would print beside its result, such as that a setting has no effect."""


def public(function: Callable[P, T]) -> Callable[P, T]:
    """The caller keeps their random state, and errors speak of keywords."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            with borrowing_generators():
                return function(*args, **keywords)
        except AgentError as error:
            if line := getline(error.file, error.line or 0).strip():  # a notebook's cell has no useful name
                error.add_note(f"    {line}")
            raise error.with_traceback(None) from error.__cause__
        except InputError as error:
            raise InputError(with_keywords(str(error))) from None

    return call


def with_keywords(message: str) -> str:
    """Messages are written once, and name the commands' flags."""

    def keyword(flag: re.Match[str]) -> str:
        name, value = flag[1].replace("-", "_"), flag[2]
        return f"{name}={repr(value) if value.isalpha() else value}" if value else name

    return _FLAG.sub(keyword, message.replace("add --force", "add force=True"))


def warn(message: str) -> None:
    """At the caller's line."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
    ours = (depth for depth, frame in enumerate(frames) if frame.f_globals.get("__package__") == __package__)
    warnings.warn(with_keywords(message), QarcadeWarning, max(ours) + 2)
