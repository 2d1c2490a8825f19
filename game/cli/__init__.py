"""The `qarcade` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import os
import re
import sys
from importlib import import_module
from typing import Any, NoReturn

from agents.support.errors import InputError
from game.cli.endings import ending_like_ctrl_c, explain, explain_interruption
from game.cli.level_keys import parse

COMMANDS = {
    "levels": "list the built-in levels, the puzzles and your own levels",
    "solve": "print the exact values and best actions of a maze or any finite MDP",
    "train": "train an agent without a window",
    "compare": "compare agents or settings over many seeds",
    "exercises": "list the exercises",
    "template": "write a Python file to begin an exercise, or your own agent, from",
    "check": "mark solutions to an exercise, or answers to a puzzle",
    "convert": "turn another tool's map into a level",
    "demo": "play a demo, or export it as a video or a table",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Values that argparse would take for flags: -1e3, and legends such as "-1=wall" or "-=floor".
        self._negative_number_matcher = re.compile(r"-\.?\d|-=")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def main(argv: list[str] | None = None) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # the banner would spoil --json
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # Windows would give a file or a pipe its old code page, which has no arrows and no γ.
            reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    status = None
    try:
        with ending_like_ctrl_c():
            status = _dispatch(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)  # there is no sys.stdout to flush under pythonw
    except KeyboardInterrupt as interruption:
        return explain_interruption(interruption)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again while it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        return explain(error)
    return status or 0


def _dispatch(words: list[str]) -> int | None:
    """Returns the exit status, if the command has one of its own."""
    if words and words[0] in COMMANDS:
        name, *words = words
        parser = _Parser(f"qarcade {name}", description=COMMANDS[name].capitalize() + ".")
    else:
        name = "play"
        listing = "\n".join(f"  {command:11}{about}" for command, about in COMMANDS.items())
        parser = _Parser(
            "qarcade",
            "qarcade [LEVEL] [options]\n       qarcade COMMAND --help",
            f"Watch an agent learn, change its world, and play against it.\n\ncommands:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    # An abbreviation in a course script would break as soon as a second flag began the same way.
    parser.allow_abbrev = False
    command = import_module(f"{__name__}.{name}")
    command.add_arguments(parser)
    return command.run(parse(parser, words))
