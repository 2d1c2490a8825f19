"""A game as it stands on a real board. States are numbered up to symmetry, but a board may not flip."""

import re
from typing import NamedTuple

import numpy as np

from agents.support.errors import InputError
from game.worlds.env import Pose
from game.worlds.finite.chess.board import (
    SQUARE_NAMES,
    SYMMETRIES,
    TOUCHING,
    Position,
    black_moves,
    in_check,
    white_moves,
)
from game.worlds.finite.chess.endgame import turns

_NAME = re.compile(r"K([a-h][1-8])[ ,]*R([a-h][1-8])[ ,]*k([a-h][1-8])")


def position_named(name: str) -> Position:
    """With White to move."""
    if not (found := _NAME.fullmatch(name.strip())):
        raise InputError(
            f'start must be a position like "Ka1 Rb2 kc4", with k for the black king, not "{name}"'
        )
    position = Position(*map(SQUARE_NAMES.index, found.groups()))
    if len(set(position)) < 3:
        raise InputError(f'start "{name}" has two pieces on one square')
    if TOUCHING[position.king, position.black]:
        raise InputError(f'start "{name}" has the kings side by side')
    if in_check(position):
        raise InputError(f'start "{name}" has Black in check, with White to move')
    return position


def _plain(position: Position) -> Position:
    return Position(*map(int, position))


def position_of(state: int) -> Position:
    return _plain(turns()[0].positions.where(state))


def state_of(position: Position) -> int:
    """−1 if White cannot be to move there."""
    return int(turns()[0].number(position))


class Game(NamedTuple):
    state: int  # the latest one, with White to move
    now: Position
    before: Position  # White's last move; the same as `now` at the start

    @classmethod
    def at(cls, position: Position) -> "Game":
        return cls(state_of(position), position, position)

    @classmethod
    def from_pose(cls, pose: Pose) -> "Game":
        state, *squares = map(int, pose)
        if not squares:
            return cls.at(position_of(state))
        return cls(state, Position(*squares[:3]), Position(*squares[3:]))

    @property
    def pose(self) -> Pose:
        return self.state, *self.now, *self.before

    @property
    def black_to_move(self) -> bool:
        return self.now != self.before and self.now.black == self.before.black

    @property
    def ending(self) -> str:
        """Empty while the game goes on."""
        if self.now.black == self.now.rook:
            return "rook taken"
        if not self.black_to_move or self.replies():
            return ""
        return "checkmate" if in_check(self.now) else "stalemate"

    @property
    def symmetry(self) -> int:
        """The one that takes the state's own squares to those on the board."""
        own, real = position_of(self.state), self.now if self.white_to_move else self.before
        return int(np.argmax((SYMMETRIES[:, list(own)] == real).all(axis=1)))

    @property
    def white_to_move(self) -> bool:
        return not self.black_to_move and self.now.black != self.now.rook

    @property
    def middle(self) -> Position:
        """After White's last move, and before any reply."""
        return self.now._replace(black=self.before.black)

    @property
    def notation(self) -> tuple[str, str]:
        """Of White's last move, and of the reply if there has been one."""
        middle = self.middle
        sign = "#" if self.ending == "checkmate" else "+" * bool(in_check(middle))
        return notation(self.before, middle) + sign, "" if self.black_to_move else notation(middle, self.now)

    def moves(self) -> dict[int, Position]:
        """White's, by the state's actions."""
        after, legal = white_moves(position_of(self.state))
        return _legal(after.turned(self.symmetry), legal) if self.white_to_move else {}

    def replies(self) -> dict[int, Position]:
        """Black's, by the order of `KING_STEPS`."""
        return _legal(*black_moves(self.now)) if self.black_to_move else {}

    def moved(self, action: int) -> "Game":
        return Game(self.state, self.moves()[action], self.now)

    def replied(self, after: Position) -> "Game":
        return Game(self.state if after.black == after.rook else state_of(after), after, self.before)


def _legal(after: Position, legal: np.ndarray) -> dict[int, Position]:
    return {move: _plain(after.where(move)) for move in np.flatnonzero(legal).tolist()}


def notation(before: Position, after: Position) -> str:
    """One side's move, as in a chess book but with no sign for check."""
    if after.black != before.black:
        return f"K{'x' * (after.black == after.rook)}{SQUARE_NAMES[after.black]}"
    return f"K{SQUARE_NAMES[after.king]}" if after.king != before.king else f"R{SQUARE_NAMES[after.rook]}"
