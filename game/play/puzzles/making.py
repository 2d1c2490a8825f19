"""Turning a level into a puzzle: a first table, what it can offer, and par from its maker's answer."""

import math
from typing import Any

import msgspec
import numpy as np

from agents.support.declare import changed
from game.play.puzzles.dials import dial_names, dials_of
from game.play.puzzles.table import name_of, table_of
from game.play.puzzles.verdict import Verdict
from game.worlds.level import Level, Opening
from game.worlds.puzzle import Par, Puzzle
from game.worlds.world import World

_MOST_LISTED = 60  # places; with more, they are typed
_OF_LEARNING = ("name", "epsilon", "alpha", "initial_q", "random_starts", "replay")


def with_table(level: Level, **values: Any) -> Level:
    return level.replace(puzzle=changed(table_of(level), **values))


def as_puzzle(world: World) -> Level:
    """Its level with the most obvious goal, and as yet nothing for the player to use."""
    level = world.level.replace(answer=None, puzzle=Puzzle(goal=""))
    if not (problem := world.problem):
        return with_table(level, goal="Keep it going until time is up.", steps=world.tuning.budget)
    won = np.flatnonzero(problem.goal_outcomes() & problem.mdp.ended)
    if not len(won):
        return level
    rewards = problem.mdp.reward[won]
    best = np.unique(problem.mdp.next_state[won[rewards == rewards.max()]])
    reach = tuple(dict.fromkeys(map(problem.place_of, best.tolist())))
    if not level.tiles():
        goal = "Get it to win." if len(reach) > 1 else f"Make it end at “{reach[0][:400]}”."
        return with_table(level, goal=goal, reach=reach)
    if rewards.max() <= 0:  # or it would be called a pit
        level = with_table(level, names=dict.fromkeys(reach, "goal"))
    goal = f"Get it to the {name_of(level, reach[0])}"
    marked = (symbol for symbol, noun in level.tiles().items() if noun == "marked cell")
    if vases := tuple(symbol for symbol in marked if problem.states_at(symbol).any()):
        return with_table(level, goal=f"{goal}, with no vase broken.", reach=reach, avoid=vases)
    return with_table(level, goal=f"{goal}.", reach=reach)


def places_to_offer(world: World, endings: bool) -> list[str] | None:
    """Those that an episode can end on, or else can enter. None if there are too many to list."""
    level, problem = world.level, world.problem
    assert problem
    mdp = problem.mdp
    possible = mdp.by_outcome(problem.standing)
    states = np.unique(mdp.next_state[possible & mdp.ended] if endings else problem.entered[possible])
    states = states[states >= 0]
    if tiles := level.tiles():
        return [symbol for symbol in tiles if problem.states_at(symbol)[states].any()]
    listed: dict[str, None] = {}
    for state in states.tolist():
        listed[problem.place_of(state)] = None
        if len(listed) > _MOST_LISTED:
            return None
    return list(listed)


def dials_to_offer(level: Level) -> dict[str, str]:
    """Titles, by name. How it learns matters only where a trained creature is judged."""
    table, known = table_of(level), dial_names(level)
    of_world = [name for name in known if level.knob(name) and isinstance(level.setting(name), int | float)]
    names = [*table.dials, "gamma", *of_world, *(_OF_LEARNING if table.steps is not None else ())]
    order = sorted(dict.fromkeys(names), key=lambda name: known.index(name) if name in known else -1)
    return {dial.name: dial.title for dial in dials_of(with_table(level, dials=tuple(order)))}


def rules_of(level: Level) -> Level:
    """Only what decides whether an answer solves it, so that words can be mended without solving it again."""
    blank = Puzzle(goal="")
    words = {name: getattr(blank, name) for name in (*Puzzle.words, "par")}
    table = msgspec.structs.replace(table_of(level), **words)
    return level.replace(title="", summary="", lesson="", view=Opening(), puzzle=table, answer=None)


def par_of(verdict: Verdict) -> Par:
    """What a win spent. Steps are a mean, which is rounded up so that the win itself meets it."""
    spent = verdict.spent
    counts = {name: int(spent[name]) for name in ("tiles", "moves") if name in spent}
    steps = spent.get("steps", math.inf)
    return Par(steps=math.ceil(round(10 * steps, 8)) / 10 if steps < 10**9 else None, **counts)
