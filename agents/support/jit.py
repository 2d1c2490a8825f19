"""Compiles plain Python with numba, on first use.

A function marked `@inline`, or such a method of a NamedTuple, stays ordinary Python and can also be called
from a `@kernel`. No field of any NamedTuple may have the name of such a method, and methods of one name take
the same parameters. numba takes half a second to import, so nothing imports it until a kernel runs.

Kernels release the GIL, check no bounds and cannot allocate arrays: their callers validate and allocate.
That spares them reference counting, which would cost a quarter of their speed.

A kernel may also run as the plain Python that it is, until its machine code is there. Both must give the
same bits, so it uses nothing that Python works out in a way of its own, such as `x ** 2` or `math.hypot`.
"""

import inspect
import math
import operator
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast, get_type_hints

import numpy as np

from agents.support.background import Background
from agents.support.compile_cache import compiled, folder_for, is_sealed
from agents.support.signatures import Kind, calls_python, kind_of, modules_of, numba_type
from agents.support.uncompiled import entries_in, run_uncompiled

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_unregistered: list[Callable[..., Any]] = []
_methods: set[str] = set()  # one lookup serves every class's method of a name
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


def record(kind: type[T], compiled: bool = True) -> T:
    """A zeroed instance of a class of numbers, which kernels can change in place.

    For code that is not compiled, a plain object is quicker than a numpy record.
    """
    fields = _fields(cast(Any, kind))
    if compiled:
        return np.zeros(1, (_Record, fields))[0]
    plain, zeros = kind(), cast(Any, np.zeros((), fields)).item()
    vars(plain).update(zip(fields.names, zeros, strict=True))
    return plain


def records(kind: type, count: int) -> Any:
    """An array of `count` records."""
    return np.zeros(count, _fields(kind)).view(np.recarray)


class _Record(np.void):  # type: ignore[misc]
    """Has a property for each name of a field, which is several times quicker than `np.record`."""

    __slots__ = ()


@cache
def _fields(kind: type) -> Any:
    for name in (hints := get_type_hints(kind)):
        setattr(_Record, name, _field(name))
    return np.dtype(list(hints.items()), align=True)


def _field(name: str) -> property:
    def read(record: Any) -> Any:
        try:
            return record[name]
        except ValueError:  # it is another kind's
            raise AttributeError(name) from None

    return property(read, lambda record, value: operator.setitem(record, name, value))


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

        _register()
        function, signature = self._kernel.python, tuple(numba_type(self._kind))
        nogil = not (self._kernel.brief or calls_python(self._kind))
        return compiled(lambda: numba.njit(function, nogil=nogil, **_OPTIONS), signature, self._folder)


@cache
def _inlining() -> dict[str, Any]:
    from agents.support.inlining import InlineCompiler

    return {
        "jit_options": _OPTIONS | {"forceinline": True, "pipeline_class": InlineCompiler},
        "strict": False,
    }


def _register() -> None:
    from numba.extending import overload

    _register_hint()
    while _unregistered:
        function = _unregistered.pop()
        if "." in function.__qualname__:
            _register_method(function)
        else:
            overload(function, **_inlining())(_itself(function))


def _itself(function: F) -> Callable[..., F]:
    return lambda *args, **kwargs: function


@cache
def _register_hint() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address, flag = (
            builder.bitcast(builder.gep(data, [args[1]]), ir.IntType(8).as_pointer()),
            ir.IntType(32),
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, to keep near, and as data

    fetch = intrinsic(lambda context, array, index: (types.void(array, types.intp), emit))
    overload(prefetch, **_inlining())(lambda array, index: lambda array, index: fetch(array, index))
    overload(switch_point, **_inlining())(lambda: lambda: None)
    overload(unsigned, **_inlining())(lambda index: lambda index: np.uint32(index))


def _register_method(method: Callable[..., Any]) -> None:
    from numba import types
    from numba.extending import overload, overload_method

    name = method.__name__

    def find(self: Any, *args: Any) -> Any:
        return vars(self.instance_class).get(name) if isinstance(self, types.BaseNamedTuple) else None

    if name in _methods:
        return
    _methods.add(name)
    vars(find)["__signature__"] = inspect.signature(method)  # numba matches arguments by it
    if name.startswith("__"):
        overload(getattr(operator, name), **_inlining())(find)
    else:
        overload_method(types.BaseNamedTuple, name, **_inlining())(find)
