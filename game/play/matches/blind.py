"""Both start knowing nothing, and get only the cell they are in and the rewards."""

import math

from msgspec.structs import replace

from agents.agent import Method
from agents.catalogue import Settings
from agents.support.declare import changed
from agents.support.errors import InputError
from game.play.matches.match import Match, Side, figure, returns_of
from game.play.matches.race import path_of
from game.play.snapshot import Chart, Pane, Series, Trail
from game.play.training.run import Run
from game.worlds.env import Observation
from game.worlds.level import Level

_STEP_SECONDS = 0.12
_AGENT_STEPS_A_FRAME = 4
# With so few episodes, what tells learners apart is how much they make of each step.
LEARNERS = {
    "rookie": Settings(alpha=0.5, epsilon=0.3),
    "trained": changed(Settings(alpha=0.5, epsilon=0.1), replay=4),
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
    """Each round is one episode each. The agent plays its own, out of sight, after the person's."""

    title = "Blind duel"
    goal = "Find the best way, blind"
    rules = "Like the agent, you know only where you have stood and what each move paid."
    rounds = 7
    plays_every_round = True

    def __init__(self, level: Level, seed: int, name: str, learner: Run, player: str = "human") -> None:
        super().__init__(level, seed, player)
        self._name, self._learner = name, learner
        self._fault: tuple[str, ...] = ()  # what went wrong with the agent in this round
        self._seen: dict[Observation, None] = {}
        self._curves: tuple[list[tuple[float, float]], ...] = ([], [])  # (round, return) for each side

    @property
    def pace(self) -> float:
        return _STEP_SECONDS

    @property
    def moving(self) -> bool:
        return self.you.finished if self.phase == "playing" else super().moving

    def _beats(self) -> int:
        return 3 if self.round == 1 else 1

    def _set_up(self, seed: int) -> None:
        self.you = self._side(self.your_name, "human", seed)
        self.rival = Side(self._name, "agent", self.you.pose)
        assert self.you.env
        self._learner.driver.begin_like(self.you.env)
        self._fault = ()
        self._seen[self.you.pose] = None

    def steer(self, horizontal: int, vertical: int) -> None:
        action = self.world.steer(horizontal, vertical)
        if self.phase == "playing" and action is not None and not self.you.finished:
            self._take(self.you, action)
            self._seen[self.you.pose] = None

    def _play(self, seconds: float) -> None:
        if not self.you.finished:
            return
        try:
            self._move_rival()
        except InputError as fault:  # a student's agent that fails forfeits the round
            self._curves[0].append((self.round, self.you.score))
            self._fault = (str(fault),)
            self._end_round((self.you.score,), (-math.inf,), (figure(self.you.score), "failed"))
        if self.rival.finished:
            scores = returns_of(self.you, self.rival)
            for curve, score in zip(self._curves, scores, strict=True):
                curve.append((self.round, score))
            self._end_round((scores[0],), (scores[1],), (figure(scores[0]), figure(scores[1])))

    def _move_rival(self) -> None:
        for _ in range(max(_AGENT_STEPS_A_FRAME, self.world.episode_limit // 60)):
            if not self.rival.finished:
                self._note(self.rival, self._learner.step())

    def _panes(self) -> tuple[Pane, ...]:
        if self.phase != "over":
            return (Pane(actors=(self.you.actor(),), revealed=tuple(self._seen)),)
        trails = Trail("agent", path_of(self.rival)), Trail("human", path_of(self.you))
        return (
            Pane(
                "The map, and your last episodes",
                (self.rival.actor(), self.you.actor()),
                self._learner.estimates(),
                trails=trails,
            ),
        )

    def _chart(self) -> Chart:
        pairs = zip((self.you, self.rival), self._curves, strict=True)
        series = (Series(side.name, tuple(curve), side.role) for side, curve in pairs)
        return Chart("Return in each episode", tuple(series))

    def _words(self) -> tuple[str, tuple[str, ...]]:
        last = f", last reward {figure(self.you.moves[-1].reward, signed=True)}" if self.you.moves else ""
        note = f"Return {figure(self.you.score)}{last}"
        if not self.playing:
            return note, (f"#{self.result()}", *self._fault)
        moves = f"Move {len(self.you.moves):,} of at most {self.world.episode_limit:,}."
        now = "The agent plays its episode…" if self.you.finished else moves
        return note, (f"#{self.goal}", now) if self.played else (f"#{self.goal}", self.rules, now)
