"""Finds whatever an answer changed that its puzzle does not allow."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from agents.catalogue import Settings, method_named
from agents.learner import check_settings
from agents.support.errors import InputError
from game.play.coach.advice import counted
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.dials import dial_value, same, spelt
from game.play.puzzles.routes import painted_policy, route_of
from game.play.puzzles.table import answer_of, places
from game.worlds.level import Level

_MOST_TOLD = 5
_ABSENT = object()


def rebuilt(puzzle: Level, answer: Level) -> tuple[Attempt, list[str]]:
    """The attempt that an answer's allowed changes make, and a sentence for each of its other changes.

    Only that attempt is ever judged, so nothing that goes unnoticed here can sway a verdict.
    """
    attempt, faults = Attempt.begin(puzzle), list[str]()
    if answer.world != puzzle.world:
        return attempt, [f"It is a {answer.world} level, but the puzzle is a {puzzle.world}."]
    if answer.shape != puzzle.shape:
        sizes = ("×".join(map(str, level.shape or ())) for level in (answer, puzzle))
        return attempt, ["The map is {}, but the puzzle's is {}.".format(*sizes)]
    attempt = _with_tiles(attempt, answer, faults)
    for dial in attempt.dials:
        try:
            attempt = attempt.turn(dial.name, dial_value(answer, dial.name))
        except InputError as error:
            faults.append(f"The dial {error}.")
    # Where no stops are listed the whole key is free, such as a slip's directions.
    free = [dial.name for dial in attempt.dials if dial.free and dial.name in puzzle.__struct_fields__]
    attempt = attempt.redone(attempt.level.replace(**{name: getattr(answer, name) for name in free}))
    try:
        check_settings(method_named(attempt.level.agent.name), attempt.level.agent)
    except InputError as error:
        faults.append(f"Its dials do not go together: {error}.")
    ours, theirs = _rules(attempt, attempt.level), _rules(attempt, answer)
    # An editor forgets a kind of cell that is not on the map, and a new kind matters only on the map.
    unused = {*puzzle.tiles()} ^ {*answer.tiles()}
    for key, old, new in _differences("", ours, theirs):
        dialled = any(f"{key.removeprefix('agent.')}.".startswith(f"{name}.") for name in attempt.table.dials)
        # Such as a bump's reward, which follows the step's unless it is set.
        follows = getattr(attempt.level, key, _ABSENT) is None is getattr(answer, key, _ABSENT)
        if not (follows or (dialled and faults)) and key.removeprefix("cells.") not in unused:
            faults.append(_change(key, old, new))
    attempt = _with_play(attempt, answer, faults)
    more = len(faults) - _MOST_TOLD
    return attempt, faults[:_MOST_TOLD] + [f"There {'is' if more == 1 else 'are'} {more:,} more."] * (
        more > 0
    )


def _with_tiles(attempt: Attempt, answer: Level, faults: list[str]) -> Attempt:
    puzzle, allowed = attempt.puzzle, attempt.table.place
    tiles = puzzle.redrawn(answer)
    for symbol, count in Counter(tiles.values()).items():
        if count > allowed.get(symbol, count):
            name = f"{attempt.name_of(symbol)} tile"
            faults.append(f"It places {counted(count, name)} ({symbol}), but may place {allowed[symbol]}.")
    floor = {
        position: symbol for position, symbol in tiles.items() if puzzle.symbol(position) == puzzle.floor
    }
    for (row, column), symbol in tiles.items():
        if symbol not in allowed or (row, column) not in floor:
            change = f"from {puzzle.symbol((row, column))} to {symbol}"
            faults.append(f"The map was changed {change} at row {row}, column {column} (from 0).")
    try:
        return attempt if faults or not tiles else attempt.redone(puzzle.with_tiles(dict(tiles)))
    except InputError as error:
        faults.append(f"A tile is where none may go: {error}.")
        return attempt


def _with_play(attempt: Attempt, answer: Level, faults: list[str]) -> Attempt:
    table, done, world = attempt.table, answer_of(answer), attempt.world
    wanted = {"moves": table.play in ("walk", "teach"), "arrows": table.play == "paint", "guess": table.guess}
    if unwanted := [key for key, asked in wanted.items() if getattr(done, key) and not asked]:
        faults.append(f"It has answer.{unwanted[0]}, which this puzzle does not take.")
    elif (used := len(done.moves) + len(done.arrows)) > table.moves:
        faults.append(
            f"It uses {counted(used, 'arrow' if done.arrows else 'move')}, but may use {table.moves}."
        )
    elif not faults:
        try:
            if done.moves:
                route_of(world, done.moves, table.seed)
            if done.arrows and world.problem:
                painted_policy(world.problem, done.arrows)
            return attempt.redone(attempt.level, moves=done.moves, arrows=done.arrows, guess=done.guess)
        except InputError as error:
            faults.append(f"In its [answer] table, {error}.")
    return attempt


def _rules(attempt: Attempt, level: Level) -> dict[str, Any]:
    """All that a verdict could depend on, bar the map."""
    rules = level.rules() | {"agent": {name: dial_value(level, name) for name in Settings.__struct_fields__}}
    if not (table := level.puzzle):
        return rules
    terms = {key: value for key, value in msgspec.structs.asdict(table).items() if key not in table.words}
    terms["dials"] = sorted({*table.dials})
    if problem := attempt.world.problem:
        terms |= {key: sorted({*places(problem, terms[key])}) for key in ("reach", "avoid")}
    return rules | {"puzzle": msgspec.to_builtins(terms)}


def _differences(key: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            inner = f"{key}.{name}" if key else name
            yield from _differences(inner, old.get(name, _ABSENT), new.get(name, _ABSENT))
    elif not same(old, new):
        yield key, old, new


def _change(key: str, old: Any, new: Any) -> str:
    if _ABSENT in (old, new):
        what = "The [puzzle] table" if key == "puzzle" else key
        return f"{what} was {'added' if old is _ABSENT else 'removed'}, which the puzzle does not allow."
    plain = not any(isinstance(value, list | tuple | dict) or len(spelt(value)) > 40 for value in (old, new))
    return (
        f"{key} was changed{f' from {spelt(old)} to {spelt(new)}' * plain}, which the puzzle does not allow."
    )
