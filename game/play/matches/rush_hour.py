"""A race between two sets of traffic lights that get the same cars. The traffic waits for nobody."""

from collections.abc import Callable

from game.play.jobs import OnProgress
from game.play.matches.match import Match, Side
from game.play.matches.opponent import Entrant, opponent_for
from game.play.matches.race import Race, with_limit
from game.play.matches.referee import Referee
from game.play.snapshot import Pane, Row, Table
from game.worlds.finite.traffic.junction import FLOWS, ROADS, STEP_SECONDS, SWITCHED, parts_of
from game.worlds.world import MatchOffer

_STEPS, _TICK = 60, 0.7  # to a round, and seconds to each


class RushHour(Race):
    title = "Rush hour"
    goal = "Keep the queues short"
    rules = (
        "You both get the same cars. Left or right turns the main road green, and up or down the side "
        "street; or click a road. Each switch loses a step to amber. The higher return wins."
    )

    @classmethod
    def arrange(
        cls, offer: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str
    ) -> Callable[[int], Match]:
        assert offer.level
        opponent, referee = opponent_for(rival, offer.level, seed, report), Referee(offer.level, report)
        level = with_limit(offer.level, _STEPS)
        return lambda seed: cls(level, seed, opponent, referee, player)

    @property
    def pace(self) -> float:
        return _TICK

    @property
    def real_time(self) -> bool:
        return True

    @property
    def _green(self) -> int:
        return parts_of(int(self.you.observation[0]))[-1]

    def _set_up(self, seed: int) -> None:
        super()._set_up(seed)
        self._steps: dict[str, list[tuple[int, int, int]]] = {self.you.role: [], self.rival.role: []}

    def choose(self, action: int | None) -> None:
        """A switch is made at once, so that the key is felt."""
        if self.phase == "playing" and action in range(len(ROADS)) and action != self._green:
            self._owed = 0.0
            super().choose(action)

    def _take(self, side: Side, action: int) -> None:
        state = int(side.observation[0])
        super()._take(side, action)
        self._steps[side.role].append((state, action, int(side.pose[1])))

    def _play(self, seconds: float) -> None:
        self._owed += seconds
        if self._owed >= _TICK:
            self._owed = 0.0
            if self.you.finished:
                self._review_round()
            else:
                super().choose(self._green)

    def _panes(self) -> tuple[Pane, ...]:
        return tuple(Pane(side.name, (side.actor(),)) for side in (self.you, self.rival))

    def _words(self) -> tuple[str, tuple[str, ...]]:
        note, detail = super()._words()
        return note, (f"#{self.goal}", self.rules) if self.playing else detail

    def _meter(self) -> tuple[str, float] | None:
        return "Time", len(self.you.moves) / self.world.episode_limit

    def _tables(self) -> tuple[Table, ...]:
        yours, theirs = (_tally(self._steps[side.role]) for side in (self.you, self.rival))
        rows = tuple(Row(label, (yours[label], theirs[label])) for label in yours)
        return Table("This round", rows), *Match._tables(self)


def _tally(steps: list[tuple[int, int, int]]) -> dict[str, str]:
    waited, through, turned_away = (sum(int(cars[step].sum()) for step in steps) for cars in FLOWS)
    return {
        "Waiting, in all": f"{STEP_SECONDS * waited:,} s",
        "Cars through": str(through),
        "Turned away": str(turned_away),
        "Switches": str(sum(SWITCHED[step] for step in steps)),
    }
