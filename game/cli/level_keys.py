"""A level's own keys, such as `slip` or `pole_length`, as flags."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

_PREFIX = "level."  # of a key's name among the arguments
_NUMBER = re.compile(r"-?\.?\d[\d_.]*(e[-+]?\d+)?", re.IGNORECASE)


def add_level_keys(parser: ArgumentParser) -> None:
    parser.add_argument_group(
        "level keys (they override the level's own)",
        "Each key of a level file is a flag, as in --slip 0.2, --step-reward -1, --start anywhere or "
        "--pole-length 2. With a number after it, --force is the cart-pole's push.",
    )
    parser.set_defaults(declare_more=_declare_keys)


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    """Flags that take time to list, as keys do by loading every world, are declared only when needed."""
    if not (declare_more := parser.get_default("declare_more")):
        return parser.parse_args(words)
    if declare_more is _declare_keys:
        words = [_unshared(word, after) for word, after in zip(words, [*words[1:], ""], strict=False)]
    args, unknown = parser.parse_known_args(words)
    if not unknown:
        return args
    declare_more(parser)
    return parser.parse_args(words)


def _declare_keys(parser: ArgumentParser) -> None:
    from game.api.settings import all_keys, flag

    for name, default in all_keys().items():
        parser.add_argument(
            flag("level_force" if name == "force" else name),
            dest=_PREFIX + name,
            action=BooleanOptionalAction if isinstance(default, bool) else "store",
        )


def _unshared(word: str, after: str) -> str:
    """`--force` alone replaces files, but it is also a level's key."""
    with_value = word.startswith("--force=") or (word == "--force" and _NUMBER.fullmatch(after))
    return word.replace("--", "--level-", 1) if with_value else word


def given_keys(args: Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(args).items() if value is not None}
    return {name.removeprefix(_PREFIX): value for name, value in given.items() if name.startswith(_PREFIX)}
