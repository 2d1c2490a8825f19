"""`qarcade template`: a file to begin your own agent from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.cli.options import add_force


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, default="mine.py", help="default mine.py"
    )
    add_force(parser, "replace FILE if it exists")


def run(args: Namespace) -> None:
    from game.cli.delivery import Delivery
    from game.files.outputs import SCRIPT
    from game.files.own_agent import template

    with Delivery(args, {SCRIPT: args.file}) as delivery:
        if delivery.write(SCRIPT, template):
            print(f"Wrote {args.file}. Watch it learn with: qarcade noisy-maze --agent {args.file}")
