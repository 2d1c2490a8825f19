"""Arrays as plain data, for saved agents and demos. Nothing here can run code."""

import math
import zlib
from typing import Annotated, Literal, cast

import msgspec
import numpy as np

from agents.support.arrays import Array
from agents.support.errors import InputError

Dtype = Literal["<f8", "<f4", "<i8", "<i4", "<i2", "<u2", "|u1", "|i1", "|b1"]


class Packed(msgspec.Struct, frozen=True):
    dtype: Dtype
    shape: Annotated[tuple[Annotated[int, msgspec.Meta(ge=0)], ...], msgspec.Meta(max_length=4)]
    data: bytes

    @property
    def size(self) -> int:
        """Bytes, once unpacked."""
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


def pack(array: Array) -> Packed:
    dtype = cast(Dtype, array.dtype.str)
    return Packed(dtype, array.shape, zlib.compress(np.ascontiguousarray(array).data, 1))


def unpack(packed: Packed, limit: int) -> Array:
    """A read-only array of at most `limit` bytes."""
    if packed.size > limit or max(packed.shape, default=0) > limit:
        raise InputError("is damaged: a table is too large for its level")
    data = inflate(packed.data, packed.size)
    if len(data) != packed.size:
        raise InputError("is damaged: a table is cut short")
    return np.frombuffer(data, packed.dtype).reshape(packed.shape)


def inflate(data: bytes, limit: int) -> bytes:
    """Decompress, without ever expanding past `limit` bytes."""
    stream = zlib.decompressobj()
    try:
        inflated = stream.decompress(data, limit + 1)
    except zlib.error:
        raise InputError("is damaged: its data fails a checksum") from None
    if not stream.eof or len(inflated) > limit:
        raise InputError("is damaged: its data has the wrong length")
    return inflated
