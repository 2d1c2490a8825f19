"""Text in the game's font, and in a system font wherever that has no glyph. Sizes here are in pixels."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

import pygame
from pygame import Surface, freetype

from game.files.fonts import fonts_for, own_font
from game.play.jobs import Job
from game.ui.shapes import Label, depicting
from game.ui.theme import Colour

Weight = Literal["", "Semibold", "Bold"]
_AWAITED = "\N{NO-BREAK SPACE}" * 4  # about as wide as a character whose font is still being looked for
# Chinese and Japanese have no spaces. Their lines break anywhere, except just inside punctuation.
_UNSPACED = "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
_OPENING, _CLOSING = "(（「『【《〈“‘", ")）」』】》〉”’、。，．！？：；ー々…,.!?:;"
_BREAK = re.compile(f"(?<= )|(?<=[^{_OPENING}])(?:(?<=[{_UNSPACED}])|(?=[{_UNSPACED}]))(?=[^ {_CLOSING}])")


class _Fallbacks:
    """The system fonts found so far, regular or bold."""

    def __init__(self, bold: bool) -> None:
        self.in_background = False
        self._bold = bold
        self._found: dict[str, frozenset[str]] = {}  # each font's characters, by its path
        self._sought: set[str] = set()
        self._awaited: set[str] = set()
        self._search: Job[None] | None = None

    def path(self, character: str) -> str | None:
        """Empty if no font has it, and None if that is not known yet."""
        if path := next((path for path, has in self._found.items() if character in has), None):
            return path
        if character in self._sought:
            return ""
        if self.in_background:
            self._awaited.add(character)
            return None
        self._seek({character})
        return self.path(character)

    def _seek(self, characters: set[str]) -> None:
        found = {font.path: has for font, has in fonts_for(characters, self._bold)}
        self._found, self._sought = self._found | found, self._sought | characters

    def tend(self) -> bool:
        """Returns whether a search has just ended."""
        if self._search and self._search.done:
            search, self._search = self._search, None
            search.result()
            self._awaited.clear()  # the next drawing asks again for what it still lacks
            return True
        if self._awaited and not self._search:
            characters = set(self._awaited)
            self._search = Job(lambda job: self._seek(characters))
        return False


_REGULAR, _BOLD = _Fallbacks(bold=False), _Fallbacks(bold=True)


@contextmanager
def without_waiting() -> Iterator[None]:
    """For the frame loop: a character is left blank until `fonts_arrived`. A picture waits for its fonts."""
    _REGULAR.in_background = _BOLD.in_background = True
    try:
        yield
    finally:
        _REGULAR.in_background = _BOLD.in_background = False
        _forget()


def fonts_arrived() -> bool:
    """Call it each frame. Returns whether text has to be drawn again."""
    arrived = _REGULAR.tend() or _BOLD.tend()
    if arrived:
        _forget()
    return arrived


def _forget() -> None:
    for cached in (label, fitted, wrapped):
        cached.cache_clear()


@lru_cache(maxsize=96)
def _font(size: int, weight: Weight, path: str = "") -> pygame.Font:
    """The game's own, unless a path is given."""
    pygame.font.init()
    return pygame.Font(path or own_font(weight), max(size, 1))


@cache
def _own_glyphs() -> freetype.Font:
    """Unlike a `pygame.Font`, it tells a missing glyph from the box that stands for one."""
    freetype.init()
    return freetype.Font(own_font(""), 16)


@cache
def _lacks(character: str) -> bool:
    return character.isprintable() and not _own_glyphs().get_metrics(character)[0]


def _runs(text: str, size: int, weight: Weight) -> list[tuple[pygame.Font, str]]:
    """The text in stretches of one font."""
    if text.isascii():
        return [(_font(size, weight), text)]
    fallbacks = _BOLD if weight else _REGULAR
    return [
        (_font(size, weight, path or ""), "".join(_AWAITED if path is None else each for each in run))
        for path, run in groupby(text, lambda each: fallbacks.path(each) if _lacks(each) else "")
    ]


def _width(text: str, size: int, weight: Weight) -> int:
    return sum(font.size(run)[0] for font, run in _runs(text, size, weight))


def _printable(text: str) -> str:
    """SDL refuses NUL and lone surrogates, both of which file names and pasted text can hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()


@lru_cache(maxsize=3000)
def label(text: str, size: int, colour: Colour, weight: Weight = "") -> Surface:
    """One line of text, as high as the game's font and on its baseline."""
    text, own = _printable(text[:400]).replace("\n", " "), _font(size, weight)
    runs, shape = _runs(text, size, weight), Label(text, size, colour, weight, own.get_ascent())
    # SDL refuses text with no width, and in the tiniest fonts even a space has none.
    pieces = [(font, font.render(run, True, colour)) for font, run in runs if font.size(run)[0]]
    if len(pieces) == 1 and pieces[0][0] is own:
        return depicting(pieces[0][1], shape)
    width = sum(piece.width for _, piece in pieces) or own.size(" ")[0]
    line, x = Surface((width, own.size(" ")[1]), pygame.SRCALPHA), 0
    for font, piece in pieces:
        line.blit(piece, (x, own.get_ascent() - font.get_ascent()), special_flags=pygame.BLEND_RGBA_MAX)
        x += piece.width
    return depicting(line, shape)


@lru_cache(maxsize=3000)
def fitted(text: str, size: int, weight: Weight, width: int) -> tuple[str, int]:
    """The text and size that fit the width: a little smaller if that is enough, else cut with an ellipsis."""
    text = _printable(text[:400])
    for smaller in range(size, int(size * 0.84) - 1, -1):
        if _width(text, smaller, weight) <= width:
            return text, smaller
    return text[: _fitting(text, size, weight, width, "…")].rstrip() + "…", size


def _fitting(text: str, size: int, weight: Weight, width: int, ending: str = "") -> int:
    """How many of its first characters fit."""
    ends = range(1, min(len(text), width) + 1)
    return bisect_right(ends, width, key=lambda end: _width(text[:end] + ending, size, weight))


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, weight: Weight, width: int) -> tuple[str, ...]:
    """Lines that fit the width. A word that is too long for one, such as a path, is split."""
    lines = []
    for paragraph in _printable(text[:6000]).splitlines():
        line = ""
        for word in _BREAK.split(paragraph.lstrip(" ")):
            if line and _width((line + word).removesuffix(" "), size, weight) > width:
                lines.append(line.removesuffix(" "))
                line = ""
            line = line + word if line else word.lstrip(" ")
            while len(line.rstrip(" ")) > 1 and _width(line.rstrip(" "), size, weight) > width:
                cut = max(1, _fitting(line, size, weight, width))
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)
