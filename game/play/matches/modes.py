"""The kinds of match, and the making of one from the choices before it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from game.play.jobs import OnProgress
from game.play.matches.blind import BlindDuel
from game.play.matches.chess import Defence, Par
from game.play.matches.duel import Duel
from game.play.matches.endurance import Endurance
from game.play.matches.match import Match
from game.play.matches.opponent import Entrant
from game.play.matches.race import Race
from game.play.matches.rebuilt_race import RebuiltRace
from game.play.matches.rush_hour import RushHour
from game.worlds.policies import with_policy
from game.worlds.world import MatchOffer

_KINDS: dict[str, type[Match]] = {
    "Race": Race,
    "BlindDuel": BlindDuel,
    "Duel": Duel,
    "Endurance": Endurance,
    "Defence": Defence,
    "Par": Par,
    "RushHour": RushHour,
}


@dataclass(frozen=True)
class Terms:
    make: Callable[[int], Match]  # another match, by seed
    mode: MatchOffer | None = None  # what its results are kept under
    keeps_learning: bool = False
    # Given whether the person won: the name of the match that comes next, and what begins it.
    following: Callable[[bool], tuple[str, Callable[[], object]] | None] = lambda won: None
    after_training: bool = False  # the person has had to wait, and may have looked away


def match_type(offer: MatchOffer) -> type[Match]:
    return RebuiltRace if offer.changes else _KINDS[offer.kind]


def record_name(offer: MatchOffer) -> str:
    """What its best results are kept under."""
    return offer.kind + f" slowed {offer.slowed:g}" * (offer.slowed != 1) + " brisk" * offer.brisk


def arrange(
    mode: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str = "human"
) -> Callable[[int], Match]:
    if mode.level:  # or its rival would only evaluate the level's policy
        mode = replace(mode, level=with_policy(mode.level, ""))
    return match_type(mode).arrange(mode, rival, seed, report, player)
