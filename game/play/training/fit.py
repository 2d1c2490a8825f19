"""Which methods, and which learned tables, can be used on a level."""

from agents.agent import Method
from agents.support.errors import InputError
from game.worlds.catalogue import outline_of
from game.worlds.level import Level
from game.worlds.world import World


def why_unfit(method: Method, world: World) -> str:
    """Empty if it can run there."""
    return "" if world.problem else method.needs_finite


def check_fit(method: Method, world: World) -> None:
    if reason := why_unfit(method, world):
        raise InputError(f"{method.name} cannot run on {world.level.world}: {reason}")


def kind_of(level: Level) -> str:
    """Words that are equal for two levels exactly when one table fits both."""
    return outline_of(level).words
