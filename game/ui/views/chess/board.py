"""The wooden board, its pieces and its arrows."""

from functools import lru_cache
from typing import NamedTuple

from pygame import FRect, Surface, Vector2

from game.ui import sprites
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, mix
from game.worlds.finite.chess.board import FILES, RANKS

# Wood and ivory are the same in both themes.
LIGHT: Colour = (236, 219, 184)
DARK: Colour = (178, 136, 98)
_FRAME: Colour = (74, 52, 38)
_RIM = 0.042  # the frame's share of the board's side

_FOOT = '<path d="M29 74h42q4 0 4 5v2H25v-2q0-5 4-5z"/><rect x="20" y="81" width="60" height="9" rx="3.5"/>'
_KING = (
    '<path d="M47 6h6v6h6v6h-6v9h-6v-9h-6v-6h6z"/>'
    '<path d="M41 54h18q0 12 9 20H32q9-8 9-20z"/>'
    '<path d="M38 49q-2-9-9-16q-1-3 3-4q18-6 36 0q4 1 3 4q-7 7-9 16z"/>'
    '<rect x="33" y="48" width="34" height="7" rx="3.5"/>' + _FOOT
)
_ROOK = (
    '<path d="M36 42h28q0 20 5 32H31q5-12 5-32z"/>'
    '<path d="M27 16h10v8h7.500v-8h11v8H63v-8h10v17l-7 6H34l-7-6z"/>'
    '<rect x="32" y="38" width="36" height="6" rx="3"/>' + _FOOT
)
_IVORY, _EBONY = ("#ffffff", "#ddd3bf", "#2b2119"), ("#626572", "#17181e", "#050507")  # lit, shaded, edge
_PIECES = ((_KING, _IVORY), (_ROOK, _IVORY), (_KING, _EBONY))  # in the order of a `Position`
KING, ROOK, BLACK = range(3)


@lru_cache(maxsize=36)
def piece(which: int, size: int) -> Surface:
    shape, (lit, shaded, edge) = _PIECES[which]
    return sprites.svg(
        f'<linearGradient id="light" gradientUnits="userSpaceOnUse" x1="36" x2="72" y1="0" y2="0">'
        f'<stop offset="0" stop-color="{lit}"/><stop offset="1" stop-color="{shaded}"/></linearGradient>'
        f'<g transform="scale({size / 100})"><ellipse cx="52" cy="90" rx="34" ry="5" opacity="0.25"/>'
        f'<g fill="url(#light)" stroke="{edge}" stroke-width="3" stroke-linejoin="round">{shape}</g></g>',
        size,
        size,
    )


def colour_of(square: int) -> Colour:
    return LIGHT if sum(divmod(square, 8)) % 2 else DARK


class Squares(NamedTuple):
    """Where the 64 squares lie on screen, with White at the bottom."""

    rect: FRect

    @classmethod
    def within(cls, canvas: Canvas, area: FRect, rim: float = _RIM) -> "Squares":
        """The largest that fit with their frame, each a whole number of pixels."""
        side = max(int(min(area.size) * (1 - 2 * rim) * canvas.scale / 8), 1) * 8 / canvas.scale
        return cls(canvas.units(canvas.pixels(FRect(Vector2(area.center) - (side / 2,) * 2, (side, side)))))

    @property
    def size(self) -> float:
        return self.rect.w / 8

    @property
    def frame(self) -> FRect:
        return self.rect.inflate((2 * _RIM / (1 - 2 * _RIM) * self.rect.w,) * 2)

    def place(self, square: int) -> FRect:
        (rank, file), size = divmod(square, 8), self.size
        return FRect(self.rect.x + file * size, self.rect.y + (7 - rank) * size, size, size)

    def centre(self, square: int) -> Vector2:
        return Vector2(self.place(square).center)

    def under(self, at: Vector2) -> int | None:
        file, row = ((at - self.rect.topleft) // self.size).xy
        return int(8 * (7 - row) + file) if 0 <= file < 8 and 0 <= row < 8 else None


def draw_board(canvas: Canvas, squares: Squares) -> None:
    frame, rect = squares.frame, squares.rect
    rim = rect.x - frame.x
    canvas.box(frame, _FRAME, rim / 2)
    canvas.surface.blit(_chequer(canvas.px(squares.size)), canvas.pixels(rect))
    for line in range(8):
        middle, size, ink = squares.centre(9 * line), min(rim * 0.8, 15), mix(_FRAME, LIGHT, 0.85)
        canvas.text(FILES[line], (middle.x, rect.bottom + rim * 0.42), size, ink, "Semibold", "center")
        canvas.text(RANKS[line], (rect.x - rim / 2, middle.y), size, ink, "Semibold", "center")


@lru_cache(maxsize=4)
def _chequer(size: int) -> Surface:
    squares = Surface((8, 8), depth=32)
    for square in range(64):
        squares.set_at((square % 8, 7 - square // 8), colour_of(square))
    return sprites.stretched(squares, (8 * size, 8 * size))


def tint(canvas: Canvas, squares: Squares, square: int, colour: Colour, share: float) -> None:
    canvas.fill(squares.place(square), mix(colour_of(square), colour, share))


def draw_piece(canvas: Canvas, which: int, at: Point, size: float, opacity: float = 1.0) -> None:
    canvas.sprite(piece(which, canvas.px(size)), at, opacity=opacity)


def draw_arrow(
    canvas: Canvas, squares: Squares, origin: int, target: int, colour: Colour, gap: float
) -> None:
    """It stops `gap` squares short of the target's middle."""
    start, end, size = squares.centre(origin), squares.centre(target), squares.size
    along = (end - start).normalize() * size
    tip, across = end - along * gap, along.rotate(90)
    neck = tip - along * 0.26
    half = [(start + along * 0.2, 0.06), (neck, 0.06), (neck, 0.19)]
    outline = [*(at + across * width for at, width in half), tip]
    canvas.polygon([*outline, *(at - across * width for at, width in reversed(half))], colour)
