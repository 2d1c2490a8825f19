"""Runs a kernel as plain Python, on the arguments that its machine code would take, with the same result."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

_Swapped = dict[int, tuple[Any, list[SimpleNamespace]]]  # records and their stand-ins, by identity


def run_uncompiled(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    """A field of a numpy record takes microseconds to read, so plain objects stand in for records."""
    swapped: _Swapped = {}
    plain = _with_stand_ins(args, swapped)
    try:
        with np.errstate(all="ignore"):  # machine code has no warnings
            return _as_python(function(*plain))
    finally:
        for original, stand_ins in swapped.values():
            rows = [tuple(vars(each).values()) for each in stand_ins]
            np.asarray(original)[...] = rows if original.ndim else rows[0]


def entries_in(value: Any) -> int:
    """Of its largest array."""
    if isinstance(value, tuple):
        return max(map(entries_in, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _with_stand_ins(value: Any, swapped: _Swapped) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_with_stand_ins(part, swapped) for part in value])
    if not (isinstance(value, np.ndarray | np.void) and (names := value.dtype.names)):
        return value
    if id(value) not in swapped:
        rows = np.asarray(value).ravel().tolist()
        swapped[id(value)] = value, [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in rows]
    stand_ins = swapped[id(value)][1]
    return stand_ins if value.ndim else stand_ins[0]


def _as_python(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_as_python, result))
    return result.item() if isinstance(result, np.generic) else result
