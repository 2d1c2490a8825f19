"""What `solve` and `train` print: a readable grid or list, or JSON."""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from functools import cache
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from game.cli.digits import column, json_number, printable
from game.cli.options import add_force, add_theme

if TYPE_CHECKING:
    from agents.values.estimates import Estimates
    from game.play.snapshot import Snapshot
    from game.worlds.problem import Problem

_LARGEST_PRINTED = 40  # cells a side


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    parser.add_argument("--q", action="store_true", help="also give each action's value")
    parser.add_argument("--picture", type=Path, metavar="FILE", help="save the board: .png, .svg or .pdf")
    add_theme(parser, "dark")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="save values, best actions and Q as a table")
    add_force(parser)


def picture_of(snapshot: "Snapshot", args: Namespace) -> bytes:
    from game.ui.export.figures import board_figure

    return board_figure(snapshot, args.picture.suffix, args.theme)


def print_json(data: dict[str, Any]) -> None:
    # As bytes, because JSON is UTF-8 whatever the console's encoding is.
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(data) + b"\n")


def state_tables(problem: "Problem", estimates: "Estimates", with_q: bool) -> dict[str, Any]:
    """`values`, `policy` and perhaps `q`, as rows with None where nobody can stand, or else by name."""
    from game.cli.by_name import named_tables

    if not problem.is_grid:
        return named_tables(problem, problem.listing(estimates), with_q)

    def rows(entries: list[Any]) -> list[list[Any]]:
        return problem.laid_out(entries, lambda symbol: None)

    # Each state's flags are read as one string of bytes, of which there are few kinds.
    names = cache(lambda best: list(compress(problem.actions, best)))
    tables = {
        "values": rows([json_number(value + 0.0) for value in estimates.values().tolist()]),
        "policy": rows(
            list(map(names, estimates.greedy().view(f"V{len(problem.actions)}").ravel().tolist()))
        ),
    }
    if with_q:
        tables["q"] = rows(
            [dict(zip(problem.actions, map(json_number, row), strict=True)) for row in estimates.q.tolist()]
        )
    return tables


def print_states(problem: "Problem", estimates: "Estimates", with_q: bool, ranked: str = "Best") -> None:
    from game.cli.by_name import print_listing

    if not problem.is_grid:
        print_listing(problem, problem.listing(estimates), with_q, ranked)
        return
    known = estimates.known().tolist()
    board = problem.laid_out(known, lambda symbol: False)
    if max(len(board), len(board[0])) > _LARGEST_PRINTED:
        print("The maze is too large to print; use --json or --picture.\n")
        return

    def show(heading: str, texts: list[str]) -> None:
        rows = problem.laid_out([text if seen else "?" for text, seen in zip(texts, known, strict=True)], str)
        width = max(len(cell) for row in rows for cell in row) + 1
        width += (width + 1) * len(rows[0]) <= shutil.get_terminal_size().columns
        print(heading)
        for row in rows:
            print("".join(cell.rjust(width) for cell in row))
        print()

    show("Values", column(estimates.values().tolist()))
    show(f"{ranked} moves", ["".join(compress(problem.action_marks, best)) for best in estimates.greedy()])
    for action, name in enumerate(problem.actions if with_q else ()):
        show(
            f"{'Preference' if estimates.stochastic else 'Q'} for {name}",
            column(estimates.q[:, action].tolist()),
        )


def print_summary(lines: dict[str, str]) -> None:
    width = max(map(len, lines))
    for label, text in lines.items():
        print(f"{label:{width}}  {printable(text)}", flush=True)  # before any notice about it
