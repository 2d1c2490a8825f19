"""`qarcade template`: a file to begin your own agent from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agents.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, default="mine.py", help="default mine.py"
    )


def run(args: Namespace) -> None:
    from game.files.own_agent import template
    from game.files.storage import blaming, check_writable, write_bytes

    path: Path = args.file
    with blaming(path, "written"):
        if path.suffix != ".py":
            raise InputError("must end in .py")
        if path.exists():
            raise InputError("already exists; choose another name")
    check_writable(path)
    write_bytes(path, template())
    print(f"Wrote {path}. Watch it learn with: qarcade noisy-maze --agent {path}")
