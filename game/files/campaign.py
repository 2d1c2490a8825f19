"""The built-in puzzles, in chapters."""

import tomllib
from dataclasses import dataclass
from functools import cache

from assets import ASSETS
from game.files.level_text import parse_level
from game.worlds.level import Level


@dataclass(frozen=True)
class Chapter:
    title: str
    about: str
    puzzles: tuple[str, ...]  # names, which `open_level` also takes


@cache
def chapters() -> tuple[Chapter, ...]:
    listed = tomllib.loads(ASSETS.joinpath("puzzles", "campaign.toml").read_text("utf-8"))["chapter"]
    return tuple(Chapter(each["title"], each["about"], tuple(each["puzzles"])) for each in listed)


def puzzle_names() -> tuple[str, ...]:
    return tuple(name for chapter in chapters() for name in chapter.puzzles)


@cache
def built_in_puzzle(name: str) -> Level:
    return parse_level(ASSETS.joinpath("puzzles", f"{name}.toml").read_text("utf-8"))
