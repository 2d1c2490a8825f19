"""Compiles plain Python with numba, on first use.

A function marked `@inline`, or such a method of a NamedTuple, stays ordinary Python and can also be called
from a `@kernel`. No field of any NamedTuple may have the name of such a method, and methods of one name take
the same parameters. numba takes half a second to import, so nothing imports it until a kernel runs.

Kernels release the GIL, check no bounds and cannot allocate arrays: their callers validate and allocate.
That spares them reference counting, which would cost a quarter of their speed.
"""

import inspect
import operator
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

import numpy as np

from agents.support.compile_cache import compiled

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_unregistered: list[Callable[..., Any]] = []
_methods: set[str] = set()  # one lookup serves every class's method of a name
_compiling = threading.Lock()
_waits: list[float] = []


def seconds_compiling() -> float:
    """Time spent so far on compiling and loading kernels, for reports to leave out."""
    return sum(_waits)


def inline(function: F) -> F:
    """Let kernels call `function`."""
    _unregistered.append(function)
    return function


def unsigned(index: Any) -> int:
    """`index`, with a promise to the compiler that it is not negative, which spares a check at each use."""
    return int(index)


def prefetch(array: Any, index: int) -> None:
    """A hint that this entry, counted through all the rows, will soon be read. It need not exist."""


def record(kind: type[T], compiled: bool = True) -> T:
    """A zeroed instance of a class of numbers, which kernels can change in place.

    For code that is not compiled, a plain object is many times quicker than a numpy record.
    """
    if compiled:
        return records(kind, 1)[0]
    plain = kind()
    for name, field_type in get_type_hints(kind).items():
        setattr(plain, name, np.dtype(field_type).type(0).item())
    return plain


def records(kind: type, count: int) -> Any:
    """An array of `count` records."""
    return np.zeros(count, np.dtype(list(get_type_hints(kind).items()), align=True)).view(np.recarray)


class kernel(Generic[P, T]):
    """Compile a function for the arguments that it is given."""

    def __init__(self, function: Callable[P, T]) -> None:
        self.python = function
        self._by_classes: dict[tuple[type, ...], Callable[P, T]] = {}
        self._by_signature: dict[tuple[Any, ...], Callable[P, T]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """Tells arguments apart by their classes alone. Where what they hold can differ, use `prepare`."""
        classes = tuple(map(type, args))
        if classes not in self._by_classes:
            self._by_classes[classes] = self.prepare(*args)
        return self._by_classes[classes](*args, **kwargs)

    def prepare(self, *args: Any) -> Callable[P, T]:
        """Compile for these arguments without running, so that a thread can take the wait."""
        began = time.perf_counter()
        import numba

        signature = tuple(map(numba.typeof, args))
        if signature not in self._by_signature:
            with _compiling:
                if signature not in self._by_signature:
                    self._by_signature[signature] = self._compile(signature, args)
                    _waits.append(time.perf_counter() - began)
        return self._by_signature[signature]

    def unchecked(self, *args: Any) -> Callable[P, T]:
        """Like `prepare`, for a caller that passes these same tuples and arrays every time.

        numba then skips working out their types at each call, which can take longer than a small kernel.
        """
        dispatcher: Any = self.prepare(*args)
        return dispatcher.get_overload(dispatcher.signatures[0])

    def _compile(self, signature: tuple[Any, ...], args: tuple[Any, ...]) -> Callable[P, T]:
        import numba

        _register()
        modules = {self.python.__module__, *_modules_of(args)}
        return compiled(lambda: numba.njit(self.python, nogil=True, **_OPTIONS), signature, modules)


def _modules_of(value: Any) -> Iterator[str]:
    if isinstance(value, tuple):
        yield type(value).__module__
        for part in value:
            yield from _modules_of(part)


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
