"""Both start knowing nothing, and get only the cell they are in and the rewards."""

from collections.abc import Callable

from msgspec.structs import replace

from agents.agent import Method
from agents.catalogue import Settings
from agents.support.declare import changed
from agents.support.errors import InputError
from game.play.jobs import OnProgress
from game.play.matches.match import Match, Side, figure, returns_of
from game.play.matches.opponent import GRADES, Entrant
from game.play.matches.race import LONGEST_RACE, path_of, with_limit
from game.play.matches.referee import Referee
from game.play.snapshot import Chart, Pane, Row, Series, Table, Trail
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.env import Move, Observation
from game.worlds.level import Level
from game.worlds.world import MatchOffer

_STEP_SECONDS = 0.12
_HURRY = 3.0  # once the person has finished, the rival's speed grows by this factor every second
# With so few episodes, what tells learners apart is how much they make of each step.
LEARNERS = {
    "rookie": changed(Settings(alpha=0.5, epsilon=0.1), replay=4),
    "trained": changed(Settings(name="dyna-q", alpha=0.5, epsilon=0.1), planning_steps=20),
    "expert": changed(Settings(name="dyna-q", alpha=0.5, epsilon=0.02), planning_steps=100),
}


def blind_learner(level: Level, settings: Settings, seed: int, method: Method | None = None) -> Run:
    """A fresh agent with the person's start rule and episode limit, ready to step."""
    fair = replace(
        settings, gamma=level.agent.gamma, episode_limit=level.agent.episode_limit, random_starts=0.0
    )
    run = Run(level.replace(agent=fair), seed, method)
    run.prepare()
    return run


class BlindDuel(Match):
    """Each round is one episode each. The agent shows only where the person has already been."""

    title = "Blind duel"
    goal = "Find the best prize, blind"
    rules = (
        "Like the agent, you know only where you have been and what each move paid. "
        "Reach a prize with a higher return than it does. The first that you find may not be the best."
    )
    rounds = 7
    secret, trains_rival = True, False
    about_rivals = (
        ("rookie", "Q-learning with replay."),
        ("trained", "Dyna-Q, with a little planning."),
        ("expert", "Dyna-Q, with plenty of planning."),
    )

    def __init__(
        self, level: Level, seed: int, name: str, learner: Run, player: str = "human", unseen: bool = False
    ) -> None:
        super().__init__(level, seed, player)
        self._name, self._learner, self._referee = name, learner, Referee(level)
        self._unseen, self._reason = unseen, ""
        self._alone = self._owed = 0.0
        # For each side: the cells that it knows of, the prizes that it has found, and (round, return).
        self._seen: tuple[dict[Observation, None], ...] = ({}, {})
        self._prizes: tuple[set[float], ...] = (set(), set())
        self._curves: tuple[list[tuple[float, float]], ...] = ([], [])

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        def make(seed: int) -> Match:
            hidden = offer.made_up(seed) if offer.made_up else offer.level
            problem = world_of(hidden).problem if hidden else None
            assert hidden and problem
            level = with_limit(hidden, min(max(80, 3 * int(problem.standing.sum())), LONGEST_RACE))
            if isinstance(rival, Entrant):
                name, learner = (
                    rival.name,
                    blind_learner(level, rival.checkpoint.level.agent, seed, rival.method),
                )
            else:
                name, learner = GRADES[rival].title, blind_learner(level, LEARNERS[rival], seed)
            return cls(level, seed, name, learner, player, unseen=offer.level is None)

        return make

    @property
    def pace(self) -> float:
        return _STEP_SECONDS / _HURRY**self._alone if self.phase == "playing" else _STEP_SECONDS

    def _beats(self) -> int:
        return 3 if self.round == 1 else 1

    def _set_up(self, seed: int) -> None:
        self.you = self._side(self.your_name, "human", seed)
        self.rival = Side(self._name, "agent", self.you.pose)
        assert self.you.env
        self._learner.driver.begin_like(self.you.env)
        self._reason, self._alone, self._owed = "", 0.0, 0.0
        for seen in self._seen:
            seen[self.you.pose] = None

    def choose(self, action: int | None) -> None:
        if self.waiting and action is not None:
            self._take(self.you, action)
            self._move_rival()

    def _note(self, side: Side, move: Move) -> None:
        super()._note(side, move)
        assert self.world.problem
        index = side is self.rival
        self._seen[index].update(dict.fromkeys(self.world.problem.touched(move)))
        if self._referee.arrived([move]):
            self._prizes[index].add(move.reward)

    def _move_rival(self) -> None:
        try:
            if not (self.rival.finished or self._reason):
                self._note(self.rival, self._learner.step())
        except InputError as fault:  # a student's agent that fails forfeits the round
            self._reason = str(fault)

    def _play(self, seconds: float) -> None:
        if not self.you.finished:
            return
        self._owed += min(seconds / self.pace, 40)
        self._alone = min(self._alone + seconds, 8)
        while self._owed >= 1 and not (self.rival.finished or self._reason):
            self._owed -= 1
            self._move_rival()
        if self._reason:
            self._curves[0].append((self.round, self.you.score))
            self._score_round(0, (figure(self.you.score), "failed"), self.you.score)
        elif self.rival.finished and self._owed >= 1:
            scores = returns_of(self.you, self.rival)
            for curve, score in zip(self._curves, scores, strict=True):
                curve.append((self.round, score))
            winner, self._reason = self._referee.verdict(self.you, self.rival, not self._unseen)
            self._score_round(winner, (figure(scores[0]), figure(scores[1])), scores[0])

    def _panes(self) -> tuple[Pane, ...]:
        actors = self.rival.actor(), self.you.actor()
        if self.phase != "over":
            in_sight = self.rival.pose in self._seen[0]
            return (Pane(actors=actors[not in_sight :], revealed=tuple(self._seen[0])),)
        trails = Trail("agent", path_of(self.rival)), Trail("human", path_of(self.you))
        return (Pane("The map, and your last episodes", actors, self._learner.estimates(), trails=trails),)

    def _chart(self) -> Chart | None:
        pairs = zip((self.you, self.rival), self._curves, strict=True)
        series = (Series(side.name, tuple(curve), side.role) for side, curve in pairs)
        return Chart("Return in each episode", tuple(series)) if self.phase == "over" else None

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = f"Return {figure(self.you.score)} against {figure(self.rival.score)}"
        if not self.playing:
            return note, (f"#{self.result()}", *filter(None, [self._reason]))
        now = f"{self._name} is still walking…" if self.you.finished else self._moves_left()
        return note, (f"#{self.goal}", *filter(None, [self.rules * (not self.played), now]))

    def _tables(self) -> tuple[Table, ...]:
        def row(label: str, words: Callable[[int], str]) -> Row:
            return Row(label, (words(0), words(1)))

        def state(index: int) -> str:
            side = (self.you, self.rival)[index]
            if not side.finished:
                return "walking"
            ended = "fell" if side.moves[-1].terminated else "out of moves"
            return "arrived" if self._referee.arrived(side.moves) else ended

        prizes = [figure(max(found), signed=True) if found else "none" for found in self._prizes]
        progress = (
            row("This round", state),
            row("Cells known", lambda index: f"{len(self._seen[index]):,}"),
            row("Best prize found", prizes.__getitem__),
        )
        return Table("So far", progress), *super()._tables()
