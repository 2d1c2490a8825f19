"""The choices before a match, and the making of the match from them."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from agents.arrays import Floats
from agents.method import Method
from game.play.judge import discount_of, optimum
from game.play.matches.blind import LEARNERS, BlindDuel, blind_learner
from game.play.matches.duel import Duel
from game.play.matches.match import Match
from game.play.matches.opponent import GRADES, Opponent, Report, guest, trained_to
from game.play.matches.race import Race
from game.play.trained import Trained
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.maze.generators import generate
from game.worlds.maze.world import Maze
from game.worlds.physical.world import Physical
from game.worlds.world import World

_LONGEST_RACE = 5000  # moves; nobody presses more keys than this
_SECRET_MAZE = ("braided", 7, 11)
_FOR_PEOPLE = "Physics that people can keep up with."
_DUELS = {
    "Easy": "Gentle physics, with time to think.",
    "Medium": "Livelier, once you have the knack.",
    "Hard": "For quick hands.",
}


@dataclass(frozen=True)
class Mode:
    """A kind of match on one level."""

    kind: type[Match]
    title: str
    about: str
    level: Level | None  # None for a maze that is made up for each match
    slowed: float = 1.0

    @property
    def name(self) -> str:
        """What its best results are kept under."""
        return self.kind.__name__ + f" slowed {self.slowed:g}" * (self.slowed != 1)


@dataclass(frozen=True)
class Entrant:
    """An agent that has learned already: the user's own, or a saved one."""

    name: str
    trained: Trained
    method: Method | None = None


def modes_for(world: World) -> list[Mode]:
    """The first is the one to offer."""
    level = world.level
    if not isinstance(world, Physical):
        return [
            Mode(Race, "Race", "Same start, same luck, one move a key press.", level),
            Mode(BlindDuel, "Blind duel, secret maze", "Learn a maze that neither of you has seen.", None),
            Mode(BlindDuel, "Blind duel, this maze", "Only the cell you are in, and the rewards.", level),
        ]
    duels = [
        Mode(Duel, f"{name} duel", _DUELS.get(name, _FOR_PEOPLE), made)
        for name, made in world.duels().items()
    ]
    slowed = world.slowed_for_people
    here = Mode(
        Duel,
        "This level" + f", {slowed}× slower" * (slowed > 1),
        "The physics you have been watching.",
        level,
        slowed,
    )
    # A level that is one of the duels takes that one's place, so that the easiest is still offered first.
    modes = [here if mode.level and mode.level.same_world(level) else mode for mode in duels]
    return modes if here in modes else [*modes, here]


def exact_q(level: Level, report: Report) -> Floats:
    world = world_of(level)
    best = optimum(world, discount_of(level, world), lambda: report(0.0))
    assert best is not None
    return best.q


def with_limit(level: Level, most: int = _LONGEST_RACE) -> Level:
    return level.replace(agent=replace(level.agent, episode_limit=min(world_of(level).episode_limit, most)))


def arrange(
    mode: Mode, rival: str | Entrant, seed: int, report: Report, player: str = "human"
) -> Callable[[int], Match]:
    """Do the slow part once: `rival` is a grade to train to, or an agent. Returns a maker of matches by seed.

    The maker is quick, except that a blind duel's builds a fresh learner.
    """
    if mode.kind is BlindDuel:
        return lambda seed: _blind_duel(mode, rival, seed, player)
    assert mode.level
    level = mode.level if mode.kind is Duel else with_limit(mode.level)
    opponent: Opponent
    if isinstance(rival, Entrant):
        opponent = guest(rival.name, rival.trained, level, rival.method)
    else:
        opponent = trained_to(GRADES[rival], level, seed, report)
    if mode.kind is Duel:
        return lambda seed: Duel(level, seed, opponent, mode.slowed, player)
    exact = exact_q(level, report)
    return lambda seed: Race(level, seed, opponent, exact, player)


def _blind_duel(mode: Mode, rival: str | Entrant, seed: int, player: str) -> BlindDuel:
    maze = world_of(mode.level or generate(*_SECRET_MAZE, seed))
    assert isinstance(maze, Maze)
    level = with_limit(maze.level, min(max(80, 3 * int(maze.grid.standing.sum())), _LONGEST_RACE))
    if isinstance(rival, Entrant):
        name, learner = rival.name, blind_learner(level, rival.trained.level.agent, seed, rival.method)
    else:
        name, learner = GRADES[rival].title, blind_learner(level, LEARNERS[rival], seed)
    return BlindDuel(level, seed, name, learner, player)
