"""Seeded ways to spoil a file: by its bytes, by its words, and by what it holds."""

import copy
import io
import math
import re
import tomllib
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import numpy as np
import tomli_w

_NUMBERS = [0, 1, -1, 2, 3, 7, 100, 1000, 10**4, 10**6, 10**9, 2**31, 2**53, 2**63 - 1, -(2**63), 0.5, -0.5]
_NUMBERS += [1e-9, 1e-300, 5e-324, 1e30, -1e30, 1e308, -1e308, math.inf, -math.inf, math.nan, 1 - 1e-16]
_STRINGS = ["", " ", "\0", "\n", "é漢🙂", "G", "S", "#", "up", "0", "-1", "1/0", "²", "٣", "{0}", "$\\x{"]
_STRINGS += ["a" * 199, "a" * 5000, "9" * 5000, "gamma", "random", "0,0", "1e999"]
_OTHERS = [True, False, [], {}, [[]], [0], [0, 0], [[0, 0]], [1, -1], [""], {"": 0}, {"a": {}}, [0] * 5000]
_WORDS = [*map(str, _NUMBERS), *_STRINGS, "1/3", "50%", "1,5", '"', "[" * 3000, "{a=" * 3000, "1e99999999"]
_WORD = re.compile(r"[\w.+-]+|\S")


def _odd(rng, like):
    """Mostly of the same type, since a wrong type is the easy case."""
    if rng.random() < 0.8 and isinstance(like, int | float | str):
        alike = (
            [each for each in (*_NUMBERS, *_STRINGS, True, False) if type(each) is type(like)]
            if not isinstance(like, float)
            else _NUMBERS
        )
        return rng.choice(alike)
    return copy.deepcopy(rng.choice(rng.choice((_NUMBERS, _STRINGS, _OTHERS))))


def bytes_of(rng, data):
    at = rng.randrange(len(data) + 1)
    span = rng.choice((1, 1, 2, 8, 64))
    middle = rng.choice(
        (b"", rng.randbytes(span), b"\xff" * span, data[at : at + span] * rng.choice((2, 999)))
    )
    return data[:at] if rng.random() < 0.1 else data[:at] + middle + data[at + span :]


def words_of(rng, text):
    """One word or line changes, or one word wherever it stands."""
    words, lines = list(_WORD.finditer(text)), text.split("\n")
    if not words or rng.random() < 0.2:
        at = rng.randrange(len(lines))
        lines[at : at + 1] = rng.choice(([], [lines[at]] * 2, [lines[at]] * 999, [rng.choice(lines)]))
        return "\n".join(lines)
    word, new = rng.choice(words), rng.choice(_WORDS) if rng.random() < 0.7 else rng.choice(words)[0]
    if rng.random() < 0.3:
        return _WORD.sub(lambda each: new if each[0] == word[0] else each[0], text)
    return text[: word.start()] + new + text[word.end() :]


def _slots(data):
    """Every place in nested data, but only a few of a long list."""
    keys = data if isinstance(data, dict) else range(len(data))[:: 1 + len(data) // 4]
    for key in keys:
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _slots(data[key])


def data_of(rng, data, donor=None):
    """Changes it in place. A `donor` has keys that it may lack."""
    if not (slots := list(_slots(data))):
        return data
    (parent, key), chance = rng.choice(slots), rng.random()
    if chance < 0.1:
        del parent[key]
    elif chance < 0.2:
        other, its_key = rng.choice(slots)
        parent[key] = copy.deepcopy(other[its_key])
    elif chance < 0.25 and isinstance(parent, dict):
        parent[rng.choice(_STRINGS)] = parent.pop(key)
    elif chance < 0.5 and donor:
        name, value = rng.choice(list(donor.items()))
        if isinstance(value, dict) and value and isinstance(data.setdefault(name, {}), dict):
            data[name].update([copy.deepcopy(rng.choice(list(value.items())))])
        else:
            data[name] = copy.deepcopy(value)
    elif chance > 0.9 and isinstance(parent[key], list) and len(repr(parent[key])) < 1000:
        parent[key] *= rng.choice((2, 30, 3000))
    elif isinstance(parent[key], np.ndarray):
        parent[key] = array_of(rng, parent[key])
    elif isinstance(parent[key], str) and len(parent[key]) > 20:
        parent[key] = words_of(rng, parent[key])
    else:
        parent[key] = _odd(rng, parent[key])
    return data


def toml_of(rng, text, donor):
    data = tomllib.loads(text)
    for _ in range(rng.choice((1, 1, 2, 3))):
        data_of(rng, data, tomllib.loads(donor))
    return tomli_w.dumps(data)


def array_of(rng, array):
    array, chance = np.array(array, ndmin=1), rng.random()
    if chance < 0.3 or not array.size:
        return rng.choice((array[1:], array[:0], array[None], array.T, array.ravel(), array.repeat(2, 0)))
    with np.errstate(all="ignore"):
        if chance < 0.4:
            return array.astype(rng.choice(("<f4", "<f8", "|u1", "<i4", "<i8", "|b1")))
        where = slice(None) if chance < 0.6 else rng.randrange(array.size)
        array.flat[where] = np.array(rng.choice(_NUMBERS)).astype(array.dtype)
    return array


def archive_of(rng, data):
    """One member changes, or swells to far more than the archive's size."""
    with ZipFile(io.BytesIO(data)) as old, ZipFile(made := io.BytesIO(), "w", ZIP_DEFLATED, False, 1) as new:
        names = old.namelist()
        chosen = rng.choice(names + [name for name in names if "worksheets/" in name] * 9)
        for name in names:
            member, chance = old.read(name), rng.random()
            if name == chosen and chance < 0.03:
                at = rng.randrange(len(member))
                piece = rng.choice((b"\0", b" ", b"<a>", b"<row/>", b"<c/>"))
                member = member[:at] + piece * (rng.choice((3, 60, 100)) * 2**20 // len(piece)) + member[at:]
            elif name == chosen and chance < 0.3:
                member = bytes_of(rng, member)
            elif name == chosen and name.endswith(".npy"):
                size = int.from_bytes(member[8:10], "little")
                header = words_of(rng, member[10 : 10 + size].decode()).encode()[:60_000]
                member = member[:8] + len(header).to_bytes(2, "little") + header + member[10 + size :]
            elif name == chosen:
                member = words_of(rng, member.decode()).encode()
            new.writestr(name, member)
    return made.getvalue()


def _opened(data):
    """A sealed file as nested data, down to the arrays of the agents inside it."""
    if isinstance(data, bytes) and data.startswith(b"Qarcade "):
        signature, _, rest = data.partition(b"\n")
        return _Sealed(signature + b"\n", _opened(msgspec.msgpack.decode(rest[4:])))
    if isinstance(data, dict) and data.keys() == {"dtype", "shape", "data"}:
        return np.frombuffer(zlib.decompress(data["data"]), data["dtype"]).reshape(data["shape"])
    if isinstance(data, dict):
        return {key: _opened(value) for key, value in data.items()}
    return list(map(_opened, data)) if isinstance(data, list) else data


class _Sealed(dict):
    def __init__(self, signature, contents):
        super().__init__(contents)
        self.signature = signature


def _closed(rng, data):
    if isinstance(data, _Sealed):
        body = msgspec.msgpack.encode(_closed(rng, dict(data)))
        body = bytes_of(rng, body) if rng.random() < 0.05 else body
        return data.signature + zlib.crc32(body).to_bytes(4) + body
    if isinstance(data, np.ndarray):
        packed = {
            "dtype": data.dtype.str,
            "shape": list(data.shape),
            "data": zlib.compress(data.tobytes(), 1),
        }
        return data_of(rng, packed) if rng.random() < 0.005 else packed
    if isinstance(data, dict):
        return {key: _closed(rng, value) for key, value in data.items()}
    return [_closed(rng, each) for each in data] if isinstance(data, list) else data


def sealed_of(rng, data):
    """With its checksums made good again."""
    return _closed(rng, data_of(rng, _opened(data)))
