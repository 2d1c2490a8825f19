"""Arguments that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from game.api import limits
from game.cli.level_keys import given_keys

# Everything else is imported on use, so that --help answers at once.
if TYPE_CHECKING:
    from game.files.levels import Opened
    from game.worlds.level import Level


def notice(text: str) -> None:
    print(text, file=sys.stderr)


def whole(low: int, high: int) -> Callable[[str], int]:
    """An argument type that also takes 1e6 and 1_000_000."""

    def parse(text: str) -> int:
        from game.api.settings import as_number

        value = as_number(text)
        if isinstance(value, str) or not low <= value <= high or value != int(value):
            raise ArgumentTypeError(f"must be a whole number from {low:,} to {high:,}, not {text}")
        return int(value)

    return parse


def add_level(parser: ArgumentParser, optional: bool = False) -> None:
    about = "a built-in name, one of your own levels, a level, map or MDP file, or gym:NAME"
    parser.add_argument("level", metavar="LEVEL", nargs="?" if optional else None, help=about)
    parser.add_argument("--format", metavar="NAME", help="the map's format, where it cannot be told")
    about = 'what a map\'s symbols mean, as in "X=wall,o=floor,A=start,B=goal,2=pit,7=-5"'
    parser.add_argument("--legend", metavar="TEXT", help=about)


def add_theme(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--theme", choices=("light", "dark"), default=default, help=f"of the figure; default {default}"
    )


def add_force(parser: ArgumentParser, about: str = "let an output replace a file of another kind") -> None:
    parser.add_argument("--force", action="store_true", help=about)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole(*limits.SEED), metavar="S", help="default 0")


def add_agent(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", metavar="NAME|FILE.py", help="a built-in method, or your own agent")


def add_settings(parser: ArgumentParser, only: tuple[str, ...] | None = None) -> None:
    from agents.catalogue import Settings
    from agents.support.declare import helps, knobs
    from game.api.settings import flag

    group = parser.add_argument_group("agent settings (they override the level's [agent] table)")
    about = "evaluate this policy: random, a saved agent, a maze drawn in ^>v<, or a CSV; optimal for none"
    group.add_argument("--policy", metavar="random|FILE", help=about)
    for name, about in helps(Settings).items():
        if only and name not in only:
            continue
        if knob := knobs(Settings).get(name):
            group.add_argument(flag(name), metavar="N" if knob.whole else "X", help=about)
        else:
            group.add_argument(flag(name), action=BooleanOptionalAction, help=about)


def mention_settings(parser: ArgumentParser) -> None:
    """For help that leaves their list to `train`. They are declared only if one may have been typed."""
    parser.epilog = (
        "Agent settings, such as --gamma 0.9, --alpha 0.5, --epsilon 0.1 or --policy random,\n"
        "work here too. `qarcade train --help` lists them."
    )
    parser.set_defaults(policy=None, declare_more=add_settings)


def given_settings(args: Namespace) -> dict[str, Any]:
    from agents.catalogue import Settings
    from agents.support.declare import helps

    return {name: value for name in helps(Settings) if (value := getattr(args, name, None)) is not None}


def given_flags(args: Namespace) -> dict[str, Any]:
    return given_keys(args) | given_settings(args)


def opened(args: Namespace, found: "Opened | None" = None) -> "Opened":
    """The level that the arguments name, unless it is `found` already, with their settings applied."""
    from dataclasses import replace

    from game.api.settings import with_policy_named, with_settings
    from game.files.levels import open_level

    found = found or open_level(args.level, args.format, args.legend)
    for note in found.notes:
        notice(f"{args.level}: {note}")
    level = with_settings(found.level, given_flags(args))
    return replace(found, level=with_policy_named(level, getattr(args, "policy", None)))


def policy_name(level: "Level", args: Namespace) -> str:
    from game.files.storage import readable

    known = {"": "optimal", "random": "random"}
    return known.get(level.agent.policy) or readable(args.policy or "the level's own")
