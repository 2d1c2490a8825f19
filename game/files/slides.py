"""Slides, which are sealed like saved agents and hold one or two of them; and folders to present."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from agents.support.errors import InputError
from game.files.demos.collection import DEMO_SUFFIX
from game.files.demos.records import decoded, encoded
from game.files.levels import LEVEL_SUFFIX
from game.files.packing import Packed, Versioned, pack, sealed, unpack, unsealed
from game.files.saved_agents import AGENT_SUFFIX, agent_bytes, checkpoint_from
from game.files.storage import begins_with, blaming, folder, read_bytes, write_new
from game.play.slides.checks import check_screen
from game.play.slides.slide import Screen, Slide
from game.worlds.catalogue import world_of

SLIDE_SUFFIX = ".slide"
SLIDE_FORMAT = 1
SIGNATURE = b"Qarcade slide\n"
_PRESENTED = (SLIDE_SUFFIX, LEVEL_SUFFIX, DEMO_SUFFIX, AGENT_SUFFIX)
_LARGEST_FILE, _LARGEST_SCREEN = 1024 * 2**20, 2**20
_MOST_REPLAYED = 10**6  # transitions in a buffer


class _File(Versioned):
    agents: Annotated[tuple[bytes, ...], msgspec.Meta(min_length=1, max_length=2)]
    screen: msgspec.Raw
    tables: Annotated[dict[str, Packed], msgspec.Meta(max_length=32)]


def slide_bytes(slide: Slide) -> bytes:
    screen, tables = encoded(slide.screen), {name: pack(array) for name, array in slide.tables.items()}
    # One that would not open must be refused now, and not in the lecture.
    check_screen(replace(slide, screen=_screen_from(screen)))
    return sealed(
        SIGNATURE, _File(SLIDE_FORMAT, tuple(map(agent_bytes, slide.agents)), msgspec.Raw(screen), tables)
    )


def save_own_slide(title: str, slide: Slide) -> Path:
    """Among the user's slides, under a name that is free."""
    return write_new(folder("slides"), title, SLIDE_SUFFIX, slide_bytes(slide))


def next_number() -> int:
    """For a new slide of the user's to come after the others."""
    numbers = (re.match(r"[0-9]{1,6}", path.name) for path in folder("slides").glob("*"))
    return max((int(number[0]) for number in numbers if number), default=0) + 1


def is_slide(path: Path) -> bool:
    return path.suffix.lower() == SLIDE_SUFFIX or begins_with(path, SIGNATURE)


def read_slide(path: Path) -> Slide:
    with blaming(path):
        file = unsealed(read_bytes(path, _LARGEST_FILE), SIGNATURE, "a Qarcade slide", SLIDE_FORMAT, _File)
        screen, agents = _screen_from(bytes(file.screen)), list(map(checkpoint_from, file.agents))
        shape = world_of(agents[0].level).shape
        replayed = len(agents) * _MOST_REPLAYED
        limit = 24 * shape.rows * shape.actions + replayed * (8 * shape.width + 16)
        if sum(packed.size for packed in file.tables.values()) > limit:
            raise InputError("is damaged: its tables are too large for its level")
        return Slide(agents, screen, {name: unpack(packed, limit) for name, packed in file.tables.items()})


def _screen_from(data: bytes) -> Screen:
    if len(data) > _LARGEST_SCREEN:
        raise InputError(f"is damaged: what it says of the screen is over {_LARGEST_SCREEN // 2**20} MB")
    return decoded(data, Screen)


def natural_order(name: str) -> list[str | int]:
    """2 comes before 10, and case does not count."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def is_presented(name: str) -> bool:
    return not name.startswith(".") and name.lower().endswith(_PRESENTED)


def presented_in(parent: Path) -> list[Path]:
    """In order. Other files, such as a lecturer's notes, are passed over."""
    with blaming(parent):
        paths = [path for path in parent.iterdir() if is_presented(path.name) and os.path.isfile(path)]  # noqa: PTH113
        if not paths:
            raise InputError(f"is a folder with nothing to present: no {', '.join(_PRESENTED)} files")
    return sorted(paths, key=lambda path: (natural_order(path.stem), path.name))
