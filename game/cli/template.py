"""`qarcade template`: a file to begin an exercise, or your own agent, from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.cli.options import add_force


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, default="mine.py", help="default mine.py"
    )
    parser.add_argument(
        "--exercise", metavar="NAME", help="write its task and a stub; see `qarcade exercises`"
    )
    add_force(parser, "replace FILE if it exists")


def run(args: Namespace) -> None:
    from game.cli.delivery import Delivery
    from game.files.outputs import SCRIPT
    from game.files.own_agent import template
    from game.files.solutions import stub_of
    from game.play.exercises.catalogue import exercise_named

    if args.exercise is None:
        text, next_step = template(), f"Watch it learn with: qarcade noisy-maze --agent {args.file}"
    else:
        text = stub_of(exercise_named(args.exercise))
        next_step = f"Its task is at the top. Mark it with: qarcade check {args.exercise} {args.file}"
    with Delivery(args, {SCRIPT: args.file}) as delivery:
        if delivery.write(SCRIPT, lambda: text):
            print(f"Wrote {args.file}. {next_step}")
