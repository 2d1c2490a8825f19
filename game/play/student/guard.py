"""Calls a student's code, and pins whatever goes wrong on their file and line."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from agents.support.errors import InputError
from game.play.student.seeding import OwnSeeds
from game.play.student.watchdog import (
    EndlessLoop,
    is_their_code,
    is_theirs,
    start_watching,
    watched,
)


class AgentError(InputError):
    """A student's code failed. The message names their file and line."""

    def __init__(self, file: str, line: int | None, cause: str, endless: bool = False) -> None:
        super().__init__(file, line, cause, endless)
        self.file, self.line, self.cause, self.endless = file, line, cause, endless

    def __str__(self) -> str:
        return f"{self.file}: {f'line {self.line}: ' if self.line else ''}{self.cause}"


def blamed(file: str, error: BaseException, line: int | None = None) -> AgentError:
    """Any exception, pinned on the last of their lines that it passed through, or else on this one."""
    if isinstance(error, AgentError):
        return error
    if isinstance(error, SyntaxError) and error.filename == file:
        return AgentError(file, error.lineno, f"{type(error).__name__}: {error.msg}")
    for frame, at in traceback.walk_tb(error.__traceback__):
        if is_theirs(frame):
            file, line = frame.f_code.co_filename, at or frame.f_code.co_firstlineno
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return AgentError(file, line, cause, isinstance(error, EndlessLoop))


class Guard:
    """Every call of a student's code is made as `call` makes it."""

    def __init__(self, file: str, seed: int) -> None:
        self.file, self.seeds = file, OwnSeeds(seed)
        start_watching()

    @watched
    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self.seeds.take_over()
        try:
            return function(*arguments)
        except BaseException as error:
            self.fail(function, error)

    def fail(self, function: Any, error: BaseException) -> NoReturn:
        if isinstance(error, KeyboardInterrupt):
            raise error
        file, line = _place(self.file, function)
        raise blamed(file, error, line) from error

    def fault(self, function: Any, cause: str) -> AgentError:
        return AgentError(*_place(self.file, function), cause)


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether it can be called with that many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _place(file: str, function: Any) -> tuple[str, int | None]:
    """The file and line where it is defined, if it is theirs."""
    function = function.__init__ if inspect.isclass(function) else function
    if hasattr(function, "__code__") and is_their_code(function.__code__, function.__globals__):
        return function.__code__.co_filename, function.__code__.co_firstlineno
    return file, None
