"""Whether a `[puzzle]` table makes sense for its level.

This is not asked when a level is read, because a puzzle that is half made must still open in the editor.
"""

import numpy as np

from agents.catalogue import method_named
from agents.learner import check_settings
from agents.support.errors import InputError
from game.play.puzzles.dials import dials_of, with_dial
from game.play.puzzles.routes import route_of
from game.play.puzzles.table import places, table_of, variables_of
from game.play.training.fit import check_fit
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.world import World

_NEED_STEPS = ("runs", "habit", "falls", "fool")
_NEED_MDP = ("reach", "avoid", "falls", "fool", "guess", "play", "habit")


def check_puzzle(level: Level) -> None:
    """Raises InputError for the first thing that is wrong. It compiles nothing."""
    table, world = table_of(level), world_of(level)
    if level.start_missing:
        raise InputError("a puzzle needs a start")
    if table.guess and table.play:
        raise InputError("puzzle.guess cannot go with puzzle.play: the guess alone would decide")
    _check_tools(level, world)
    for key in ("keep", "finish"):
        for name, (low, high) in getattr(table, key).items():
            variables = variables_of(world, world.problem) if world.problem else world.variables
            if name not in variables:
                raise InputError(f"puzzle.{key} has {name!r}; choose from {', '.join(variables)}")
            if not low <= high:
                raise InputError(f"puzzle.{key}.{name} must be [least, most]")
    if world.problem:
        _check_places(level, world.problem)
        try:
            route_of(world, table.habit, table.seed)
        except InputError as error:
            raise InputError(f"puzzle.habit: {error}") from None
    elif used := [key for key in _NEED_MDP if _given(level, key)]:
        raise InputError(f"puzzle.{used[0]} needs a finite world; a {level.world} takes keep and finish")
    elif table.steps is None:
        raise InputError(f"puzzle.steps is missing, and a {level.world} has no optimal policy to judge")
    if table.steps is None:
        needy = [key for key in _NEED_STEPS if _given(level, key)]
        needy += ['play = "teach"'] * (table.play == "teach") + ['guess = "search"'] * (
            table.guess == "search"
        )
        if needy:
            raise InputError(f"puzzle.{needy[0]} is about learning, so it needs puzzle.steps")
    elif table.play in ("walk", "paint"):
        raise InputError(f'puzzle.steps cannot go with play = "{table.play}", in which nothing is learned')


def _given(level: Level, key: str) -> bool:
    value = getattr(table_of(level), key)
    return value is not False and value not in (None, "", ())


def _check_tools(level: Level, world: World) -> None:
    table, tiles = table_of(level), level.tiles()
    for symbol in table.place:
        if symbol not in tiles:
            hint = f"choose from {' '.join(tiles)}, or add it under [cells]" if tiles else "it has no map"
            raise InputError(f"puzzle.place has {symbol!r}, which is no tile of this level; {hint}")
    if stray := [name for name in table.stops if name not in table.dials]:
        raise InputError(f"puzzle.stops has {stray[0]!r}, which is not in puzzle.dials")
    for dial in dials_of(level):
        for stop in (dial.stops[0], dial.stops[-1]) if dial.knob else dial.stops:
            try:
                turned = with_dial(level, dial.name, stop)
                if dial.name == "name":
                    check_fit(method := method_named(turned.agent.name), world)
                    check_settings(method, turned.agent)
            except InputError as error:
                if not dial.free:
                    raise InputError(f"puzzle.stops.{dial.name} has {stop!r}, but {error}") from None


def _check_places(level: Level, problem: Problem) -> None:
    table, mdp = table_of(level), problem.mdp
    reach, avoid = places(problem, table.reach), places(problem, table.avoid)
    if table.finish:
        raise InputError("puzzle.finish is for worlds with physics; use reach, avoid or keep")
    if not (reach or avoid or table.keep):
        raise InputError("puzzle needs reach, avoid or keep, to say which episodes succeed")
    if both := [place for place in reach if place in avoid]:
        raise InputError(f"puzzle.reach and puzzle.avoid both have {both[0]!r}")
    if not reach and (table.play == "walk" or table.guess == "search"):
        raise InputError("puzzle.reach is missing, so there is nothing to find")
    for key, named in (("reach", reach), ("avoid", avoid)):
        for place in named:
            states = problem.states_at(place)
            if not states.any() and place not in table.place:
                raise InputError(f"puzzle.{key} has {place!r}, which is nowhere in this level")
            arriving = np.flatnonzero(states[mdp.next_state])
            arriving = arriving[problem.standing[mdp.origin(arriving)]]
            passes = len(arriving) or np.append(states, False)[problem.entered].any()
            if key == "reach" and passes and not mdp.ended[arriving].any():
                raise InputError(f"puzzle.reach has {place!r}, but no episode ends there")
