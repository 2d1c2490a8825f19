"""What `solve` and `train` print: a readable grid, or JSON."""

import math
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from game.cli.digits import column
from game.cli.options import add_force

if TYPE_CHECKING:
    from game.play.beliefs import Beliefs
    from game.play.snapshot import Snapshot
    from game.worlds.maze.world import Maze

_ARROWS = "↑→↓←"
_LARGEST_PRINTED = 40  # cells a side
_PICTURE = (1600, 1000)


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    parser.add_argument("--q", action="store_true", help="also give each action's value (mazes)")
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="save the board with its overlays")
    add_force(parser)


def picture_of(snapshot: "Snapshot") -> bytes:
    from game.files.marks import marked_png
    from game.files.outputs import PICTURE
    from game.ui.picture import Painter, png_bytes

    size = _PICTURE
    if shape := snapshot.level.shape:
        # As wide as the maze and its legend, and large enough for a pixel a cell.
        cell = max(min(160, 1400 // shape[1], 1000 // shape[0]), 2)
        size = max(shape[1] * cell + 140, 480), max(shape[0] * cell + 48, 200)
    return marked_png(png_bytes(Painter(size, scale=1.4).boards(snapshot)), PICTURE.noun)


def json_number(value: float | None) -> float | str | None:
    """Strict JSON has no infinity."""
    return value if value is None or math.isfinite(value) else str(value)


def print_json(data: dict[str, Any]) -> None:
    # As bytes, because JSON is UTF-8 whatever the console's encoding is.
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(data) + b"\n")


def printable(text: str) -> str:
    """A level's words, with nothing that a terminal would take for a command."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def maze_tables(maze: "Maze", beliefs: "Beliefs", with_q: bool) -> dict[str, Any]:
    """`values`, `policy` and perhaps `q`, as rows with None where nobody can stand."""
    standing, columns = maze.grid.standing.tolist(), maze.grid.shape[1]

    def rows(cells: list[Any]) -> list[list[Any]]:
        cells = [cell if stands else None for cell, stands in zip(cells, standing, strict=True)]
        return [cells[start : start + columns] for start in range(0, len(cells), columns)]

    names = [[name for bit, name in enumerate(maze.actions) if mask >> bit & 1] for mask in range(16)]
    tables = {
        "values": rows([json_number(value + 0.0) for value in beliefs.values().tolist()]),
        "policy": rows([names[mask] for mask in (beliefs.greedy() @ [1, 2, 4, 8]).tolist()]),
    }
    if with_q:
        tables["q"] = rows(
            [dict(zip(maze.actions, map(json_number, row), strict=True)) for row in beliefs.q.tolist()]
        )
    return tables


def print_maze(maze: "Maze", beliefs: "Beliefs", with_q: bool) -> None:
    if max(maze.grid.shape) > _LARGEST_PRINTED:
        print("The maze is too large to print; use --json or --picture.\n")
        return
    known, grid = beliefs.known(), maze.grid

    def show(heading: str, texts: list[str]) -> None:
        cells = [
            (text if known[cell] else "?") if grid.standing[cell] else chr(grid.symbols[cell])
            for cell, text in enumerate(texts)
        ]
        width, columns = max(map(len, cells)) + 1, grid.shape[1]
        width += (width + 1) * columns <= shutil.get_terminal_size().columns
        print(heading)
        for start in range(0, len(cells), columns):
            print("".join(cell.rjust(width) for cell in cells[start : start + columns]))
        print()

    show("Values", column(beliefs.values().tolist()))
    show(
        "Best moves",
        [
            "".join(arrow for arrow, best in zip(_ARROWS, row, strict=True) if best)
            for row in beliefs.greedy()
        ],
    )
    for action, name in enumerate(maze.actions if with_q else ()):
        show(
            f"{'Preference' if beliefs.stochastic else 'Q'} for {name}",
            column(beliefs.q[:, action].tolist()),
        )


def print_summary(lines: dict[str, str]) -> None:
    width = max(map(len, lines))
    for label, text in lines.items():
        print(f"{label:{width}}  {printable(text)}", flush=True)  # before any notice about it
