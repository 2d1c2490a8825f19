"""Side by side in real time, in gusts that grow until one falls."""

from game.play.matches.match import Match
from game.play.matches.opponent import Opponent
from game.play.snapshot import Pane
from game.worlds.level import Level

STORM_SECONDS = 60.0  # until the storm is at full strength


class Duel(Match):
    title = "Balance duel"
    goal = "Last one standing wins"
    rules = "Hold the arrow keys to steer. The gusts grow until one of you falls."
    unit = "s"
    aftermath = 0.8
    opponent: Opponent

    def __init__(
        self, level: Level, seed: int, opponent: Opponent, slowed: float = 1.0, player: str = "human"
    ) -> None:
        super().__init__(level, seed, player)
        assert self.world.step_seconds
        self.opponent = opponent
        self._step_seconds = self.world.step_seconds * slowed
        self._owed = 0.0
        self._held = self._tapped = (0, 0)

    @property
    def pace(self) -> float:
        return self._step_seconds

    @property
    def seconds(self) -> float:
        """In the world's own time."""
        return len(self.you.moves) * (self.world.step_seconds or 0)

    def _set_up(self, seed: int) -> None:
        # One seed gives both the same start and the same gusts.
        self.you = self._side(self.your_name, "human", seed)
        self.rival = self._side(self.opponent.name, "agent", seed)
        self._owed, self._tapped = 0.0, (0, 0)

    def steer(self, horizontal: int, vertical: int) -> None:
        self._held = horizontal, vertical
        if (horizontal or vertical) and self.phase == "playing":
            self._tapped = self._held  # a tap that falls between two steps still counts for one

    def _play(self, seconds: float) -> None:
        self._owed += seconds / self._step_seconds
        while self._owed >= 1 and self.phase == "playing":
            self._owed -= 1
            self._step()

    def _step(self) -> None:
        keys, self._tapped = self._held if self._held != (0, 0) else self._tapped, (0, 0)
        action = self.world.steer(*keys)
        if action is None:
            action = self.you.moves[-1].action if self.you.moves else 0
        storm = (len(self.you.moves) + 1) * self._step_seconds / STORM_SECONDS
        for side, chosen in ((self.rival, self.opponent.act(self.rival.observation)), (self.you, action)):
            assert side.env
            side.env.storm = storm
            self._take(side, chosen)
        if self.you.finished or self.rival.finished:
            lasted = round(self.seconds, 6)
            yours, theirs = ((lasted, not side.finished) for side in (self.you, self.rival))
            fell = f"fell at {self.seconds:.1f} s"
            words = fell if self.you.finished else "stood", fell if self.rival.finished else "stood"
            self._end_round(yours, theirs, words)

    def _panes(self) -> tuple[Pane, ...]:
        return Pane(self.you.name, (self.you.actor(),)), Pane(
            self.rival.name, (self.rival.actor(),), self.opponent.estimates
        )

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note = "Same start, same gusts"
        if not self.playing:
            return note, (f"#{self.result()}",)
        held = ("With no key down, your last push holds.",) * (self.world.steer(0, 0) is None)
        return note, (f"#{self.goal}", self.rules, *held)

    def _meter(self) -> tuple[str, float]:
        return "Storm", round(len(self.you.moves) * self._step_seconds / STORM_SECONDS, 2)
