"""Breaks out of a student's endless loop. One thread looks at the others' stacks, so a call costs nothing."""

import _thread
import ctypes
import gc
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FrameType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 10.0  # seconds of computing in one call
OWN_MODULE = "own_agent_file"  # how the name of each of a student's modules begins
_SHORT_PATIENCE = 3.0
_THEIR_PATIENCE = "QARCADE_SECONDS"  # a variable of their file
_TICK = 0.1
_NOTICEABLE = 4  # ticks
# Only ever simulated, to have the main thread run a handler.
_NUDGE = getattr(signal, "SIGUSR1", signal.SIGFPE)
_WAITING = 0.25  # what a second of sleeping, or of waiting for a busy processor, counts as
_SLOW_BUT_FINITE = ("importlib", "_frozen_importlib", "numba.core", "bdb", "pydevd", "_pydev", "thonny")

_guards: set[int] = set()  # the ids of their code
_offering = threading.Event()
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


@contextmanager
def offering_to_stop(wanted: Callable[[], bool]) -> Iterator[None]:
    """Inside, the main thread asks `wanted` at each tick of a long call, in the midst of their code."""

    def ask(_: int, frame: FrameType | None) -> None:
        if _call_at(frame) and wanted():
            raise EndlessLoop

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(_NUDGE, ask)
    _offering.set()
    try:
        yield
    finally:
        _offering.clear()
        signal.signal(_NUDGE, earlier or signal.SIG_DFL)


def watched(guard: F) -> F:
    """Marks a function that calls a student's. EndlessLoop is raised in one that takes too long."""
    _guards.add(id(guard.__code__))
    return guard


@cache
def start_watching() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    """Counts ticks and not the clock, so a laptop's sleep or a suspended process counts as nothing."""
    main = threading.main_thread().ident
    spent: dict[FrameType, list[float]] = {}  # by the frame of each guard that is running: each tick's share
    while True:
        before = time.process_time()
        time.sleep(_TICK)
        computed = min(time.process_time() - before, _TICK)
        earlier, spent = spent, {}
        for thread, (*stack, guard) in _calls().items():
            shares = spent[guard] = earlier.get(guard, [])
            if share := guard in earlier and _share_used(stack, computed):
                shares.append(share)
            if sum(shares) > 1 and guard in _calls().get(thread, ()):  # it may have just returned
                stop = ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)
            elif share and len(shares) >= _NOTICEABLE and _offering.is_set() and thread == main:
                _thread.interrupt_main(_NUDGE)


def _calls() -> dict[int, list[FrameType]]:
    """The stack of each thread that is in one.

    Looking at another thread's frame allocates. In Python 3.11 that can start a collection, which lets the
    thread run on and free the frame, so the process deadlocks or crashes.
    """
    if collecting := gc.isenabled():
        gc.disable()
    try:
        return {thread: call for thread, top in sys._current_frames().items() if (call := _call_at(top))}
    finally:
        if collecting:
            gc.enable()


def _call_at(frame: FrameType | None) -> list[FrameType]:
    """The frames from this one back to a guard's; empty outside any call."""
    stack = []
    while frame:
        stack.append(frame)
        if id(frame.f_code) in _guards:
            return stack
        frame = frame.f_back
    return []


def _share_used(stack: list[FrameType], computed: float) -> float:
    """How much of a call's allowance the last tick took."""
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
