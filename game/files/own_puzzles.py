"""Puzzles that the user made or was sent, kept among their levels, and the answers to those they made."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from agents.support.errors import InputError
from game.files import library
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text
from game.files.levels import LEVEL_SUFFIX, Opened, open_file, own_paths, save_level
from game.files.storage import folder, write_bytes, write_new
from game.worlds.level import Level

_UNTITLED = "Puzzle"


def own_puzzles() -> list[Opened]:
    """Newest first. A file that cannot be read is Home's to report."""
    found = []
    for path in own_paths():
        with suppress(InputError):
            if (opened := open_file(path)).level.puzzle:
                found.append(opened)
    return found


def keep_puzzle(puzzle: Level) -> Opened:
    """Among the own levels, unless it is there already."""
    puzzle = puzzle.replace(title=puzzle.title.strip() or _UNTITLED)
    kept = next((opened for opened in own_puzzles() if opened.level == puzzle), None)
    return kept or library.save_as(puzzle, puzzle.title)


def write_to_send(level: Level, name: str) -> Path:
    return write_new(folder("exports"), name or _UNTITLED, LEVEL_SUFFIX, level_text(level).encode())


def _path_for(rules: Level, kind: str) -> Path:
    return _note_path(level_text(rules).encode(), kind)


def _note_path(about: bytes, kind: str) -> Path:
    return folder("settings") / kind / f"{hashlib.sha256(about).hexdigest()[:32]}{LEVEL_SUFFIX}"


def _origin_path(source: Path) -> Path:
    return _note_path(os.fsencode(source.resolve()), "origins")


def note_origin(source: Path, kept: Level) -> None:
    save_level(_origin_path(source), kept)


def kept_from(source: Path) -> Level | None:
    """The puzzle that was last kept from that file, as it was then."""
    with suppress(InputError):
        return open_file(_origin_path(source)).level
    return None


def save_proof(rules: Level, answer: Level) -> None:
    """The maker's answer is kept apart, so that no copy of the puzzle can give it away."""
    save_level(_path_for(rules, "solved"), answer)


def proof_of(rules: Level) -> Level | None:
    """The answer with which its maker solved a puzzle of exactly these rules."""
    with suppress(InputError):
        return open_file(_path_for(rules, "solved")).level
    return None


def note_received(rules: Level) -> None:
    write_bytes(_path_for(rules, "received"), b"")


def is_draft(puzzle: Level, rules: Level) -> bool:
    """Whether it was made here, and its maker has yet to solve it."""
    known = any(_path_for(rules, kind).exists() for kind in ("solved", "received"))
    return not known and puzzle not in map(built_in_puzzle, puzzle_names())
