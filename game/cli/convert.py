"""`qarcade convert`: write another tool's map or MDP as a level."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.api.settings import warn_of_flaws
from game.cli.options import add_force, add_level, notice, opened


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("out", metavar="OUT.toml", type=Path, help="the level file to write")
    add_force(parser, "replace OUT.toml if it exists")


def run(args: Namespace) -> None:
    from game.api.inputs import files_read
    from game.cli.delivery import Delivery
    from game.files.level_text import level_text
    from game.files.outputs import LEVEL

    found = opened(args)
    with Delivery(args, {LEVEL: args.out}, files_read(args.level, found)) as delivery:
        warn_of_flaws(found.level, args.level, notice)
        if delivery.write(LEVEL, level_text(found.level).encode):
            print(f"Wrote {args.out}")
