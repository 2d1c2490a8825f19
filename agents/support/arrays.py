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


def check_indices(indices: Ints, size: int) -> None:
    """Before they reach a kernel, which checks no bounds."""
    if len(indices) and not 0 <= indices.min() <= indices.max() < size:
        raise InputError(
            f"states are numbered from 0 to {size - 1}, but got {indices.min()} to {indices.max()}"
        )


def row_max(table: Entries) -> Entries:
    """`table.max(axis=-1)`, ten times quicker for a few columns."""
    return reduce(np.maximum, np.moveaxis(table, -1, 0))


def row_sum(table: Any) -> Any:
    return reduce(np.add, np.moveaxis(table, -1, 0))
