"""Alone in the growing storm, against your own best time."""

from collections.abc import Callable

from msgspec.structs import replace

from game.play.jobs import OnProgress
from game.play.matches.duel import InTheStorm
from game.play.matches.match import Match, Side
from game.play.matches.opponent import Entrant
from game.play.snapshot import Pane, Scoreboard, Winner
from game.worlds.world import MatchOffer


class Endurance(InTheStorm):
    title = "Endurance"
    goal = "Last as long as you can"
    rules = "Hold the arrow keys to steer. The gusts grow until you fall."
    rounds = 1
    trains_rival = False

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        level = offer.level
        assert level
        return lambda seed: cls(level, seed, offer.slowed, player)

    def _set_up(self, seed: int) -> None:
        super()._set_up(seed)
        self.rival = Side("Your best", "ghost", self.you.pose)

    def _blow(self, action: int, storm: float) -> None:
        self._take_in(storm, self.you, action)
        if self.you.finished:
            winner: Winner = None if self.to_beat is None else 0 if self.seconds > self.to_beat else 1
            self._score_round(winner, (f"{self.seconds:.2f} s", self._best), self.seconds)

    @property
    def _best(self) -> str:
        return "none yet" if self.to_beat is None else f"{self.to_beat:.2f} s"

    def result(self) -> str:
        return f"{'A new best:' if self.winner == 0 else 'You lasted'} {self.seconds:.2f} s"

    def _panes(self) -> tuple[Pane, ...]:
        return (Pane(self.you.name, (self.you.actor(),)),)

    def _words(self) -> tuple[str, tuple[str, ...]]:
        best = max(self.to_beat or 0.0, self.seconds) if self.you.finished else self.to_beat
        note = "No time to beat yet" if best is None else f"Time to beat: {best:.2f} s"
        return note, super()._words()[1][: None if self.playing else 1]

    def _scoreboard(self) -> Scoreboard:
        return replace(super()._scoreboard(), title=self.title)
