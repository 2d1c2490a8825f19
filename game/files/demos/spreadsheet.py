"""A demo's transitions as CSV."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path

from game.files.demos.reader import Demo
from game.files.storage import as_text
from game.play.demos.transitions import Gap, transitions
from game.play.snapshot import Snapshot
from game.worlds.catalogue import outline_of
from game.worlds.env import Move
from game.worlds.level import Level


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
        for seconds, level, event in transitions(
            demo.moments(lambda share: report((1 + share) / 2)), start, end
        ):
            fields = (
                {"actor": "gap", "skipped_steps": event.steps}
                if isinstance(event, Gap)
                else _row(level, event)
            )
            table.writerow(
                {"seconds": f"{seconds:.3f}", "level": as_text(level.title or level.world)} | fields
            )


def _variables(moments: Iterator[tuple[float, Snapshot]]) -> list[str]:
    levels = {snapshot.level.world: snapshot.level for _, snapshot in moments}
    return list(dict.fromkeys(name for level in levels.values() for name in outline_of(level).variables))


def _row(level: Level, move: Move) -> dict[str, object]:
    bounds = outline_of(level)
    row: dict[str, object] = {"actor": as_text(move.actor), "action": bounds.actions[move.action]}
    row |= {"reward": move.reward, "terminated": move.terminated, "truncated": move.truncated}
    for name, before, after in zip(bounds.variables, move.state, move.next_state, strict=True):
        row[name], row[f"next_{name}"] = (int(before), int(after)) if bounds.counts else (before, after)
    return row
