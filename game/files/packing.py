"""Arrays as plain data, for saved agents and demos. Nothing here can run code."""

import math
import zlib
from typing import Annotated, Literal, TypeVar, cast

import msgspec
import numpy as np

from agents.support.arrays import Array
from agents.support.errors import InputError
from game.files.pieces import msgpack_pieces

Dtype = Literal["<f8", "<f4", "<i8", "<i4", "<i2", "<u2", "|u1", "|i1", "|b1"]


class Packed(msgspec.Struct, frozen=True):
    dtype: Dtype
    shape: Annotated[tuple[Annotated[int, msgspec.Meta(ge=0)], ...], msgspec.Meta(max_length=4)]
    data: bytes

    @property
    def size(self) -> int:
        """Bytes, once unpacked."""
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


class Versioned(msgspec.Struct):
    format: int


V = TypeVar("V", bound=Versioned)


def sealed(signature: bytes, contents: Versioned) -> bytes:
    """A signature line, a CRC-32 of the rest, then one MessagePack map."""
    plain = msgspec.to_builtins(contents, builtin_types=(bytes, msgspec.Raw))
    body, checksum = list(msgpack_pieces(plain)), 0
    for piece in body:
        checksum = zlib.crc32(piece, checksum)
    return b"".join((signature, checksum.to_bytes(4), *body))  # unlike +, it lets other threads run


def unsealed(data: bytes, signature: bytes, what: str, version: int, kind: type[V]) -> V:
    if not data.startswith(signature):
        raise InputError(f"is not {what}")
    checksum, body = data[len(signature) : len(signature) + 4], memoryview(data)[len(signature) + 4 :]
    if zlib.crc32(body).to_bytes(4) != checksum:
        raise InputError("is damaged or cut short: it fails its checksum")
    try:
        if (found := msgspec.msgpack.decode(body, type=Versioned).format) != version:
            raise InputError(f"has format {found}, but this version of Qarcade reads format {version}")
        return msgspec.msgpack.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"is damaged: {error}") from None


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
