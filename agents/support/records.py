"""Named numbers that a kernel can change in place."""

import operator
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np

T = TypeVar("T")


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
