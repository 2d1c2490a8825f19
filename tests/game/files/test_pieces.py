import json
from base64 import b64encode

import msgspec

from game.files.pieces import json_pieces, msgpack_pieces

LONG = bytes(range(256)) * 800 + b"!"


def data_with(spelt):
    return {
        "z": [spelt(LONG), {"map": 'a"\n迷😀' * 40_000, "none": spelt(b"")}],
        "a": spelt(LONG[1:]),
        "b": (1.5,),
    }


def test_the_pieces_join_to_what_the_libraries_give():
    raw, text = data_with(bytes), data_with(lambda value: b64encode(value).decode())
    assert b"".join(msgpack_pieces(raw)) == msgspec.msgpack.encode(raw)
    for encode in (msgspec.json.Encoder(order="sorted").encode, lambda value: json.dumps(value).encode()):
        pieces = list(json_pieces(raw, encode))
        assert b"".join(pieces) == encode(text) and len(pieces) > 10
