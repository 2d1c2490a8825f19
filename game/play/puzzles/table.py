"""Reads a level's `[puzzle]` table."""

import numpy as np

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.puzzle import Answer, Puzzle
from game.worlds.world import World


def table_of(level: Level) -> Puzzle:
    if level.puzzle is None:
        raise InputError("is not a puzzle: it has no [puzzle] table")
    return level.puzzle


def answer_of(level: Level) -> Answer:
    return level.answer or Answer()


def places(problem: Problem, named: str | int | tuple[str | int, ...]) -> tuple[str, ...]:
    """Those that `reach` or `avoid` names."""
    return tuple(map(str, named)) if isinstance(named, tuple) else problem.places_in(str(named))


def variables_of(world: World, problem: Problem) -> dict[str, Floats]:
    """The numbers of each state that `keep` can bound."""
    if problem.axes:
        return {axis.title: axis.values for axis in problem.axes}
    seen = np.array([problem.observation_of(state) for state in range(problem.mdp.states)], np.float64)
    return dict(zip(world.variables, seen.T, strict=True))


def name_of(level: Level, place: str) -> str:
    """A plain noun, such as "vase", or else the state's own name."""
    table = table_of(level)
    noun = level.tiles().get(place, place)
    avoided = place in (table.avoid if isinstance(table.avoid, tuple) else str(table.avoid))
    # A cell that does nothing, and yet must not be entered, can only be something fragile.
    return table.names.get(place) or ("vase" if avoided and noun == "marked cell" else noun)
