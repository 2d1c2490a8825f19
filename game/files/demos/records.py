"""A demo's outer layer: a signature, then records that each carry their kind, length and checksum."""

import struct
import zlib
from typing import IO, Any, TypeVar

import msgspec

from agents.support.errors import InputError
from game.files.packing import inflate

SIGNATURE = b"Qarcade demo\n"
LARGEST_INFLATED = 8 * 2**20  # of a chunk's frames
LARGEST_LEVEL = _LARGEST_RECORD = 48 * 2**20
_HEAD = struct.Struct(">cII")  # kind, the payload's length, CRC-32 of the kind and the payload
T = TypeVar("T")
HEADER, LEVEL, EDIT, TABLE, CHUNK, END = b"H", b"L", b"E", b"T", b"C", b"Z"


def encoded(data: Any) -> bytes:
    return msgspec.msgpack.encode(data, enc_hook=lambda numpy_scalar: numpy_scalar.item())


def deflated(data: Any, limit: int = LARGEST_INFLATED) -> bytes:
    plain = encoded(data)
    if len(plain) > limit:
        raise InputError(f"cannot hold a moment of more than {limit // 2**20} MB")
    return zlib.compress(plain)


def decoded(payload: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(payload, type=kind)
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"is damaged: {str(error)[:200]}") from None


def inflated(payload: bytes, kind: type[T], limit: int = LARGEST_INFLATED) -> T:
    return decoded(inflate(payload, limit), kind)


def framed(kind: bytes, payload: bytes) -> bytes:
    return _HEAD.pack(kind, len(payload), zlib.crc32(payload, zlib.crc32(kind))) + payload


def next_record(file: IO[bytes]) -> tuple[bytes, bytes] | None:
    """Its kind and payload, or None where the file ends or stops making sense."""
    head = file.read(_HEAD.size)
    if len(head) < _HEAD.size:
        return None
    kind, length, checksum = _HEAD.unpack(head)
    if length > _LARGEST_RECORD:
        return None
    payload = file.read(length)
    whole = len(payload) == length and zlib.crc32(payload, zlib.crc32(kind)) == checksum
    return (kind, payload) if whole else None
