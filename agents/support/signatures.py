"""The types of a kernel's arguments, as plain data that needs no numba and can go to another process."""

from collections.abc import Iterator
from types import MethodType
from typing import Any

import numpy as np

from agents.support.callback import type_of_methods

Kind = tuple[Any, ...]  # a class, and then what else sets the machine code


class _Method:
    """Stands for the class of bound methods, which cannot be pickled."""


def kind_of(value: Any) -> Kind:
    if isinstance(value, np.ndarray):
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return np.ndarray, value.dtype, value.ndim, layout, not value.flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(kind_of, value)
    if isinstance(value, MethodType):
        return (_Method,)
    return (np.generic, value.dtype) if isinstance(value, np.generic) else (type(value),)


def numba_type(kind: Kind) -> Any:
    import numba

    first, *rest = kind
    if first is np.ndarray:
        return numba.types.Array(numba.from_dtype(rest[0]), *rest[1:])
    if first is _Method:
        return type_of_methods()
    if issubclass(first, tuple):
        return numba.types.BaseTuple.from_types(list(map(numba_type, rest)), first)
    return numba.from_dtype(rest[0]) if rest else numba.typeof(first())


def calls_python(kind: Kind) -> bool:
    return kind[0] is _Method or (issubclass(kind[0], tuple) and any(map(calls_python, kind[1:])))


def modules_of(kind: Kind) -> Iterator[str]:
    """Those that define its NamedTuples, whose methods a kernel may call."""
    if issubclass(kind[0], tuple):
        yield kind[0].__module__
        for part in kind[1:]:
            yield from modules_of(part)
