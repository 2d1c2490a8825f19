"""The mark in a picture's or a figure's metadata, by which Qarcade knows its own.

It ends in a checksum of the file. So a figure that was edited, or a thesis that has taken one in with its
metadata, is somebody's work and not ours to replace.
"""

import re
import zlib

_DIGITS = 8
_PNG_HEADER = 33  # bytes: the signature and the IHDR chunk


def blank_mark(noun: str) -> str:
    """To put in the metadata of an SVG or a PDF, for `sealed` to complete."""
    return f"Qarcade {noun} {'0' * _DIGITS}"


def sealed(data: bytes, noun: str) -> bytes:
    """With the checksum in its blank mark. No byte moves, so a PDF's index stays true."""
    mark = blank_mark(noun).encode()
    end = data.index(mark) + len(mark)
    return data[: end - _DIGITS] + _checksum(data, end) + data[end:]


def marked_png(png: bytes, noun: str) -> bytes:
    text = b"Software\0" + blank_mark(noun).encode()
    chunk = _PNG_HEADER + 4  # after its length
    end = chunk + 4 + len(text)
    data = png[:_PNG_HEADER] + len(text).to_bytes(4) + b"tEXt" + text + bytes(4) + png[_PNG_HEADER:]
    data = sealed(data, noun)
    return data[:end] + zlib.crc32(data[chunk:end]).to_bytes(4) + data[end + 4 :]


def is_marked(data: bytes, noun: str) -> bool:
    mark = re.search(f"Qarcade {noun} ([0-9a-f]{{{_DIGITS}}})".encode(), data)
    return mark is not None and mark[1] == _checksum(data, mark.end())


def _checksum(data: bytes, end: int) -> bytes:
    """Of all but its own digits, and the four bytes after them, where a PNG checks those digits in turn."""
    return b"%08x" % zlib.crc32(data[: end - _DIGITS] + data[end + 4 :])
