"""A race in which, before each later round, the person changes the world and the rival learns it again."""

import math
import operator
from collections.abc import Callable

from agents.support.errors import InputError
from game.play.jobs import OnProgress
from game.play.matches.match import Match
from game.play.matches.opponent import Entrant, Opponent, guest, opponent_for
from game.play.matches.race import BRIEF_EPISODES, Race, episodes_of, with_limit
from game.play.matches.referee import Referee
from game.play.matches.review import discounted_return
from game.play.snapshot import Pane, Snapshot, Table
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import MatchOffer

_LEARNING_SECONDS, _PAUSE_AFTER = 3.5, 0.8
_SPEED_UP = 7.0  # e-folds, so that its first doubts can be seen as well as its final route
_TIME_TO_PLAN = 90.0  # seconds more than a move gets; then the round begins
_GUEST_PRACTICE = 10_000  # steps; its method may be far slower than ours


class RebuiltRace(Race):
    rules = f"{Race.rules} Before each later round you move some walls, and it learns the maze again."

    def __init__(
        self,
        level: Level,
        seed: int,
        opponent: Opponent,
        referee: Referee,
        changes: int,
        practice: int,
        player: str = "human",
    ) -> None:
        super().__init__(level, seed, opponent, referee, player)
        if len(self._problem.starts) > 1 and referee.brief:  # one lucky start would decide the round
            self._episodes = BRIEF_EPISODES
        self._changes, self._practice = changes, practice
        self._first = self._before = level
        self._refusal, self._practised = "", 0

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        def maker(level: Level, seed: int, report: OnProgress) -> Callable[[int], Match]:
            level = with_limit(level)
            opponent, referee = opponent_for(rival, level, seed, report), Referee(level, report)
            opponent.run.prepare()
            budget = opponent.run.tuning.budget
            practice = min(max(opponent.run.steps, budget // 50), budget // 4)
            practice = _GUEST_PRACTICE if isinstance(rival, Entrant) else practice
            return lambda seed: cls(level, seed, opponent, referee, offer.changes, practice, player)

        if made_up := offer.made_up:
            return lambda seed: maker(made_up(seed), seed, lambda share: None)(seed)
        assert offer.level
        return maker(offer.level, seed, report)

    @property
    def pace(self) -> float:
        return 0.0 if self.phase == "learning" else super().pace

    @property
    def waiting(self) -> bool:
        return self.phase == "changing" or super().waiting

    def _for_best_round(self) -> float | None:
        """A level's record is of one episode, in that very level."""
        best = max(discounted_return(moves, 1.0)[0] for moves in episodes_of(self.you))
        return best if self.level.same_world(self._first) else None

    def next_round(self) -> None:
        between = self.phase == "review" and bool(self.played)
        super().next_round()
        if between:
            self.phase, self._before, self._refusal = "changing", self.level, ""
            self._waited = -_TIME_TO_PLAN

    def _changed(self, level: Level) -> int:
        key = level.drawn_key
        return sum(map(operator.ne, getattr(level, key), getattr(self._before, key)))

    def edit(self, level: Level, label: str = "edit", stroke: object = None) -> None:
        if self.phase != "changing" or level == self.level:
            return
        self._waited, world = -_TIME_TO_PLAN, world_of(level)
        if self._changed(level) > self._changes:
            self._refusal = f"That is more than {self._changes} changes. Take one back first."
        elif world.flaw() and not self.world.flaw():
            self._refusal = "Leave a way to the goal."
        else:
            self.level, self.world, self._refusal = level, world, ""
        self.cues.append("bump" if self._refusal else "step")

    def shove(self, horizontal: float, vertical: float) -> None:
        """A view's hands have this too."""

    def proceed(self) -> None:
        """The person has finished changing the world."""
        if self.phase != "changing":
            return
        self._clock, self._practised = 0.0, 0
        if self.level == self._before:
            self._count_down()
            return
        old = self.opponent
        assert old
        self.phase, self.referee = "learning", Referee(self.level)
        self.opponent = guest(old.name, old.run.checkpoint(), self.level, old.run.method)
        self.opponent.epsilon = old.epsilon

    def _time_out(self) -> None:
        if self.phase == "changing":
            self.proceed()
        else:
            super()._time_out()

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.phase != "learning":
            return
        assert self.opponent
        share = math.expm1(_SPEED_UP * min(self._clock / _LEARNING_SECONDS, 1)) / math.expm1(_SPEED_UP)
        due = round(share * self._practice) - self._practised
        self._practised += due
        try:
            self.opponent.run.advance(due)
        except InputError:  # a student's agent that fails races with what it knows
            self._count_down()
            raise
        if self._clock >= _LEARNING_SECONDS + _PAUSE_AFTER:
            self._count_down()

    def snapshot(self, overlays: tuple[str, ...] = (), moves_after: int | None = None) -> Snapshot:
        return super().snapshot(("values", "policy") if self.phase == "learning" else overlays, moves_after)

    def _panes(self) -> tuple[Pane, ...]:
        if self.phase == "learning" and (opponent := self.opponent):
            return (Pane(actors=(opponent.run.actor(),), estimates=opponent.estimates),)
        return super()._panes()

    def _words(self) -> tuple[str, tuple[str, ...]]:
        name = self.rival.name
        if self.phase == "learning":
            watch = "Watch its arrows turn. They are what it believes, which may be wrong."
            return f"{self._practised:,} steps of practice", (f"#{name} learns it again", watch)
        if self.phase != "changing":
            return super()._words()
        task = (
            f"Build or remove up to {self._changes} walls: click a cell, or use the arrows and Enter. "
            f"Block {name}'s way, or open a short cut that it may miss. Then press Ready."
        )
        used = f"{self._changed(self.level)} of {self._changes} changes made"
        return used, ("#Change the maze", task, *[self._refusal] * bool(self._refusal))

    def _tables(self) -> tuple[Table, ...]:
        return Match._tables(self) if self.phase in ("changing", "learning") else super()._tables()
