"""A PNG in which each cell is one pixel or one square block, dark or light."""

import io
import struct
from dataclasses import replace

import numpy as np

from agents.support.arrays import Bools, Ints
from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid, coded
from game.files.maps.thin_walls import declined
from game.files.pygame_ce import require_pygame_ce
from game.worlds.finite.maze.level import check_size

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_PIXELS_A_SIDE = 4096
_DARK, _LIGHT = 112, 144  # brightness between these is neither


def read(data: bytes) -> SymbolGrid:
    brightness = _brightness(data)
    if (unclear := (brightness > _DARK) & (brightness < _LIGHT)).any():
        y, x = divmod(int(unclear.argmax()), unclear.shape[1])
        raise InputError(f"the pixel at x {x}, y {y} is neither dark nor light")
    dark = brightness <= _DARK
    bands = _bands(dark), _bands(dark.T)
    if all(map(_alternates, bands)):
        raise declined("a line drawing of a maze")
    block = int(np.gcd.reduce(np.concatenate(bands))) if dark.any() else 1
    walls = dark[::block, ::block]
    check_size(*walls.shape)
    note = f"a cell is {block}×{block} pixels, and counts as dark or light whatever its colour"
    return replace(coded(["light", "dark"], walls.astype(np.intp)), notes=(note,), map_format="png")


def _brightness(data: bytes) -> Ints:
    if not data.startswith(SIGNATURE) or data[12:16] != b"IHDR" or len(data) < 24:
        raise InputError("is not a PNG picture")
    width, height = struct.unpack_from(">II", data, 16)
    if max(width, height) > MAX_PIXELS_A_SIDE:
        raise InputError(f"is {width}×{height} pixels; the limit is {MAX_PIXELS_A_SIDE} a side")
    require_pygame_ce()
    import pygame

    try:
        image = pygame.image.load(io.BytesIO(data), "map.png")
    except pygame.error as error:
        raise InputError(f"is a damaged PNG picture: {error}") from None
    paper = pygame.Surface(image.get_size(), depth=32)
    paper.fill("white")  # shows through where the picture is transparent
    paper.blit(image)
    return pygame.surfarray.array_red(pygame.transform.grayscale(paper, paper)).T


def _bands(dark: Bools) -> Ints:
    """The heights of the runs of identical pixel rows."""
    changes = np.flatnonzero((dark[1:] != dark[:-1]).any(axis=1)) + 1
    return np.diff(changes, prepend=0, append=len(dark))


def _alternates(bands: Ints) -> bool:
    """Whether thin lines and wide passages take turns. The outermost bands may be a margin."""
    even, odd = bands[2:-1:2], bands[1:-1:2]
    return len(bands) >= 7 and bool(even.min() >= 3 * odd.max() or odd.min() >= 3 * even.max())
