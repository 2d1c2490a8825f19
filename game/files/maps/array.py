"""An array saved by numpy.save. Its header is checked before any of it is read, and pickles never are."""

import io
import math
import warnings
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid, check_variety, coded, grid_of
from game.files.maps.rows import Row
from game.worlds.finite.maze.level import check_size

SIGNATURE = b"\x93NUMPY"


def header_of(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape, whether it is stored by column, and the type."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about files from Python 2
            is_first = npy.read_magic(file) == (1, 0)
            return npy.read_array_header_1_0(file) if is_first else npy.read_array_header_2_0(file)
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError, MemoryError):
        raise InputError("is a .npy file whose header is damaged or too long") from None


def read(data: bytes) -> SymbolGrid:
    shape, by_column, kind = header_of(file := io.BytesIO(data))
    if kind.kind not in "biufUS" or not kind.itemsize:
        held = "pickled Python objects, which could run code" if kind.hasobject else f"values of type {kind}"
        raise InputError(f"holds {held}; save an array of numbers or text")
    sides = shape if len(shape) == 2 else tuple(side for side in shape if side != 1)
    if len(sides) not in (1, 2):
        raise InputError(f"holds an array of shape {shape}; a map has rows and columns")
    rows, columns = (1, *sides)[-2:]
    check_size(rows, columns)
    if len(data) - file.tell() < math.prod(shape) * kind.itemsize:
        raise InputError("is a .npy file that has been cut short")
    flat = np.frombuffer(data, kind, rows * columns, file.tell())
    values = np.unique(flat)
    check_variety(len(values))
    try:
        spellings = values.astype(str).tolist()
    except (ValueError, SystemError):
        raise InputError("holds bytes that are not text") from None
    codes = values.searchsorted(flat).reshape((rows, columns), order="F" if by_column else "C")
    if len(sides) == 1 and kind.kind in "US" and max(map(len, spellings)) > 1:  # a string for each row
        return grid_of([Row(line, spellings[code]) for line, code in enumerate(codes[0], 1)])
    return coded([spelling.strip() for spelling in spellings], codes)
