"""Two players, one start, the same luck. The higher return wins."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from game.play.jobs import OnProgress
from game.play.matches.match import Match, Side, figure
from game.play.matches.opponent import Entrant, Opponent, opponent_for
from game.play.matches.referee import Referee
from game.play.matches.review import Review
from game.play.snapshot import Pane, Row, Table, Trail
from game.worlds.catalogue import world_of
from game.worlds.env import Move
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.world import MatchOffer

LONGEST_RACE = 5000  # moves; nobody presses more keys than this
BRIEF_EPISODES = 10  # to a round, where each takes only a move or two
_BRISK_MOVES = 40
_STEP_SECONDS = 0.14
_MOVES_LISTED = 8
_HURRY = 2.5  # once the person has finished, the rival's speed grows by this factor every second


def with_limit(level: Level, most: int = LONGEST_RACE) -> Level:
    return level.replace(agent=replace(level.agent, episode_limit=min(world_of(level).episode_limit, most)))


def episodes_of(side: Side) -> list[list[Move]]:
    ends = [index + 1 for index, move in enumerate(side.moves[:-1]) if move.terminated or move.truncated]
    return [side.moves[first:end] for first, end in pairwise([0, *ends, len(side.moves)])]


def path_of(side: Side) -> tuple[tuple[float, ...], ...]:
    """Of its last episode."""
    moves = episodes_of(side)[-1]
    return (moves[0].state, *(move.next_state for move in moves)) if moves else ()


class Race(Match):
    title = "Race"
    goal = "Highest return wins"
    rules = (
        "Your return is all that you earn. You move together, and share your luck. "
        "Perfect play always takes the round; guessing or giving up never does."
    )

    def __init__(
        self,
        level: Level,
        seed: int,
        opponent: Opponent | None,
        referee: Referee,
        player: str = "human",
        episodes: int = 1,
    ) -> None:
        super().__init__(level, seed, player)
        self.opponent, self.referee, self._episodes = opponent, referee, episodes
        self._reviews: list[Review] = []
        self._alone = self._owed = 0.0
        self._reason = ""

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        assert offer.level
        opponent, referee = opponent_for(rival, offer.level, seed, report), Referee(offer.level, report)
        level = with_limit(offer.level, _BRISK_MOVES if offer.brisk and referee.endless else LONGEST_RACE)
        episodes = BRIEF_EPISODES if offer.brisk and referee.brief else 1
        return lambda seed: cls(level, seed, opponent, referee, player, episodes)

    @property
    def pace(self) -> float:
        return _STEP_SECONDS / _HURRY**self._alone if self.phase == "playing" else _STEP_SECONDS

    def _set_up(self, seed: int) -> None:
        # One seed gives both the same start, and makes the k-th move of each slip alike.
        self.you, self.rival = self._side(self.your_name, "human", seed), self._new_rival(seed)
        self.you.episodes = self.rival.episodes = self._episodes
        self._reviews, self._alone, self._owed = [], 0.0, 0.0

    def _take(self, side: Side, action: int) -> None:
        episode = side.episode
        super()._take(side, action)
        if side.env and side.episode > episode and not side.finished:
            side.env.reset((self.seed * 1000 + self.round) * 1000 + episode)
            side.pose = side.env.pose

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
        self._reviews = [self.referee.review(side) for side in (self.you, self.rival)]
        winner, self._reason = self.referee.verdict(self.you, self.rival)
        self._score_round(winner, (figure(self.you.score), figure(self.rival.score)), self._for_best_round())

    def _for_best_round(self) -> float | None:
        return self.you.score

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
            now = self._moves_left()
            if self._episodes > 1:
                now = f"Episode {min(self.you.episode, self._episodes)} of {self._episodes}."
            rules = Race.rules if self.opponent else self.rules
            about = self._problem.odds or self.level.summary
            return note, (f"#{self.goal}", *filter(None, [about, rules, now]))
        return note, (f"#{self.result()}", *filter(None, [self._reason]), self._about_mistakes())

    def _about_mistakes(self) -> str:
        """A maze tags the worst, but other boards may not show the states in which they were made."""
        problem, costs = self._problem, Trail("human", (), self._reviews[0].mistakes).costs()
        if not costs:
            return "Every move was optimal."
        if problem.is_grid:
            return "Red tags mark your worst mistakes, with what each costs on average."
        cell, action = max(costs, key=costs.__getitem__)
        state = problem.state_of(cell)
        move = f"choosing “{problem.action_name(state, action)}” in state “{problem.state_name(state)}”"
        return f"Your worst mistake was {move}, at an expected cost of {figure(costs[cell, action])} in all."

    @property
    def _problem(self) -> Problem:
        assert self.world.problem
        return self.world.problem

    def _tables(self) -> tuple[Table, ...]:
        return (*super()._tables(), *self._review_tables()) if self._reviews else (self._latest_moves(),)

    def _latest_moves(self) -> Table:
        longest = max(len(self.you.moves), len(self.rival.moves))
        rows = (
            Row(f"{index + 1:,}", (self._move_words(self.you, index), self._move_words(self.rival, index)))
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
            row(f"Sum, at γ = {self.referee.gamma:g}", lambda found: figure(found.discounted)),
        )
        return Table("Skill and luck", terms), Table("This round", counts)

    def _move_words(self, side: Side, index: int) -> str:
        if index >= len(side.moves):
            return ""
        move = side.moves[index]
        return f"{self._problem.move_mark(move)}   {figure(move.reward, signed=True)}"


class GhostRace(Race):
    """Against a recorded episode, which keeps the luck that it had."""

    title = "Ghost race"
    rules = "Each arrow key is one move for you, and one move of the recording."
    rounds = 1

    def __init__(self, level: Level, seed: int, name: str, moves: Sequence[Move], referee: Referee) -> None:
        super().__init__(level, seed, None, referee)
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
