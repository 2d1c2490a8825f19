"""Breaks out of a student's endless loop. One thread watches every call, so a call costs next to nothing."""

import ctypes
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from types import CodeType, FrameType
from typing import Any

PATIENCE = 10.0  # seconds of computing in one call
OWN_MODULE = "own_agent_file"  # how the name of each of a student's modules begins
_SHORT_PATIENCE = 3.0
_THEIR_PATIENCE = "QARCADE_SECONDS"  # a variable of their file
_TICK = 0.1
_WAITING = 0.25  # what a second of sleeping, or of waiting for a busy processor, counts as
_SLOW_BUT_FINITE = ("importlib", "_frozen_importlib", "numba.core", "bdb", "pydevd", "_pydev", "thonny")

_calls: dict[int, object] = {}  # for each thread that is in a student's code, a token of that call
_stopping = threading.Lock()
_patience_now = [math.inf]
_adopted: dict[int, dict[str, Any]] = {}  # by id, the globals of students' code that we did not load


class EndlessLoop(BaseException):
    """Not an Exception, so that a library's `except Exception` does not swallow it."""

    def __str__(self) -> str:
        return f"this ran for too long; does a loop never end? If it is only slow, set {_THEIR_PATIENCE} = 60"


def adopt(names: dict[str, Any]) -> None:
    """Code with these globals is a student's too."""
    _adopted[id(names)] = names


def is_their_code(code: CodeType, names: dict[str, Any]) -> bool:
    own = str(names.get("__name__")).startswith(OWN_MODULE)
    return id(names) in _adopted or (own and names.get("__file__") == code.co_filename)


def is_theirs(frame: FrameType) -> bool:
    """Whether it runs a line of a student's."""
    return is_their_code(frame.f_code, frame.f_globals)


def give_up_sooner(scale: float = 1.0) -> None:
    """From now on, since a call holds up the window, or the marking of a class."""
    _patience_now[0] = _SHORT_PATIENCE * scale


@contextmanager
def keeping_patience() -> Iterator[None]:
    """A `give_up_sooner` inside lasts only until its end."""
    earlier = _patience_now[0]
    try:
        yield
    finally:
        _patience_now[0] = earlier


def watched(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call it, and raise EndlessLoop inside it if it takes too long."""
    _start()
    thread = threading.get_ident()
    try:
        _calls[thread] = object()
        return function(*arguments)
    finally:
        _calls.pop(thread, None)
        if _stopping.locked():  # an exception that is on its way must arrive here, and not in the game
            with _stopping:
                pass


@cache
def _start() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    """Counts ticks and not the clock, so a laptop's sleep or a suspended process counts as nothing."""
    spent: dict[object, float] = {}
    while True:
        before = time.process_time()
        time.sleep(_TICK)
        computed = min(time.process_time() - before, _TICK)
        earlier, spent = spent, {}
        for thread, call in _calls.copy().items():
            spent[call] = earlier[call] + _share_used(thread, computed) if call in earlier else 0.0
            if spent[call] > 1:
                _stop(thread, call)


def _share_used(thread: int, computed: float) -> float:
    """How much of a call's allowance the last tick took."""
    top = sys._current_frames().get(thread)
    frames = (frame for frame, _ in traceback.walk_stack(top)) if top else ()
    stack = list(takewhile(lambda frame: frame.f_code is not watched.__code__, frames))  # the call alone
    theirs = [frame for frame in stack if is_theirs(frame)]
    if not theirs:
        return 0.0
    called = stack[: stack.index(theirs[0])]
    if any(str(frame.f_globals.get("__name__")).startswith(_SLOW_BUT_FINITE) for frame in called):
        return 0.0
    asking = "input" in theirs[0].f_code.co_names and not called
    return max(computed, 0.0 if asking else _TICK * _WAITING) / _patience(theirs[-1])


def _patience(frame: FrameType) -> float:
    wanted = frame.f_globals.get(_THEIR_PATIENCE)
    if isinstance(wanted, int | float) and wanted > 0:
        return min(wanted, sys.float_info.max)
    return min(PATIENCE, _patience_now[0])


def _stop(thread: int, call: object) -> None:
    with _stopping:
        if _calls.get(thread) is call:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop))
