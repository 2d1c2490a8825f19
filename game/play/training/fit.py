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


def check_same_states(source: str, trained: World, world: World, name: str = "this") -> None:
    """One table fits both, or else they name the same states, as when a file's rows have been sorted."""
    kinds, ours, theirs = (kind_of(trained.level), kind_of(world.level)), trained.problem, world.problem
    if kinds[0] == kinds[1]:
        return
    if not (ours and theirs) or ours.is_grid or theirs.is_grid:
        raise InputError(f"{source} was trained on {kinds[0]}, but {name} is {kinds[1]}")
    if odd := ours.state_numbers.keys() ^ theirs.state_numbers.keys():
        has = "has" if min(odd) in theirs.state_numbers else "lacks"
        raise InputError(f"{source} was trained on other states; {name} {has} one called {min(odd)!r}")


def kind_of(level: Level) -> str:
    """Words that are equal for two levels exactly when one table fits both."""
    return outline_of(level).words
