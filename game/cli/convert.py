"""`qarcade convert`: write another tool's map as a level."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agents.errors import InputError
from game.cli.options import add_level, opened
from game.files.storage import check_writable, refuse_existing


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("out", metavar="OUT.toml", type=Path, help="the level file to write")
    parser.add_argument("--force", action="store_true", help="replace OUT.toml if it exists")


def run(args: Namespace) -> None:
    from game.files.levels import LEVEL_SUFFIX, save_level

    # This also keeps swapped arguments from replacing the map.
    if args.out.suffix.lower() != LEVEL_SUFFIX:
        raise InputError(f"{args.out}: the name of a level file must end in {LEVEL_SUFFIX}")
    check_writable(args.out)
    if not args.force:
        refuse_existing(args.out)
    save_level(args.out, opened(args).level)
    print(f"Wrote {args.out}")
