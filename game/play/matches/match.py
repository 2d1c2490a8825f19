"""What every match has: a countdown, rounds, a score and a result."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from msgspec.structs import replace

from game.play.matches.opponent import Opponent
from game.play.snapshot import Actor, Chart, Pane, Role, Scoreboard, Snapshot
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import Env, Move, Observation, Pose

Phase = Literal["countdown", "playing", "review", "over"]
_BEAT = 0.6  # seconds to each number of the countdown
_BANNER_SECONDS = 1.8  # then the boards are left clear, to be studied
_serials = count(1)


@dataclass
class Side:
    """One player's round."""

    name: str
    role: Role
    pose: Pose
    env: Env | None = None  # a ghost has none
    moves: list[Move] = field(default_factory=list)
    score: float = 0.0
    serial: int = 0

    @property
    def finished(self) -> bool:
        return bool(self.moves) and (self.moves[-1].terminated or self.moves[-1].truncated)

    @property
    def observation(self) -> Observation:
        assert self.env
        return self.env.observation

    def note(self, move: Move) -> None:
        self.moves.append(move)
        self.pose = self.env.pose if self.env else move.next_state
        self.score += move.reward
        self.serial = next(_serials)

    def actor(self) -> Actor:
        told = self.env.observation if self.env and self.role == "agent" else ()
        estimate = () if told == self.pose[: len(told)] else told
        last = self.moves[-1] if self.moves else None
        return Actor(
            self.name, self.role, self.pose, last, self.serial, len(self.moves), self.score, estimate
        )


class Match(ABC):
    """Side 0 is the person. `player` is who that is in the record: "human", or "scripted" for a script."""

    title: str
    rounds = 3
    plays_every_round = False  # or it ends once one side cannot be caught
    unit = ""  # of `best_round`
    opponent: Opponent | None = None  # where the rival is an agent that has already learned
    you: Side
    rival: Side

    def __init__(self, level: Level, seed: int, player: str = "human") -> None:
        self.level, self.world, self.seed, self.player = level, world_of(level), seed, player
        self.serial = next(_serials)
        self.wins = [0, 0]
        self.round = 0
        self.best_round: float | None = None  # the person's
        self.summaries: list[str] = []
        self.cues: list[str] = []  # sounds, for the screen to take
        self.phase: Phase = "review"
        self._clock = 0.0
        self._winner: int | None = None
        self._moves: list[Move] = []

    @abstractmethod
    def _set_up(self, seed: int) -> None:
        """Make `you` and `rival` for a round."""

    @abstractmethod
    def steer(self, horizontal: int, vertical: int) -> None:
        """An arrow key was pressed or, in real time, the held keys changed."""

    @abstractmethod
    def _play(self, seconds: float) -> None: ...

    @abstractmethod
    def _panes(self) -> tuple[Pane, ...]: ...

    @abstractmethod
    def _words(self) -> tuple[str, tuple[str, ...]]:
        """The scoreboard's note and details."""

    @property
    @abstractmethod
    def pace(self) -> float: ...

    def _chart(self) -> Chart | None:
        return None

    @property
    def your_name(self) -> str:
        return "You" if self.player == "human" else "Scripted player"

    @property
    def winner(self) -> int | None:
        """Of the match so far."""
        return None if self.wins[0] == self.wins[1] else int(self.wins[1] > self.wins[0])

    @property
    def moving(self) -> bool:
        """Whether anything changes without a key press."""
        return self.phase in ("countdown", "playing") or self._clock < _BANNER_SECONDS

    def next_round(self) -> None:
        if self.phase == "review":
            self.round += 1
            self._set_up(self.seed * 1000 + self.round)
            self.phase, self._clock = "countdown", 0.0
            self.cues.append("count")

    def update(self, seconds: float) -> None:
        beat, self._clock = self._clock // _BEAT, self._clock + seconds
        if self.phase == "playing":
            self._play(seconds)
        elif self.phase == "countdown" and self._clock // _BEAT > beat:
            starting = self._clock >= self._beats() * _BEAT
            self.cues.append("go" if starting else "count")
            if starting:
                self.phase, self._clock = "playing", 0.0

    def snapshot(self, overlays: tuple[str, ...] = ()) -> Snapshot:
        note, detail = self._words()
        title = f"{self.title} · round {self.round} of {self.rounds}"
        sides = (self.you.name, self.rival.name), (self.you.role, self.rival.role)
        board = Scoreboard(
            title, *sides, (self.wins[0], self.wins[1]), note, self._banner(), detail, serial=self.serial
        )
        panes = self._panes() if overlays else tuple(replace(pane, beliefs=None) for pane in self._panes())
        moves, self._moves = tuple(self._moves), []
        return Snapshot(
            self.level, panes, overlays, chart=self._chart(), scoreboard=board, pace=self.pace, moves=moves
        )

    def result(self) -> str:
        """In words, for the round just played or, once it is over, for the match."""
        winner, what = (self.winner, "the match") if self.phase == "over" else (self._winner, "the round")
        if winner is None:
            return f"{what.capitalize()} is a draw"
        name = (self.you, self.rival)[winner].name
        return f"{name} {'win' if name == 'You' else 'wins'} {what}"

    def _beats(self) -> int:
        return 3

    def _banner(self) -> str:
        if self.phase == "countdown":
            return str(max(math.ceil(self._beats() - self._clock / _BEAT), 1))
        return self.result() if self.phase != "playing" and self._clock < _BANNER_SECONDS else ""

    def _side(self, name: str, role: Role, seed: int) -> Side:
        env = self.world.env(seed)
        return Side(name, role, env.pose, env, serial=next(_serials))

    def _take(self, side: Side, action: int) -> None:
        assert side.env
        self._note(side, replace(side.env.step(action), actor=self.player if side is self.you else "agent"))

    def _note(self, side: Side, move: Move) -> None:
        side.note(move)
        self._moves.append(move)

    def _end_round(self, yours: tuple[float, ...], theirs: tuple[float, ...], summary: str) -> None:
        """The higher tuple wins. The first of yours counts toward `best_round`."""
        self._winner = None if yours == theirs else int(theirs > yours)
        if self._winner is not None:
            self.wins[self._winner] += 1
        self.best_round = yours[0] if self.best_round is None else max(self.best_round, yours[0])
        self.summaries.append(f"Round {self.round}: {summary}")
        left = self.rounds - self.round
        decided = not left or (abs(self.wins[0] - self.wins[1]) > left and not self.plays_every_round)
        self.phase, self._clock = "over" if decided else "review", 0.0
        cues = ("victory", "defeat") if decided else ("win", "lose")
        self.cues.append(cues[(self.winner if decided else self._winner) != 0])


def figure(value: float, signed: bool = False) -> str:
    return f"{value:{'+' if signed else ''}z,.2f}".replace("-", "−").replace("inf", "∞")
