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
    from game.files.storage import blaming

    path: Path = args.file
    with blaming(path, "written"):
        if path.suffix != ".py":
            raise InputError("must end in .py")
        try:
            with path.open("xb") as file:
                file.write(template())
        except FileExistsError:
            raise InputError("already exists; choose another name") from None
    print(f"Wrote {path}. Watch it learn with: qarcade noisy-maze --agent {path}")
