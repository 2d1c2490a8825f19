"""Levels to and from TOML."""

import tomllib

import tomli_w

from agents.errors import InputError
from game.worlds.catalogue import data_of, level_from
from game.worlds.level import Level


def parse_level(text: str) -> Level:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}") from None
    return level_from(data)


def level_text(level: Level) -> str:
    return tomli_w.dumps(data_of(level), multiline_strings=True)
