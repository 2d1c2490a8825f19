"""Compiles plain Python with numba, on first use.

A function marked `@inline` stays ordinary Python, and can also be called from a `@kernel`. A kernel can
call `act` and `learn` on any NamedTuple that defines them. numba takes half a second to import, so nothing
imports it until a kernel runs.

Kernels release the GIL, check no bounds and cannot allocate arrays: their callers validate and allocate.
That spares them reference counting, which would cost a quarter of their speed.
"""

import hashlib
import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
import platformdirs

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE = {"jit_options": {**_OPTIONS, "forceinline": True}, "strict": False}
_IMPORT = re.compile(rb"^from ((?:agents|game)\.[\w.]+) import", re.MULTILINE)
_SEAL = "checksum"
_OUR_FOLDER = re.compile(r"\w+-[0-9a-f]{16}")
_KEPT_FOR = 30 * 24 * 3600  # seconds since a folder was last used
_unregistered: list[Callable[..., Any]] = []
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


def shaped_like(rows: Any, state: Any) -> Any:
    """An array of `rows`, which a kernel turns into a tuple if `state` is one, to compile no loop over it."""
    return rows


def record(kind: type[T], compiled: bool = True) -> T:
    """A zeroed instance of a class of numbers, which kernels can change in place.

    For code that is not compiled, a plain object is many times quicker than a numpy record.
    """
    if compiled:
        return records(kind, 1)[0]
    plain = kind()
    for name, field_type in kind.__annotations__.items():
        setattr(plain, name, np.dtype(field_type).type(0).item())
    return plain


def records(kind: type, count: int) -> Any:
    """An array of `count` records."""
    return np.zeros(count, np.dtype(list(kind.__annotations__.items()), align=True)).view(np.recarray)


class kernel(Generic[P, T]):
    """Compile a function, once for each type of its first argument."""

    def __init__(self, function: Callable[P, T]) -> None:
        self.python = function
        self._compiled: dict[type, Callable[P, T]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        compiled = self._compiled.get(type(args[0])) or self.prepare(*args)
        return compiled(*args, **kwargs)

    def prepare(self, *args: Any) -> Callable[P, T]:
        """Compile for these arguments without running, so that a thread can take the wait."""
        kind = type(args[0])
        if kind not in self._compiled:
            with _compiling:
                began = time.perf_counter()
                self._compiled[kind] = self._compiled.get(kind) or _compile(self.python, args)
                _waits.append(time.perf_counter() - began)
        return self._compiled[kind]


def _compile(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    import numba

    _register()
    signature = tuple(numba.typeof(argument) for argument in args)
    folder = _cache_folder(function, type(args[0]), signature)

    def build(cached: bool) -> Any:
        dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
        if cached:
            if not _is_sealed(folder):
                shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher.enable_caching()
            finally:
                numba.config.CACHE_DIR = shared
        dispatcher.compile(signature)
        if cached and not _is_sealed(folder):
            (folder / _SEAL).write_bytes(_checksum(folder))
            _prune(folder.parent)
        elif cached:
            with suppress(OSError):  # a read-only cache still serves
                os.utime(folder)
        return dispatcher

    try:
        return build(cached=True)
    except numba.core.errors.NumbaError:
        raise
    except Exception:
        # A damaged, full or read-only cache fails in many ways, and should cost only time.
        shutil.rmtree(folder, ignore_errors=True)
        return build(cached=False)


def _prune(root: Path) -> None:
    """Delete what an upgrade has left behind.

    Age decides, because another version may be installed too. A copy that is running has its code in
    memory, and one that finds a folder half gone compiles again. The root may hold others' files.
    """
    for folder in root.iterdir():
        with suppress(OSError):
            if _OUR_FOLDER.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _KEPT_FOR:
                held = [path for path in folder.rglob("*") if path.is_file()]
                if folder / _SEAL in held and all(p.name == _SEAL or p.match("*.nb[ci]") for p in held):
                    shutil.rmtree(folder)


def _is_sealed(folder: Path) -> bool:
    """numba would run machine code that a power cut has damaged, and crash at every start."""
    return (folder / _SEAL).is_file() and (folder / _SEAL).read_bytes() == _checksum(folder)


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.nb[ci]")))).digest()


def _cache_folder(function: Callable[..., Any], first: type, signature: tuple[Any, ...]) -> Path:
    """A folder for this signature alone, named by every source that the kernel may reach.

    numba does not notice a changed callee in another file, and two processes that add different
    signatures to one folder can overwrite each other's code.
    """
    sources: dict[str, bytes] = {}
    waiting = [function.__module__, *([first.__module__] if issubclass(first, tuple) else [])]
    while waiting:
        name = waiting.pop()
        if name not in sources and (path := getattr(sys.modules.get(name), "__file__", None)):
            sources[name] = Path(path).read_bytes()
            waiting += [found.decode() for found in _IMPORT.findall(sources[name])]
    digest = hashlib.sha256(repr((sorted(sources.items()), signature)).encode()).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("qarcade", appauthor=False)
    return Path(root) / f"{function.__name__}-{digest}"


def _register() -> None:
    from numba.extending import overload

    _register_methods()
    _register_hints()
    while _unregistered:
        function = _unregistered.pop()
        overload(function, **_INLINE)(_itself(function))


def _itself(function: F) -> Callable[..., F]:
    return lambda *args, **kwargs: function


@cache
def _register_hints() -> None:
    from numba import types
    from numba.cpython.unsafe.tuple import tuple_setitem
    from numba.extending import overload

    def as_tuple(rows: Any, state: Any) -> Any:
        for index in range(len(state)):
            state = tuple_setitem(state, index, np.uint32(rows[index]))
        return state

    overload(unsigned, **_INLINE)(lambda index: lambda index: np.uint32(index))
    overload(shaped_like, **_INLINE)(
        lambda rows, state: as_tuple if isinstance(state, types.UniTuple) else shaped_like
    )


@cache
def _register_methods() -> None:
    from numba import types
    from numba.extending import overload_method

    expose = overload_method
    expose(types.BaseNamedTuple, "act", **_INLINE)(lambda self, state, lane: self.instance_class.act)
    expose(types.BaseNamedTuple, "learn", **_INLINE)(lambda self, step: self.instance_class.learn)
