"""What every match has: a countdown, rounds, a score and a result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import ClassVar, Literal

from msgspec.structs import replace

from game.play.jobs import OnProgress
from game.play.matches.opponent import Entrant, Opponent
from game.play.matches.review import denoised, discounted_return
from game.play.move_log import MoveLog
from game.play.snapshot import Actor, Chart, Pane, Role, Row, Scoreboard, Snapshot, Table, Winner, estimate_of
from game.worlds.catalogue import world_of
from game.worlds.env import Env, Move, Observation, Pose
from game.worlds.level import Level
from game.worlds.world import MatchOffer

Phase = Literal["changing", "learning", "countdown", "playing", "review", "over"]
_BEAT = 0.6  # seconds to each number of the countdown
_ROUND_BANNER, _MATCH_BANNER = 1.8, 3.0  # seconds; then the boards are left clear, to be studied
_WARNING = 10.0  # seconds before a move is due
_FEW_MOVES = 50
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
    gross: float = 0.0  # the sum of its rewards' sizes
    serial: int = 0
    episodes: int = 1  # in its round
    episode: int = 1  # the one under way

    @property
    def finished(self) -> bool:
        return self.episode > self.episodes

    @property
    def observation(self) -> Observation:
        assert self.env
        return self.env.observation

    def note(self, move: Move) -> None:
        self.moves.append(move)
        self.episode += move.terminated or move.truncated
        self.pose = self.env.pose if self.env else move.next_state
        self.gross += abs(move.reward)
        self.score = denoised(self.score + move.reward, self.gross)
        self.serial = next(_serials)

    def actor(self) -> Actor:
        told = self.env.observation if self.env and self.role == "agent" else ()
        estimate = estimate_of(self.pose, told)
        last = self.moves[-1] if self.moves else None
        return Actor(
            self.name, self.role, self.pose, last, self.serial, len(self.moves), self.score, estimate
        )


class Match(ABC):
    """Side 0 is the person. `player` is who that is in the record: "human", or "scripted" for a script."""

    title: str
    goal: str
    rules: str
    rounds = 3  # at most: it ends once one side cannot be caught
    patience = 30.0  # seconds for a move, in a world that waits for each
    trains_rival: ClassVar[bool] = True  # before the match, so that it can also practise between rounds
    practises: ClassVar[bool] = True  # a trained rival may go on learning between rounds, if the person asks
    takes_guests: ClassVar[bool] = True  # the person's own agent can be the rival
    sudden_death: ClassVar[bool] = False  # the first round that the person loses is the match
    secret: ClassVar[bool] = False  # the lobby must not show the level
    solo: ClassVar[str] = ""  # the kind of match that is this one without a rival, if there is one
    about_rivals: ClassVar[tuple[tuple[str, str], ...]] = ()  # (grade, words), where a grade's own are wrong
    aftermath = 0.0  # seconds in which a round's ending plays out, before the banner covers it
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
        self.played: list[Row] = []  # one for each finished round
        self.cues: list[str] = []  # sounds, for the screen to take
        self.phase: Phase = "review"
        self.to_beat: float | None = None  # the person's best round in earlier matches
        self._clock = self._waited = 0.0
        self._timed_out = False
        self.under_way = False  # somebody has moved in this round
        self.moves = MoveLog()  # of both sides

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> "Callable[[int], Match]":
        """Do the slow part once: `rival` is a grade, or an agent. Returns a maker of matches by seed."""
        raise NotImplementedError("a kind of match that a world can offer has this")

    @abstractmethod
    def _set_up(self, seed: int) -> None:
        """Make `you` and `rival` for a round."""

    def steer(self, horizontal: int, vertical: int) -> None:
        """An arrow key was pressed or, in real time, the held keys changed."""
        self.choose(self.world.steer(horizontal, vertical))

    def choose(self, action: int | None) -> None:  # noqa: B027
        """The person picked an action, in a match that waits for each move."""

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

    def _meter(self) -> tuple[str, float] | None:
        left = math.ceil(self.patience - self._waited)
        return (f"{left} s left", left / _WARNING) if self.waiting and left <= _WARNING else None

    def _moves_left(self) -> str:
        """Nothing, until the limit is near enough to matter."""
        left = self.world.episode_limit - len(self.you.moves)
        return f"Moves left: {left:,}." * (left <= _FEW_MOVES)

    def _tables(self) -> tuple[Table, ...]:
        """By default, the rounds so far, with the latest first."""
        return (Table("Round", tuple(reversed(self.played))),) if self.played else ()

    @property
    def your_name(self) -> str:
        return "You" if self.player == "human" else "Scripted player"

    @property
    def winner(self) -> Winner:
        """Of the match so far."""
        if self.sudden_death and self.wins[1]:
            return 1
        return higher((self.wins[0],), (self.wins[1],))

    @property
    def playing(self) -> bool:
        return self.phase not in ("review", "over")

    @property
    def real_time(self) -> bool:
        """Whether it goes on without waiting for the person's moves."""
        return self.world.real_time

    @property
    def waiting(self) -> bool:
        """For the person, whose clock is then running."""
        return self.phase == "playing" and not self.real_time and not self.you.finished

    @property
    def moving(self) -> bool:
        """Whether anything changes without a key press."""
        return not self.waiting and (self.playing or self._clock < self.aftermath or bool(self._banner()))

    @property
    def _just_won(self) -> Winner:
        """Of the round just played or, once it is over, of the match."""
        if self.playing or not self.played:
            return None
        return self.winner if self.phase == "over" else self.played[-1].winner

    def next_round(self) -> None:
        if self.phase == "review":
            self.round += 1
            self._count_down()

    def _count_down(self) -> None:
        self._set_up(self.seed * 1000 + self.round)
        self.phase, self._timed_out, self.under_way = "countdown", False, False
        self._clock = self._waited = 0.0
        self.cues.append("count")

    def follow(self, earlier: "Match") -> None:
        """As its rematch."""
        self.to_beat = max(
            (best for best in (earlier.to_beat, earlier.best_round) if best is not None), default=None
        )
        if self.level.same_world(earlier.level):
            self.opponent = earlier.opponent  # with whatever it has learned since

    def _time_out(self) -> None:
        self._timed_out = True
        self._score_round(1, ("no move", ""), None)

    def update(self, seconds: float) -> None:
        beat, self._clock = self._clock // _BEAT, self._clock + seconds
        self._waited += seconds * self.waiting
        if self.waiting and self._waited >= self.patience:
            self._time_out()
        elif self.phase == "playing":
            self._play(seconds)
        elif self.phase == "countdown" and self._clock // _BEAT > beat:
            starting = self._clock >= self._beats() * _BEAT
            self.cues.append("go" if starting else "count")
            if starting:
                self.phase, self._clock = "playing", 0.0

    def snapshot(self, overlays: tuple[str, ...] = (), moves_after: int | None = None) -> Snapshot:
        """With the moves made since `moves.count` was that."""
        board = self._scoreboard()
        panes = self._panes() if overlays else tuple(replace(pane, estimates=None) for pane in self._panes())
        moves = self.moves.after(moves_after)
        return Snapshot(
            self.level, panes, overlays, chart=self._chart(), scoreboard=board, pace=self.pace, moves=moves
        )

    def _scoreboard(self) -> Scoreboard:
        (note, detail), banner = self._words(), self._banner()
        if self._timed_out:
            detail = (
                f"#{self.result()}",
                f"You made no move for {self.patience:g} seconds. Space stops the clock.",
            )
        return Scoreboard(
            title=f"{self.title} · round {self.round} of {self.rounds}",
            names=(self.you.name, self.rival.name),
            roles=(self.you.role, self.rival.role),
            wins=(self.wins[0], self.wins[1]),
            note=note,
            banner=banner,
            detail=detail,
            serial=self.serial,
            rounds=self.rounds,
            winners=tuple(row.winner for row in self.played),
            winner=self._just_won,
            between_rounds=not self.playing,
            final=self.phase == "over",
            banner_age=round(self._clock - self.aftermath, 3) if banner and not self.playing else 0.0,
            meter=self._meter(),
            tables=self._tables(),
        )

    def for_the_record(self, shown: Snapshot) -> Snapshot:
        """With the estimates that the player was not shown, so that a replay can turn overlays on."""
        return shown if shown.overlays else replace(shown, panes=self._panes())

    def result(self) -> str:
        """In words, for the round just played or, once it is over, for the match."""
        winner, what = self._just_won, "the match" if self.phase == "over" else "the round"
        if winner is None:
            return f"{what.capitalize()} is a draw"
        name = (self.you, self.rival)[winner].name
        return f"{name} {'win' if name == 'You' else 'wins'} {what}"

    def _beats(self) -> int:
        return 3

    def _banner(self) -> str:
        if self.phase == "countdown":
            return str(max(math.ceil(self._beats() - self._clock / _BEAT), 1))
        seconds = _MATCH_BANNER if self.phase == "over" else _ROUND_BANNER
        return self.result() if not self.playing and 0 <= self._clock - self.aftermath < seconds else ""

    def _side(self, name: str, role: Role, seed: int) -> Side:
        env = self.world.env(seed)
        return Side(name, role, env.pose, env, serial=next(_serials))

    def _take(self, side: Side, action: int) -> None:
        assert side.env
        self._note(side, replace(side.env.step(action), actor=self.player if side is self.you else "agent"))

    def _note(self, side: Side, move: Move) -> None:
        side.note(move)
        self._waited, self.under_way = 0.0, True
        self.moves.add(move)

    def _end_round(self, yours: tuple[float, ...], theirs: tuple[float, ...], words: tuple[str, str]) -> None:
        """The higher tuple wins. The first of yours counts toward `best_round`."""
        self._score_round(higher(yours, theirs), words, yours[0])

    def _score_round(self, winner: Winner, words: tuple[str, str], best: float | None) -> None:
        """`best`, unless it is None, counts toward `best_round`."""
        if winner is not None:
            self.wins[winner] += 1
        if best is not None:
            self.best_round = best if self.best_round is None else max(self.best_round, best)
        self.played.append(Row(str(self.round), words, winner))
        left = self.rounds - self.round
        decided = not left or (winner == 1 if self.sudden_death else abs(self.wins[0] - self.wins[1]) > left)
        self.phase, self._clock = "over" if decided else "review", 0.0
        cues = ("victory", "defeat") if decided else ("win", "lose")
        self.cues.append("draw" if self._just_won is None else cues[self._just_won])


def higher(yours: tuple[float, ...], theirs: tuple[float, ...]) -> Winner:
    return None if yours == theirs else 1 if theirs > yours else 0


def returns_of(you: Side, rival: Side, gamma: float = 1.0) -> tuple[float, float]:
    """They are equal if only the order in which rewards were added parts them."""
    (yours, size), (theirs, other_size) = (discounted_return(side.moves, gamma) for side in (you, rival))
    return yours, theirs if denoised(yours - theirs, size + other_size) else yours


def figure(value: float, signed: bool = False) -> str:
    """Two decimals, unless that would hide the size of a small number or drag out a large one."""
    fine = abs(value) < 0.1 and not math.isclose(round(value, 2), value)
    style = ".3g" if fine else ".0f" if abs(value) >= 1000 else ".2f"
    text = f"{value:{'+' if signed else ''}z,{style}}"
    return text.replace("e-0", "e-").replace("-", "−").replace("inf", "∞")
