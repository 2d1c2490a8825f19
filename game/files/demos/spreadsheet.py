"""A demo's transitions as CSV."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path

from game.files.demos.reader import Demo
from game.files.storage import as_text
from game.play.demos.transitions import Gap, transitions
from game.play.snapshot import Snapshot
from game.worlds.catalogue import outline_of, world_of
from game.worlds.env import Move
from game.worlds.level import Level
from game.worlds.world import World


def write_transitions(
    demo: Demo, path: Path, start: float, end: float, report: Callable[[float], object]
) -> None:
    """A demo that visits several worlds has the columns of them all."""
    variables = _variables(demo.moments(lambda share: report(share / 2)))
    columns = ["seconds", "level", "actor", *variables, "action", "reward", "terminated", "truncated"]
    columns += [*(f"next_{name}" for name in variables), "skipped_steps"]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, columns)
        table.writeheader()
        world: World | None = None
        for seconds, level, event in transitions(
            demo.moments(lambda share: report((1 + share) / 2)), start, end
        ):
            if isinstance(event, Gap):
                fields: dict[str, object] = {"actor": "gap", "skipped_steps": event.steps}
            else:
                fields = _row(level, event)
                if "state" in fields:  # its number means nothing outside the game
                    if world is None or not (world.level is level or world.level.same_world(level)):
                        world = world_of(level)
                    fields |= _names(world, event)
            table.writerow(
                {"seconds": f"{seconds:.3f}", "level": as_text(level.title or level.world)} | fields
            )


def _variables(moments: Iterator[tuple[float, Snapshot]]) -> list[str]:
    levels = {snapshot.level.world: snapshot.level for _, snapshot in moments}
    return list(dict.fromkeys(name for level in levels.values() for name in outline_of(level).variables))


def _names(world: World, move: Move) -> dict[str, str]:
    assert world.problem
    problem = world.problem
    state, landing = problem.state_of(move.state), problem.state_of(move.next_state)
    return {
        "state": as_text(problem.state_name(state)),
        "action": as_text(problem.action_name(state, move.action)),
        "next_state": as_text(problem.state_name(landing)),
    }


def _row(level: Level, move: Move) -> dict[str, object]:
    bounds = outline_of(level)
    row: dict[str, object] = {"actor": as_text(move.actor), "action": bounds.actions[move.action]}
    row |= {"reward": move.reward, "terminated": move.terminated, "truncated": move.truncated}
    for name, before, after in zip(bounds.variables, move.state, move.next_state, strict=True):
        row[name], row[f"next_{name}"] = (int(before), int(after)) if bounds.counts else (before, after)
    return row
