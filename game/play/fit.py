"""Which methods, and which learned tables, can be used on a level."""

from agents.errors import InputError
from agents.method import Method
from game.worlds.catalogue import world_of
from game.worlds.level import Level


def check_fit(method: Method, level: Level) -> None:
    """Decline, with the reason, a method or settings that cannot work on this level."""
    if method.needs_cells and level.world != "maze":
        raise InputError(f"{method.name} cannot run on {level.world}: {method.needs_cells}")
    if level.agent.replay_only and not level.agent.replay and "replay" in method.settings:
        raise InputError("replay_only needs replay of 1 or more, or nothing would be learned")


def kind_of(level: Level) -> str:
    """Words that are equal for two levels exactly when one table fits both."""
    if level.shape:
        return f"a {level.shape[0]}×{level.shape[1]} maze"
    return f"a {level.world} with {len(world_of(level).actions)} actions"
