"""Squares, their symmetries, and what each piece attacks. The functions take numbers or whole arrays.

A square is 8 × rank + file, so a1 is 0, h1 is 7 and h8 is 63.
"""

from typing import Any, NamedTuple

import numpy as np

Squares = Any  # a square, or an array of them
FILES, RANKS = "abcdefgh", "12345678"
SQUARE_NAMES = tuple(file + rank for rank in RANKS for file in FILES)
KING_STEPS = {
    "up": (0, 1), "up-right": (1, 1), "right": (1, 0), "down-right": (1, -1),
    "down": (0, -1), "down-left": (-1, -1), "left": (-1, 0), "up-left": (-1, 1),
}  # fmt: skip

_RANK, _FILE = np.divmod(np.arange(64, dtype=np.int32), 8)
# (8, 64): where each turn or mirror of the board takes each square. The first changes nothing.
SYMMETRIES = np.array(
    [
        8 * rank + file
        for across, along in ((_FILE, _RANK), (_RANK, _FILE))
        for rank in (along, 7 - along)
        for file in (across, 7 - across)
    ]
)
# (64, 8): a king's step each way. One off the board stays where it is, which no move may do.
NEIGHBOURS = np.array(
    [
        [
            8 * (rank + up) + file + right
            if 0 <= rank + up < 8 and 0 <= file + right < 8
            else 8 * rank + file
            for right, up in KING_STEPS.values()
        ]
        for rank, file in zip(_RANK, _FILE, strict=True)
    ],
    np.int32,
)
# (64, 16): a rook's move to each file, and then to each rank.
ROOK_TARGETS = np.hstack([8 * _RANK[:, None] + _FILE[:8], 8 * _FILE[:8] + _FILE[:, None]])
TOUCHING = (abs(_FILE - _FILE[:, None]) <= 1) & (abs(_RANK - _RANK[:, None]) <= 1)


class Position(NamedTuple):
    king: Squares
    rook: Squares
    black: Squares  # the black king

    @property
    def name(self) -> str:
        return "K{} R{} k{}".format(*(SQUARE_NAMES[square] for square in self))

    @property
    def code(self) -> Squares:
        """A number below 64³ that no other position has."""
        return (self.king * 64 + self.rook) * 64 + self.black

    def turned(self, symmetry: int) -> "Position":
        return Position(*(SYMMETRIES[symmetry][square] for square in self))

    def where(self, index: Any) -> "Position":
        """Some of an array of positions."""
        return Position(*(squares[index] for squares in self))


def rook_reaches(rook: Squares, target: Squares, blocker: Squares) -> Squares:
    """Whether they are on one line, with the blocker not between them."""
    between = (np.minimum(rook, target) < blocker) & (blocker < np.maximum(rook, target))
    on_rank, on_file = rook >> 3 == target >> 3, rook & 7 == target & 7
    return (rook != target) & ((on_rank & ~between) | (on_file & ~(between & (blocker & 7 == rook & 7))))


def in_check(position: Position) -> Squares:
    return rook_reaches(position.rook, position.black, position.king)


def is_legal(position: Position) -> Squares:
    """With Black to move. With White to move, Black may not be in check either."""
    king, rook, black = position
    return ~TOUCHING[king, black] & (rook != king) & (rook != black)


def white_moves(position: Position) -> tuple[Position, Squares]:
    """Along a new last axis: the position after each of White's 24 moves, and whether it is legal."""
    king, rook, black = (np.asarray(squares)[..., None] for squares in position)
    steps, slides = NEIGHBOURS[position.king], ROOK_TARGETS[position.rook]
    kings = np.concatenate([steps, np.broadcast_to(king, slides.shape)], axis=-1)
    rooks = np.concatenate([np.broadcast_to(rook, steps.shape), slides], axis=-1)
    after = Position(kings, rooks, np.broadcast_to(black, kings.shape))
    # The black king is never in the rook's way, for it would have been in check.
    possible = np.concatenate([steps != king, rook_reaches(rook, slides, king)], axis=-1)
    return after, possible & is_legal(after)


def black_moves(position: Position) -> tuple[Position, Squares]:
    """The same for Black's 8. One that lands on the rook takes it."""
    king, rook, black = (np.asarray(squares)[..., None] for squares in position)
    after = Position(*np.broadcast_arrays(king, rook, NEIGHBOURS[position.black]))
    return after, (after.black != black) & ~TOUCHING[king, after.black] & ~in_check(after)
