"""Compiles plain Python with numba, on first use.

A function marked `@inline`, or such a method of a NamedTuple, stays ordinary Python and can also be called
from a `@kernel`. No field of any NamedTuple may have the name of such a method, and methods of one name take
the same parameters. numba takes half a second to import, so nothing imports it until a kernel runs.

Kernels release the GIL, check no bounds and cannot allocate arrays: their callers validate and allocate.
That spares them reference counting, which would cost a quarter of their speed.

A kernel may also run as the plain Python that it is, until its machine code is there. Both must give the
same bits, so it uses nothing that Python works out in a way of its own, such as `x ** 2` or `math.hypot`.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from agents.support.background import Background
from agents.support.compile_cache import compiled, folder_for, is_sealed
from agents.support.overloads import OPTIONS, register, register_hints
from agents.support.signatures import Kind, calls_python, kind_of, modules_of, numba_type
from agents.support.uncompiled import entries_in, run_uncompiled

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()
_waits: list[float] = []
_SMALL = 2500  # entries in an array of a job that plain Python does in a moment
_background: Background | None = None


class _Thread(threading.local):
    code: "_Code | None" = None  # that it is running as plain Python
    seconds = 0.0  # spent so
    allowance = 0.0  # until they reach this, it loads no machine code for small jobs


_thread = _Thread()


class _Overtaken(Exception):
    """The machine code has arrived."""


@contextmanager
def compiling_in_background() -> Iterator[None]:
    """Inside, only a large job waits for its machine code."""
    global _background
    _background = background = Background()
    try:
        yield
    finally:
        _background = None
        background.close()


@contextmanager
def uncompiled_for(seconds: float) -> Iterator[None]:
    """For work that may be over before numba would have loaded."""
    _thread.allowance = _thread.seconds + seconds
    try:
        yield
    finally:
        _thread.allowance = 0.0


def seconds_compiling() -> float:
    """Time spent so far on compiling and loading kernels, for reports to leave out."""
    return sum(_waits)


def seconds_uncompiled() -> float:
    """Time that this thread has spent so far in kernels whose machine code was still to come."""
    return _thread.seconds


def inline(function: F) -> F:
    """Let kernels call `function`."""
    _unregistered.append(function)
    return function


def unsigned(index: Any) -> int:
    """`index`, with a promise to the compiler that it is not negative, which spares a check at each use."""
    return int(index)


def prefetch(array: Any, index: int) -> None:
    """A hint that this entry, counted through all the rows, will soon be read. It need not exist."""


def switch_point() -> None:
    """Marks where a long loop may be left, since calling its kernel again would carry on from there."""
    if _thread.code and _thread.code.dispatcher:
        raise _Overtaken


class kernel(Generic[P, T]):
    """Compile a function for the arguments that it is given."""

    brief = False

    def __init__(self, function: Callable[P, T]) -> None:
        self.python, self.__module__ = function, function.__module__
        self._by_classes: dict[tuple[type, ...], Callable[P, T]] = {}
        self._by_kind: dict[Kind, _Code] = {}

    def __reduce__(self) -> str:
        return self.python.__name__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """For a whole job, which is small if the first argument is.

        Tells arguments apart by their classes alone. Where what they hold can differ, use `prepare`.
        """
        if _background or _thread.allowance:
            code = self._code(args)
            if not code.dispatcher and entries_in(args[0]) > _SMALL:
                code.wait()
            return code(*args)
        classes = tuple(map(type, args))
        if classes not in self._by_classes:
            self._by_classes[classes] = self._code(args).load()
        return self._by_classes[classes](*args, **kwargs)

    def prepare(self, *args: Any) -> Callable[P, T]:
        """Compile for these arguments without running. For a loop that its caller runs a little at a time."""
        code = self._code(args)
        return code if code.postponed() else code.load()

    def unchecked(self, *args: Any) -> Callable[P, T]:
        """Like `prepare`, for a caller that passes these same tuples and arrays every time.

        numba then skips working out their types at each call, which can take longer than a small kernel.
        """
        code = self._code(args)
        return code if code.postponed() else code.entry()

    def _code(self, args: tuple[Any, ...]) -> "_Code":
        kind = kind_of(args)
        return self._by_kind.get(kind) or self._by_kind.setdefault(kind, _Code(self, kind))


class brief_kernel(kernel[P, T]):
    """Keeps the GIL, since getting it back from a busy thread would take far longer than the work."""

    brief = True


class _Code:
    """A kernel for one kind of arguments."""

    def __init__(self, owner: kernel[..., Any], kind: Kind) -> None:
        self._kernel, self._kind = owner, kind
        self.dispatcher: Any = None
        self._entry: Any = None
        self.urgency = 0.0  # the seconds that it has run as plain Python

    def __reduce__(self) -> tuple[Any, ...]:
        return _Code, (self._kernel, self._kind)

    def __call__(self, *args: Any, **_: Any) -> Any:
        if self.postponed():
            began, _thread.code = time.perf_counter(), self
            try:
                return run_uncompiled(self._kernel.python, args)
            except _Overtaken:
                pass
            finally:
                spent, _thread.code = time.perf_counter() - began, None
                self.urgency += spent
                _thread.seconds += spent
        return self.entry()(*args)

    def postponed(self) -> bool:
        """Whether its machine code is still to come. Asking orders it."""
        if self.dispatcher:
            return False
        if background := _background:
            return not background.ask(self).is_set()
        return _thread.seconds < _thread.allowance

    def wait(self) -> None:
        if (background := _background) and not self.cached:
            self.urgency = math.inf
            background.ask(self).wait()
        self.load()

    def entry(self) -> Callable[..., Any]:
        """The machine code itself, which checks no types."""
        self._entry = self._entry or next(iter(self.load().overloads.values())).entry_point
        return self._entry

    @property
    def cached(self) -> bool:
        return is_sealed(self._folder)

    @cached_property
    def _folder(self) -> Path:
        function = self._kernel.python
        return folder_for(function.__name__, self._kind, {function.__module__, *modules_of(self._kind)})

    def load(self) -> Any:
        """A numba dispatcher."""
        if not self.dispatcher:
            began = time.perf_counter()
            with _compiling:
                self.dispatcher = self.dispatcher or self._compile()
            _waits.append(time.perf_counter() - began)
        return self.dispatcher

    def _compile(self) -> Any:
        import numba

        register_hints(unsigned, prefetch, switch_point)
        while _unregistered:
            register(_unregistered.pop())
        function, signature = self._kernel.python, tuple(numba_type(self._kind))
        nogil = not (self._kernel.brief or calls_python(self._kind))
        return compiled(lambda: numba.njit(function, nogil=nogil, **OPTIONS), signature, self._folder)
