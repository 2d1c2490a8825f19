"""What is kept of an agent when it is saved or copied."""

from dataclasses import dataclass

import numpy as np

from agents.arrays import Array
from agents.errors import InputError
from agents.method import Agent, Kept
from agents.table import Table
from game.play.parts import parts_of
from game.worlds.level import Level


@dataclass(frozen=True)
class Trained:
    level: Level
    seed: int
    steps: int
    episodes: int
    epsilon: float
    alpha: float
    arrays: dict[str, Array]


def arrays_of(agent: Agent) -> dict[str, Array]:
    """All that it has learned, by the names that saved agents use. These are not copies."""
    arrays = _table_arrays(agent)
    for name, part in agent._asdict().items():
        if isinstance(part, Kept):
            arrays |= {f"{name}.{key}": array for key, array in part.saved().items()}
    return arrays


def _table_arrays(agent: Agent) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for name, table in parts_of(agent, Table).items():
        if table is agent.table or table.q is not agent.table.q:
            arrays[f"{name}.q"] = table.q
        arrays[f"{name}.visits"] = table.visits
    return arrays


def completed(saved: dict[str, Array]) -> dict[str, Array]:
    """Monte Carlo's count of returns is optional in a saved agent. Its visits are the next best."""
    return {"returns.visits": saved["table.visits"]} | saved if "table.visits" in saved else saved


def check_arrays(saved: dict[str, Array], wanted: dict[str, Array]) -> None:
    """Kernels check no bounds, so nothing may be loaded that is unlike the array it replaces."""
    for name, like in wanted.items():
        array = saved.get(name)
        if array is None or (array.shape, array.dtype) != (like.shape, like.dtype):
            raise InputError(f"its table {name} does not fit its level")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise InputError(f"its table {name} holds something that is not a number")
        if name.endswith("visits") and (array < 0).any():
            raise InputError(f"its table {name} holds a negative count")
        if name.endswith("visits") and (array > 2**56).any():  # sums of them would overflow
            raise InputError(f"its table {name} holds a count that is too large")


def restore(agent: Agent, saved: dict[str, Array]) -> None:
    """The reverse of `arrays_of`, for checked arrays."""
    for name, array in _table_arrays(agent).items():
        array[:] = saved[name]
    for name, part in agent._asdict().items():
        if isinstance(part, Kept):
            part.restore({key: saved[f"{name}.{key}"] for key in part.saved()})
