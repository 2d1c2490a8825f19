"""The two ways to play the endgame: as Black against the agent, and as White against par."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from agents.catalogue import Settings
from agents.support.arrays import row_max
from agents.support.random_streams import Purpose, generator
from agents.values.estimates import Estimates
from game.play.jobs import OnProgress
from game.play.matches.match import Match, Side
from game.play.matches.opponent import GRADES, Entrant, guest
from game.play.snapshot import Pane, Row, Table
from game.play.training.chunks import in_chunks
from game.play.training.run import Run
from game.worlds.env import Move
from game.worlds.finite.chess.board import SYMMETRIES, Position
from game.worlds.finite.chess.endgame import DRAWN, endgame
from game.worlds.finite.chess.pose import Game, notation, position_of, state_of
from game.worlds.finite.chess.world import MOVE_REWARD, ChessLevel
from game.worlds.level import Level
from game.worlds.world import MatchOffer

_MOVE_SECONDS = 0.45
_MOVES_LISTED = 8


def _mate_in(position: Position) -> int:
    """With White to move and best play on both sides."""
    return DRAWN if position.black == position.rook else int(endgame().mate_in[state_of(position)])


def _moves(count: int) -> str:
    return f"{count} move{'s' * (count != 1)}"


class ChessMatch(Match):
    """One board. A round's `_game` is played half a move at a time."""

    patience = 180.0
    aftermath = 1.0
    practises = False

    @property
    def pace(self) -> float:
        return _MOVE_SECONDS

    def _beats(self) -> int:
        return 1

    def _lay_out(self, seed: int, mate_in: int, rival: str) -> None:
        self._rng = rng = generator(seed, Purpose.MATCH)
        state = int(rng.choice(np.flatnonzero(endgame().mate_in == mate_in)))
        position = position_of(state).turned(int(rng.integers(len(SYMMETRIES))))
        self._game, self._thought = Game.at(Position(*map(int, position))), 0.0
        self._games: list[Game] = []  # as they stood after each of White's moves and its reply
        self.you, self.rival = Side(self.your_name, "human", ()), Side(rival, "agent", ())

    def _record(self, white: Side, state: int, action: int) -> None:
        """A whole move, as the MDP would have it."""
        game, level = self._game, self.level
        assert isinstance(level, ChessLevel)
        reward = MOVE_REWARD if game.ending in ("", "checkmate") else level.draw_reward
        actor = self.player if white is self.you else "agent"
        self._games.append(game)
        self._note(
            white, Move((state,), action, reward, (game.state,), bool(game.ending), False, action, actor)
        )

    def _pane(self, title: str, white: Side, estimates: Estimates | None = None) -> tuple[Pane, ...]:
        white.pose = self._game.pose
        return (Pane(title, (white.actor(),), estimates),)

    def _move_table(self, cells: Callable[[Game], tuple[str, str]], white: Literal[0, 1] = 0) -> Table:
        """The latest moves in play, and all of them afterward."""
        rows = [Row(str(number), cells(game)) for number, game in enumerate(self._games, 1)]
        return Table("Move", tuple(rows[: -_MOVES_LISTED - 1 : -1] if self.playing else rows), first=white)


class Hole(NamedTuple):
    mate_in: int
    par: int


_COURSES = {
    "rookie": (Hole(1, 1), Hole(2, 2), Hole(3, 4)),
    "trained": (Hole(4, 4), Hole(6, 7), Hole(8, 10)),
    "expert": (Hole(10, 12), Hole(13, 16), Hole(16, 20)),
}


class Par(ChessMatch):
    title = "White against par"
    goal = "Checkmate within par"
    rules = "You have the king and the rook. Black defends perfectly, and a draw loses the round."
    unit = "under par"
    trains_rival = takes_guests = False
    about_rivals = tuple(
        (grade, f"You have a mate in {holes[0].mate_in} to {holes[-1].mate_in} moves to find.")
        for grade, holes in _COURSES.items()
    )

    def __init__(self, level: Level, seed: int, grade: str, player: str = "human") -> None:
        super().__init__(level, seed, player)
        self._grade = grade

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        level = offer.level
        assert level and isinstance(rival, str)
        return lambda seed: cls(level, seed, rival, player)

    @property
    def hole(self) -> Hole:
        return _COURSES[self._grade][self.round - 1]

    def _set_up(self, seed: int) -> None:
        self._lay_out(seed, self.hole.mate_in, GRADES[self._grade].title)

    def choose(self, action: int | None) -> None:
        game = self._game
        if self.phase != "playing" or action is None or action not in game.moves():
            return
        moved = game.moved(action)
        replies = sorted(moved.replies().values(), key=lambda after: (_mate_in(after), self._rng.random()))
        self._game = moved.replied(replies[-1]) if replies else moved
        self._record(self.you, game.state, action)
        taken, par, mated = len(self._games), self.hole.par, self._game.ending == "checkmate"
        if self._game.ending or taken == par:
            yours = _moves(taken) if mated else self._game.ending or "no mate"
            self._score_round(0 if mated else 1, (yours, f"par {par}"), par - taken if mated else None)

    def _play(self, seconds: float) -> None:
        """Black has replied already."""

    def _panes(self) -> tuple[Pane, ...]:
        return self._pane(f"Mate in {self.hole.mate_in} is possible. Par is {self.hole.par}.", self.you)

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = f"{_moves(len(self._games))} of {self.hole.par}"
        if self.playing:
            return note, (f"#{self.goal}", self.rules)
        wasted = any(map(_better_move, self._games))
        verdict = "Beside each move that lost time is a better one." if wasted else "Every move was perfect."
        return note, (f"#{self.result()}", verdict)

    def _tables(self) -> tuple[Table, ...]:
        def cells(game: Game) -> tuple[str, str]:
            move, reply = game.notation
            better = "" if self.playing else _better_move(game)
            return f"{move} (try {better})" if better else move, reply

        return *super()._tables(), self._move_table(cells)


def _better_move(game: Game) -> str:
    """Than White's last, if there was one."""
    before, table = Game.at(game.before), endgame()
    moves = before.moves()
    lasts = {action: int(table.lasts[table.moves[before.state, action]]) for action in moves}
    played = next(action for action, after in moves.items() if after[:2] == game.now[:2])
    best = min(lasts, key=lasts.__getitem__)
    return notation(game.before, moves[best]) if lasts[best] < lasts[played] else ""


class Stage(NamedTuple):
    """The agent at some point in its learning."""

    words: str
    estimates: Estimates


_STAGES = {
    "Hopeless": 0.0,
    "Learning": 0.15,
    "Strong": 0.7,
    "Perfect": 1.0,
}  # by the share that it has solved
_START = 14  # moves from mate
_TARGETS = {"rookie": 12, "trained": 13, "expert": _START}
_learned: list[Stage] = []  # kept, so that only the first match waits for them


def _solved(estimates: Estimates) -> float:
    """The share of positions in which it knows the true number of moves to mate."""
    return float(np.mean(np.abs(row_max(estimates.q) + endgame().mate_in) < 0.25))


def _learn(report: OnProgress) -> Iterator[Stage]:
    """One run of Q-learning, set for speed: first values of 0 are optimistic, and do all the exploring."""
    run = Run(ChessLevel(agent=Settings(gamma=1.0, alpha=1.0, epsilon=0.0, episode_limit=10)))
    run.prepare()
    for name, share in _STAGES.items():
        while (solved := _solved(run.estimates())) < share:
            for _ in in_chunks(run, max(run.steps // 20, 200_000)):
                report(solved)
        when = f"after {run.steps:,} moves of practice" if run.steps else "before any practice"
        yield Stage(f"{name}: the agent {when}", run.estimates().copy())


class Defence(ChessMatch):
    title = "Black against the agent"
    goal = "Hold out as it learns"
    rules = (
        "You are the lone king. Last long enough, take the rook or get stalemated, and the agent practises "
        "and comes back stronger. You must survive every round. "
        "V shows how soon it expects to mate on each square."
    )
    rounds = len(_STAGES)
    sudden_death = True
    unit = "moves"
    about_rivals = tuple(
        (grade, f"Survive {target} moves, where a perfect defence lasts {_START}.")
        for grade, target in _TARGETS.items()
    )

    def __init__(
        self, level: Level, seed: int, name: str, stages: list[Stage], target: int, player: str = "human"
    ) -> None:
        """A round is won if White needs at least `target` moves."""
        super().__init__(level, seed, player)
        self._name, self.stages, self._target, self._action = name, stages, target, 0

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        level = offer.level
        assert level
        if isinstance(rival, str):
            _learned[:] = _learned or list(_learn(report))
            name, stages, target = GRADES[rival].title, _learned, _TARGETS[rival]
        else:
            run = guest(rival.name, rival.checkpoint, level, rival.method).run
            stage = Stage(f"{rival.name}, after {run.steps:,} moves of practice", run.estimates())
            name, stages, target = rival.name, [stage] * cls.rounds, _TARGETS["trained"]
        return lambda seed: cls(level, seed, name, stages, target, player)

    @property
    def waiting(self) -> bool:
        return self.phase == "playing" and self._game.black_to_move

    def _set_up(self, seed: int) -> None:
        self._lay_out(seed, _START, self._name)

    def _play(self, seconds: float) -> None:
        self._thought += seconds
        if self._game.white_to_move and self._thought >= _MOVE_SECONDS:
            estimates, state = self.stages[self.round - 1].estimates, self._game.state
            self._action = estimates.choose(np.array([state]), self._rng)
            self._game = self._game.moved(self._action)
            if self._game.ending:
                self._end_move(state)

    def choose(self, action: int | None) -> None:
        """Here an action is one of the black king's steps."""
        game = self._game
        if self.phase == "playing" and action is not None and action in game.replies():
            self._game, self._thought = game.replied(game.replies()[action]), 0.0
            self.cues.append("step")
            self._end_move(game.state)

    def _end_move(self, state: int) -> None:
        self._record(self.rival, state, self._action)
        taken, ending = len(self._games), self._game.ending
        if ending == "checkmate":
            self._score_round(1 if taken < self._target else 0, (_moves(taken), ending), taken)
        elif ending or taken == self._target:
            self._score_round(0, (ending or _moves(taken), "no mate"), taken)

    def _panes(self) -> tuple[Pane, ...]:
        stage = self.stages[self.round - 1]
        return self._pane(stage.words, self.rival, stage.estimates)

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = f"{_moves(len(self._games))} of {self._target}"
        if self.playing:
            return note, (f"#Survive {_moves(self._target)}", self.rules)
        advice = "Turn on Values, and head for the squares that the agent likes least."
        return note, (f"#{self.result()}", *[advice] * (self.played[-1].winner == 1))

    def _tables(self) -> tuple[Table, ...]:
        return *super()._tables(), self._move_table(lambda game: game.notation[::-1], white=1)
