"""Short names for the array types in signatures, and a few quick helpers."""

from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from agents.support.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]
Entries = TypeVar("Entries", Floats, Bools)
_FEW_COLUMNS = 16


def check_indices(indices: Ints, size: int) -> None:
    """Before they reach a kernel, which checks no bounds."""
    if len(indices) and not 0 <= indices.min() <= indices.max() < size:
        raise InputError(
            f"states are numbered from 0 to {size - 1}, but got {indices.min()} to {indices.max()}"
        )


def row_max(table: Entries) -> Entries:
    """`table.max(axis=-1)`, ten times quicker for a few columns."""
    return _along_rows(np.maximum, table)


def row_sum(table: Any) -> Any:
    return _along_rows(np.add, table)


def _along_rows(combine: np.ufunc, table: Array) -> Any:
    if table.shape[-1] > _FEW_COLUMNS:
        return combine.reduce(table, axis=-1, dtype=table.dtype)
    return reduce(combine, np.moveaxis(table, -1, 0))
