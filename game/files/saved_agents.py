"""Saved agents: a signature line, a CRC-32 of the rest, then one MessagePack map."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec.structs import replace

from agents.agent import Method
from agents.support.errors import InputError
from agents.support.random_streams import MAX_SEED
from game.files.locks import locked
from game.files.packing import Packed, Versioned, pack, sealed, unpack, unsealed
from game.files.storage import (
    begins_with,
    blaming,
    folder,
    read_bytes,
    write_bytes,
    write_new,
    writing,
)
from game.play.training.checkpoint import Checkpoint
from game.play.training.curve import NO_BINS, Bins
from game.play.training.run import Run
from game.worlds.catalogue import data_of, level_from, world_of
from game.worlds.level import Level

AGENT_SUFFIX = ".agent"
AGENT_FORMAT = 1
SIGNATURE = b"Qarcade agent\n"
_LARGEST_FILE = 1024 * 2**20
_BYTES_A_PAIR = 256  # no method keeps more than this, in all, for one state and action
Count = Annotated[int, msgspec.Meta(ge=0, le=2**60)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _File(Versioned):
    level: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    steps: Count
    episodes: Count
    epsilon: Share
    alpha: Share
    arrays: dict[str, Packed]
    curve: Bins = NO_BINS


def save_agent(path: Path, checkpoint: Checkpoint) -> None:
    write_bytes(path, agent_bytes(checkpoint))


def save_own_agent(title: str, checkpoint: Checkpoint) -> Path:
    """Among the user's agents, under a name that is free."""
    return write_new(folder("agents"), title, AGENT_SUFFIX, agent_bytes(checkpoint))


def save_at_quit(agent: bytes) -> None:
    """The one before stays too, or a short look or a second window would cost a long training."""
    last, before = (folder("agents") / f"at-{when}-quit{AGENT_SUFFIX}" for when in ("last", "previous"))
    with locked("agents"), writing(last) as temporary:
        temporary.write_bytes(agent)
        with suppress(FileNotFoundError):
            last.replace(before)


def agent_bytes(checkpoint: Checkpoint) -> bytes:
    # Such a file would never load, and might replace one that does.
    if not all(np.isfinite(array).all() for array in checkpoint.arrays.values()):
        raise InputError("the agent was not saved, because its values have diverged; lower α or γ")
    arrays = {name: pack(array) for name, array in checkpoint.arrays.items()}
    numbers = checkpoint.seed, checkpoint.steps, checkpoint.episodes, checkpoint.epsilon, checkpoint.alpha
    # The last digits of a sum depend on how training was cut up, and one run should give one file.
    curve = replace(checkpoint.curve, sums=tuple(float(np.float32(each)) for each in checkpoint.curve.sums))
    return sealed(
        SIGNATURE, _File(AGENT_FORMAT, data_of(checkpoint.level, raw=True), *numbers, arrays, curve)
    )


def is_agent(path: Path) -> bool:
    return path.suffix.lower() == AGENT_SUFFIX or begins_with(path, SIGNATURE)


def load_agent(path: Path, seed: int | None = None, method: Method | None = None) -> Run:
    """The saved agent on its own level, ready to go on learning."""
    with blaming(path):
        return Run.resume(checkpoint_from(read_bytes(path, _LARGEST_FILE)), seed, method)


def level_of_agent(path: Path) -> Level:
    with blaming(path):
        return level_from(_parsed(read_bytes(path, _LARGEST_FILE)).level)


def _parsed(data: bytes) -> _File:
    return unsealed(data, SIGNATURE, "a saved Qarcade agent", AGENT_FORMAT, _File)


def checkpoint_from(data: bytes) -> Checkpoint:
    file = _parsed(data)
    level = level_from(file.level)
    shape = world_of(level).shape
    limit = shape.rows * shape.actions * _BYTES_A_PAIR + 4096
    if sum(packed.size for packed in file.arrays.values()) > limit:
        raise InputError("is damaged: its tables are too large for its level")
    arrays = {name: unpack(packed, limit) for name, packed in file.arrays.items()}
    return Checkpoint(
        level, file.seed, file.steps, file.episodes, file.epsilon, file.alpha, arrays, file.curve
    )
