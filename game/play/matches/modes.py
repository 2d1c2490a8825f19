"""The choices before a match, and the making of the match from them."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from agents.agent import Method
from agents.support.arrays import Floats
from game.play.evaluation.measures import discount_of, optimum
from game.play.jobs import OnProgress
from game.play.matches.blind import LEARNERS, BlindDuel, blind_learner
from game.play.matches.duel import Duel
from game.play.matches.match import Match
from game.play.matches.opponent import GRADES, Opponent, guest, trained_to
from game.play.matches.race import Race
from game.play.training.checkpoint import Checkpoint
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import MatchOffer

_LONGEST_RACE = 5000  # moves; nobody presses more keys than this
_KINDS: dict[str, type[Match]] = {"Race": Race, "BlindDuel": BlindDuel, "Duel": Duel}


@dataclass(frozen=True)
class Terms:
    make: Callable[[int], Match]  # another match, by seed
    mode: MatchOffer | None = None  # what its results are kept under
    keeps_learning: bool = False


def match_type(offer: MatchOffer) -> type[Match]:
    return _KINDS[offer.kind]


def record_name(offer: MatchOffer) -> str:
    """What its best results are kept under."""
    return offer.kind + f" slowed {offer.slowed:g}" * (offer.slowed != 1)


@dataclass(frozen=True)
class Entrant:
    """An agent that has learned already: the user's own, or a saved one."""

    name: str
    checkpoint: Checkpoint
    method: Method | None = None


def exact_q(level: Level, report: OnProgress) -> Floats:
    world = world_of(level)
    best = optimum(world, discount_of(level, world), lambda: report(0.0))
    assert best is not None
    return best.q


def with_limit(level: Level, most: int = _LONGEST_RACE) -> Level:
    return level.replace(agent=replace(level.agent, episode_limit=min(world_of(level).episode_limit, most)))


def arrange(
    mode: MatchOffer, rival: str | Entrant, seed: int, report: OnProgress, player: str = "human"
) -> Callable[[int], Match]:
    """Do the slow part once: `rival` is a grade to train to, or an agent. Returns a maker of matches by seed.

    The maker is quick, except that a blind duel's builds a fresh learner.
    """
    if mode.kind == "BlindDuel":
        return lambda seed: _blind_duel(mode, rival, seed, player)
    assert mode.level
    level = mode.level if mode.kind == "Duel" else with_limit(mode.level)
    opponent: Opponent
    if isinstance(rival, Entrant):
        opponent = guest(rival.name, rival.checkpoint, level, rival.method)
    else:
        opponent = trained_to(GRADES[rival], level, seed, report)
    if mode.kind == "Duel":
        return lambda seed: Duel(level, seed, opponent, mode.slowed, player)
    exact = exact_q(level, report)
    return lambda seed: Race(level, seed, opponent, exact, player)


def _blind_duel(mode: MatchOffer, rival: str | Entrant, seed: int, player: str) -> BlindDuel:
    hidden = mode.made_up(seed) if mode.made_up else mode.level
    problem = world_of(hidden).problem if hidden else None
    assert hidden and problem
    level = with_limit(hidden, min(max(80, 3 * int(problem.standing.sum())), _LONGEST_RACE))
    if isinstance(rival, Entrant):
        name, learner = rival.name, blind_learner(level, rival.checkpoint.level.agent, seed, rival.method)
    else:
        name, learner = GRADES[rival].title, blind_learner(level, LEARNERS[rival], seed)
    return BlindDuel(level, seed, name, learner, player)
