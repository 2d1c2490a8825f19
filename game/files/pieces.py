"""Encodes data a piece at a time. One call on the largest level would stop every other thread for seconds."""

import base64
import hashlib
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgspec

Encode = Callable[[Any], bytes]
_PIECE = 3 * 2**15  # bytes: a multiple of 3, for base64, and more than MessagePack's shorter lengths hold


def json_pieces(data: Any, encode: Encode) -> Iterator[bytes]:
    """What `encode` would give, with bytes in base64."""

    def spelt(value: bytes | str) -> Iterator[bytes]:
        yield b'"'
        for first in range(0, len(value), _PIECE):
            piece = value[first : first + _PIECE]
            yield encode(piece)[1:-1] if isinstance(piece, str) else base64.b64encode(piece)
        yield b'"'

    return _pieces(data, encode, spelt, lambda value: isinstance(value, bytes) or _is_long(value, str))


def msgpack_pieces(data: Any) -> Iterator[bytes]:
    """What `msgspec.msgpack.encode` would give."""

    def spelt(value: bytes) -> Iterator[bytes]:
        return iter((b"\xc6" + len(value).to_bytes(4), value))

    return _pieces(data, msgspec.msgpack.encode, spelt, lambda value: _is_long(value, bytes))


def _is_long(value: object, kind: type[bytes | str]) -> bool:
    return isinstance(value, kind) and len(value) > _PIECE


def _pieces(
    data: Any, encode: Encode, spelt: Callable[[Any], Iterator[bytes]], is_bulky: Callable[[Any], bool]
) -> Iterator[bytes]:
    """The library encodes it all, with a marker in the place of each bulky value."""
    bulk: dict[bytes, Any] = {}

    def marked(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: marked(part) for key, part in value.items()}
        if isinstance(value, list):
            return list(map(marked, value))
        if not is_bulky(value):
            return value
        bulk[encode(marker := uuid.uuid4().hex)] = value
        return marker

    rest = encode(marked(data))
    for marker in sorted(bulk, key=rest.index):
        before, _, rest = rest.partition(marker)
        yield before
        yield from spelt(bulk[marker])
    yield rest


def digest_of(data: Any) -> str:
    """A short name for it, whatever the order of its keys."""
    digest = hashlib.sha256()
    for piece in json_pieces(data, partial(msgspec.json.encode, order="sorted")):
        digest.update(piece)
    return digest.hexdigest()[:20]
