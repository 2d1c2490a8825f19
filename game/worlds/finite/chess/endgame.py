"""Every position once, up to the board's symmetries, with the moves between them and Black's best defence."""

from functools import cache
from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Ints
from game.worlds.finite.chess.board import (
    SYMMETRIES,
    Position,
    Squares,
    black_moves,
    in_check,
    is_legal,
    white_moves,
)

DRAWN = 99  # as a count of moves to mate, it outlasts any real one


class Turn(NamedTuple):
    """The positions in which one side is to move."""

    positions: Position
    numbers: Ints  # by `Position.code`: its place among them, or that of a mirror image; −1 if it has none

    def number(self, position: Position) -> Squares:
        return self.numbers[position.code]


class Endgame(NamedTuple):
    white: Turn
    black: Turn
    moves: Ints  # (white's positions, 24): the black position that each leads to, or −1 if it is not legal
    replies: Ints  # (black's positions, 8): the white position that each leads to, or −1 if it takes the rook
    legal_replies: Bools
    mated: Bools  # of black's positions
    mate_in: Ints  # of white's positions: the moves that it needs against the best defence
    lasts: Ints  # the same for black's positions

    @property
    def resistance(self) -> Ints:
        """For each reply, the moves that White still needs; −1 if it is not legal."""
        return _resistance(self.replies, self.legal_replies, self.mate_in)


@cache
def turns() -> tuple[Turn, Turn]:
    """White's and Black's. Of a position's mirror images, the one with the lowest code stands for all."""
    # In the lowest, the white king is on a1 to d1, b2 to d2, c3, d3 or d4.
    corner = np.unique(SYMMETRIES.min(axis=0))
    every = np.arange(64, dtype=np.int32)
    positions = Position(*(axis.ravel() for axis in np.meshgrid(corner, every, every, indexing="ij")))
    images = np.array([positions.turned(symmetry).code for symmetry in range(len(SYMMETRIES))])
    for_black = is_legal(positions) & (images[0] == images.min(axis=0))

    def turn(kept: Bools) -> Turn:
        numbers = np.full(64**3, -1, np.int32)
        numbers[images[:, kept]] = np.arange(np.count_nonzero(kept))
        return Turn(positions.where(kept), numbers)

    return turn(for_black & ~in_check(positions)), turn(for_black)


@cache
def endgame() -> Endgame:
    white, black = turns()
    after_move, legal_moves = white_moves(white.positions)
    after_reply, legal_replies = black_moves(black.positions)
    moves, replies = np.where(legal_moves, black.number(after_move), -1), white.number(after_reply)
    mated = in_check(black.positions) & ~legal_replies.any(axis=1)
    mate_in, lasts = _moves_to_mate(moves, replies, legal_replies, mated)
    return Endgame(white, black, moves, replies, legal_replies, mated, mate_in, lasts)


def _resistance(replies: Ints, legal: Bools, mate_in: Ints) -> Ints:
    return np.where(legal, np.append(mate_in, DRAWN).astype(np.int8)[replies], np.int8(-1))


def _moves_to_mate(moves: Ints, replies: Ints, legal: Bools, mated: Bools) -> tuple[Ints, Ints]:
    """Minimax, backward from the mates: each pass finds the positions that are one move further off."""
    moves, replies, legal = moves.T.copy(), replies.T.copy(), legal.T.copy()  # long rows are quicker
    mate_in, stuck = np.full(moves.shape[1], DRAWN, np.int8), np.where(mated, 0, DRAWN).astype(np.int8)
    while True:
        longest = _resistance(replies, legal, mate_in).max(axis=0)
        lasts = np.where(longest < 0, stuck, longest)
        if (mate_in < DRAWN).all():
            return mate_in, lasts
        mate_in = np.minimum(np.append(lasts, np.int8(DRAWN))[moves].min(axis=0) + 1, DRAWN)
