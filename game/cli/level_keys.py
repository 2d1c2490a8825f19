"""A level's own keys, such as `slip` or `pole_length`, as flags."""

import re
import tomllib
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING, Any

import msgspec

from agents.support.errors import InputError

if TYPE_CHECKING:
    from game.worlds.level import Level

_PREFIX = "level."  # of a key's name among the arguments
_NUMBER = re.compile(r"-?\.?\d[\d_.]*(e[-+]?\d+)?", re.IGNORECASE)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_level_keys(parser: ArgumentParser) -> None:
    parser.add_argument_group(
        "level keys (they override the level's own)",
        "Each key of a level file is a flag, as in --slip 0.2, --step-reward -1, --start anywhere or "
        "--pole-length 2. With a number after it, --force is the cart-pole's push.",
    )
    parser.set_defaults(takes_level_keys=True)


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    """The keys are declared only if one may have been typed, since that loads every world."""
    if not parser.get_default("takes_level_keys"):
        return parser.parse_args(words)
    words = [_unshared(word, after) for word, after in zip(words, [*words[1:], ""], strict=False)]
    args, unknown = parser.parse_known_args(words)
    if not unknown:
        return args
    for name, default in all_keys().items():
        parser.add_argument(
            flag("level_force" if name == "force" else name),
            dest=_PREFIX + name,
            action=BooleanOptionalAction if isinstance(default, bool) else "store",
        )
    return parser.parse_args(words)


def _unshared(word: str, after: str) -> str:
    """`--force` alone replaces files, but it is also a level's key."""
    with_value = word.startswith("--force=") or (word == "--force" and _NUMBER.fullmatch(after))
    return word.replace("--", "--level-", 1) if with_value else word


def keys_of(kind: "type[Level]") -> dict[str, Any]:
    """With their defaults."""
    from game.worlds.level import Level

    fields = msgspec.structs.fields(kind)
    return {field.name: field.default for field in fields if field.name not in Level.__struct_fields__}


def all_keys() -> dict[str, Any]:
    from game.worlds.catalogue import WORLDS

    return {name: value for world in WORLDS.values() for name, value in keys_of(world.level_type).items()}


def given_keys(args: Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(args).items() if value is not None}
    return {name.removeprefix(_PREFIX): value for name, value in given.items() if name.startswith(_PREFIX)}


def with_key(level: "Level", name: str, value: Any) -> "Level":
    """`value` is a number, a bool, or text as it would stand in the level's file."""
    if name not in (keys := keys_of(type(level))):
        choices = ", ".join(map(flag, keys))
        raise InputError(f"{flag(name)} is not a key of a {level.world} level; choose from {choices}")
    knob = next((knob for knob in level.knobs() if knob.name == name), None)
    try:
        if knob and not str(value).startswith("{"):  # one number may stand for a table, as for `slip`
            if isinstance(value, str | bool) or not knob.low <= value <= knob.high:
                raise InputError(f"must be a number from {knob.low:,} to {knob.high:,}")
            return level.with_setting(name, value).cleaned()
        return level.with_key(name, _as_data(value))
    except InputError as error:
        raise InputError(f"{flag(name)} {value}: {str(error).removeprefix(f'{name} ')}") from None


def _as_data(value: Any) -> Any:
    if not (isinstance(value, str) and value.startswith(("[", "{"))):
        return value
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        raise InputError("is not a list or a table as TOML writes them") from None
