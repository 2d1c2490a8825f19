"""Two walkers, one start, the same luck. The higher return wins."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from agents.support.arrays import Floats
from game.play.evaluation.measures import discount_of
from game.play.matches.match import Match, Side, figure, returns_of
from game.play.matches.opponent import Opponent
from game.play.matches.review import Review, review
from game.play.snapshot import Pane, Row, Table, Trail
from game.worlds.env import Move
from game.worlds.level import Level

_STEP_SECONDS = 0.14
_MOVES_LISTED = 8
_ARROWS = "↑→↓←·"  # by action; the last is a slip that goes nowhere
_HURRY = 2.5  # once the person has finished, the rival's speed grows by this factor every second


def path_of(side: Side) -> tuple[tuple[float, ...], ...]:
    return (side.moves[0].state, *(move.next_state for move in side.moves)) if side.moves else ()


class Race(Match):
    title = "Race"
    goal = "Highest return wins"
    rules = "Each arrow key moves you both. You share your luck: when you slip, your rival slips too."

    def __init__(
        self, level: Level, seed: int, opponent: Opponent | None, exact: Floats, player: str = "human"
    ) -> None:
        """`exact` is Q*, for the review after each round."""
        super().__init__(level, seed, player)
        self.opponent, self._exact = opponent, exact
        self._gamma = discount_of(level, self.world)
        self._reviews: list[Review] = []
        self._alone = self._owed = 0.0
        self._tie_broken = False

    @property
    def pace(self) -> float:
        return _STEP_SECONDS / _HURRY**self._alone if self.phase == "playing" else _STEP_SECONDS

    @property
    def moving(self) -> bool:
        return self.you.finished if self.phase == "playing" else super().moving

    def _set_up(self, seed: int) -> None:
        # One seed gives both the same start, and makes the k-th move of each slip alike.
        self.you, self.rival = self._side(self.your_name, "human", seed), self._new_rival(seed)
        self._reviews, self._alone, self._owed = [], 0.0, 0.0

    def _new_rival(self, seed: int) -> Side:
        assert self.opponent
        return self._side(self.opponent.name, "agent", seed)

    def _move_rival(self) -> None:
        assert self.opponent
        self._take(self.rival, self.opponent.act(self.rival.observation))

    def choose(self, action: int | None) -> None:
        problem = self.world.problem
        if self.phase != "playing" or action is None or self.you.finished or problem is None:
            return
        if problem.mdp.layout.size[problem.state_of(self.you.observation), action]:
            if not self.rival.finished:
                self._move_rival()
            self._take(self.you, action)

    def _play(self, seconds: float) -> None:
        if not self.you.finished:
            return
        self._owed += min(seconds / self.pace, 40)
        self._alone = min(self._alone + seconds, 8)
        while self._owed >= 1 and self.phase == "playing":
            self._owed -= 1
            if self.rival.finished:
                self._review_round()
            else:
                self._move_rival()

    def _review_round(self) -> None:
        sides = self.you, self.rival
        assert self.world.problem
        self._reviews = [review(self.world.problem, self._exact, self._gamma, side.moves) for side in sides]
        # Where steps are free, the discount breaks a tie in favour of whoever was quicker.
        yours, theirs = zip(returns_of(*sides), returns_of(*sides, self._gamma), strict=True)
        self._tie_broken = yours[0] == theirs[0] and yours != theirs
        self._end_round(yours, theirs, (figure(self.you.score), figure(self.rival.score)))

    def _panes(self) -> tuple[Pane, ...]:
        trails: tuple[Trail, ...] = ()
        if self._reviews:
            trails = (
                Trail(self.rival.role, path_of(self.rival)),
                Trail("human", path_of(self.you), self._reviews[0].mistakes),
            )
        estimates = self.opponent.estimates if self.opponent else None
        return (Pane(actors=(self.rival.actor(), self.you.actor()), estimates=estimates, trails=trails),)

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = f"Return {figure(self.you.score)} against {figure(self.rival.score)}"
        if not self._reviews:
            moves = f"Move {len(self.you.moves):,} of at most {self.world.episode_limit:,}."
            return note, (f"#{self.goal}", self.rules, moves)
        tags = "Red tags mark your mistakes, with what each costs on average."
        tie = ("The returns are equal, so the discount decides: sooner is better.",) * self._tie_broken
        verdict = tags if self._reviews[0].mistakes else "Every move was optimal."
        return note, (f"#{self.result()}", *tie, verdict)

    def _tables(self) -> tuple[Table, ...]:
        return (*super()._tables(), *self._review_tables()) if self._reviews else (self._latest_moves(),)

    def _latest_moves(self) -> Table:
        longest = max(len(self.you.moves), len(self.rival.moves))
        rows = (
            Row(f"{index + 1:,}", (_move_words(self.you, index), _move_words(self.rival, index)))
            for index in range(longest)[: -_MOVES_LISTED - 1 : -1]
        )
        return Table("Move", tuple(rows))

    def _review_tables(self) -> tuple[Table, ...]:
        def row(label: str, words: Callable[[Review], str]) -> Row:
            return Row(label, (words(self._reviews[0]), words(self._reviews[1])))

        counts = (
            Row("Moves", (f"{len(self.you.moves):,}", f"{len(self.rival.moves):,}")),
            row("Mistakes", lambda found: f"{len(found.mistakes):,}"),
        )
        terms = (
            row("Best play expects", lambda found: figure(found.expected)),
            row("Mistakes cost", lambda found: figure(-found.cost)),
            row("Luck", lambda found: "?" if found.luck is None else figure(found.luck, signed=True)),
            row(f"Sum, at γ = {self._gamma:g}", lambda found: figure(found.discounted)),
        )
        return Table("Skill and luck", terms), Table("This round", counts)


def _move_words(side: Side, index: int) -> str:
    if index >= len(side.moves):
        return ""
    move = side.moves[index]
    slip = f" slip {_ARROWS[move.went]}" * (move.went != move.action)
    return f"{_ARROWS[move.action]}{slip}   {figure(move.reward, signed=True)}"


class GhostRace(Race):
    """Against a recorded episode, which keeps the luck that it had."""

    title = "Ghost race"
    rules = "Each arrow key is one move for you, and one move of the recording."
    rounds = 1

    def __init__(self, level: Level, seed: int, name: str, moves: Sequence[Move], exact: Floats) -> None:
        super().__init__(level, seed, None, exact)
        *earlier, last = moves
        self._name, self._recorded = name, [*earlier, replace(last, truncated=not last.terminated)]

    def _new_rival(self, seed: int) -> Side:
        return Side(self._name, "ghost", self._recorded[0].state)

    def _set_up(self, seed: int) -> None:
        super()._set_up(seed)
        assert self.you.env
        self.you.pose = self.you.env.observation = self.you.env.pose = self.rival.pose

    def _move_rival(self) -> None:
        self._note(self.rival, replace(self._recorded[len(self.rival.moves)], actor="ghost"))
