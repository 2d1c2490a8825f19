"""Side by side in real time, in gusts that grow until one falls."""

from abc import abstractmethod
from collections.abc import Callable

from agents.support.random_streams import Purpose, generator
from game.play.jobs import OnProgress
from game.play.matches.match import Match, Side
from game.play.matches.opponent import GRADES, Entrant, Opponent, opponent_for
from game.play.snapshot import Pane
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import MatchOffer, World

STORM_SECONDS = 60.0  # until the storm is at full strength
_TRIALS = 8
_MARGIN = 1.2


class InTheStorm(Match):
    unit = "s"
    aftermath = 0.8

    def __init__(self, level: Level, seed: int, slowed: float = 1.0, player: str = "human") -> None:
        super().__init__(level, seed, player)
        assert self.world.step_seconds
        self._step_seconds = self.world.step_seconds * slowed
        self._owed = 0.0
        self._held = self._tapped = (0, 0)

    @abstractmethod
    def _blow(self, action: int, storm: float) -> None:
        """One step of everybody, which may end the round."""

    @property
    def pace(self) -> float:
        return self._step_seconds

    @property
    def seconds(self) -> float:
        """In the world's own time."""
        return round(len(self.you.moves) * (self.world.step_seconds or 0), 6)

    def _set_up(self, seed: int) -> None:
        self.you = self._side(self.your_name, "human", seed)
        self._owed, self._tapped = 0.0, (0, 0)

    def steer(self, horizontal: int, vertical: int) -> None:
        self._held = horizontal, vertical
        if (horizontal or vertical) and self.phase == "playing":
            self._tapped = self._held  # a tap that falls between two steps still counts for one

    def _play(self, seconds: float) -> None:
        self._owed += seconds / self._step_seconds
        while self._owed >= 1 and self.phase == "playing":
            self._owed -= 1
            keys, self._tapped = self._held if self._held != (0, 0) else self._tapped, (0, 0)
            action = self.world.steer(*keys)
            if action is None:
                action = self.you.moves[-1].action if self.you.moves else 0
            self._blow(action, (len(self.you.moves) + 1) * self._step_seconds / STORM_SECONDS)

    def _take_in(self, storm: float, side: Side, action: int) -> None:
        assert side.env
        side.env.storm = storm
        self._take(side, action)

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = "Same start, same gusts"
        if not self.playing:
            return note, (f"#{self.result()}", f"The round lasted {self.seconds:.2f} s.")
        held = ("With no key down, your last push holds.",) * (self.world.steer(0, 0) is None)
        return note, (f"#{self.goal}", self.rules, *held)

    def _meter(self) -> tuple[str, float]:
        return "Storm", round(len(self.you.moves) * self._step_seconds / STORM_SECONDS, 2)


class Duel(InTheStorm):
    title = "Balance duel"
    goal = "Last one standing wins"
    rules = "Hold the arrow keys to steer. The gusts grow until one of you falls."
    solo = "Endurance"
    about_rivals = (("rookie", "Knows how, but soon tires."),)
    opponent: Opponent

    def __init__(
        self, level: Level, seed: int, opponent: Opponent, slowed: float = 1.0, player: str = "human"
    ) -> None:
        super().__init__(level, seed, slowed, player)
        self.opponent = opponent

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        level = offer.level
        assert level
        opponent = opponent_for(rival, level, seed, report)
        if isinstance(rival, str) and GRADES[rival].tires:
            opponent.stamina = round(_MARGIN * _steps_without_skill(world_of(level), offer.slowed, seed))
        return lambda seed: cls(level, seed, opponent, offer.slowed, player)

    def _set_up(self, seed: int) -> None:
        # One seed gives both the same start and the same gusts.
        super()._set_up(seed)
        self.rival = self._side(self.opponent.name, "agent", seed)

    def _blow(self, action: int, storm: float) -> None:
        you, rival = self.you, self.rival
        self._take_in(storm, rival, self.opponent.act(rival.observation, len(rival.moves)))
        self._take_in(storm, you, action)
        if you.finished or rival.finished:
            fell = f"fell at {self.seconds:.2f} s"
            words = fell if you.finished else "stood", fell if rival.finished else "stood"
            self._end_round((self.seconds, not you.finished), (self.seconds, not rival.finished), words)

    def _panes(self) -> tuple[Pane, ...]:
        tiring = " · tiring" * (len(self.rival.moves) > self.opponent.stamina)
        return (
            Pane(self.you.name, (self.you.actor(),)),
            Pane(self.rival.name + tiring, (self.rival.actor(),), self.opponent.estimates),
        )


def _steps_without_skill(world: World, slowed: float, seed: int) -> int:
    """The longest that doing nothing, or anything at all, lasts in a few tries."""
    assert world.step_seconds
    rng, rate, longest = generator(seed, Purpose.MATCH), world.step_seconds * slowed / STORM_SECONDS, 1
    for trial in range(2 * _TRIALS):
        env, idle = world.env(seed + trial), world.steer(0, 0) if trial % 2 else None
        for steps in range(1, round(0.5 / rate)):
            env.storm, longest = steps * rate, max(longest, steps)
            if env.step(int(rng.integers(len(world.actions))) if idle is None else idle).terminated:
                break
    return longest
