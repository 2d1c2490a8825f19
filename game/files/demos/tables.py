"""Tables at a fraction of their size. Which actions are greedy, and which were never tried, stays exact."""

from dataclasses import replace

import numpy as np

from agents.support.arrays import Array, Floats, Ints, row_max
from agents.values.estimates import Estimates
from game.files.demos.schema import Table
from game.files.packing import Packed, pack, unpack
from game.play.demos.bounds import LARGEST, require
from game.play.demos.recorder import Row
from game.play.evaluation.measures import computed_estimates
from game.worlds.outline import Outline

# How many of a 32-bit float's 23 fraction bits are dropped.
_VALUE_BITS, _VISIT_BITS = 11, 16
DIGITS = 4  # about as many as that leaves of a value
_INFINITY = 0x7F800000
_MOST_VISITS = 2**60


def _codes(values: Array, dropped: int) -> Ints:
    """Whole numbers in the same order as the values: a float's bits, rounded, and given its sign."""
    sizes = np.abs(values)
    sizes = np.where(np.isfinite(sizes), np.minimum(sizes, LARGEST / 2), np.where(sizes > 0, np.inf, 0))
    codes = (sizes.astype(np.float32).view(np.int32) + (1 << dropped - 1)) >> dropped
    return np.where(values < 0, -codes, codes)


def _values(codes: Ints, dropped: int) -> Floats:
    sizes = np.abs(codes.astype(np.int64)) << dropped
    require(sizes.max(initial=0) <= _INFINITY, "a table's value")
    return np.copysign(sizes.astype(np.int32).view(np.float32), codes, dtype=np.float64)


def coarse(values: Array) -> Floats:
    """With low bits of zero, which compress to nothing."""
    return _values(_codes(values, _VALUE_BITS), _VALUE_BITS)


def _packed(codes: Ints) -> Packed:
    """Like bytes go together: the high ones hardly vary."""
    return pack(np.moveaxis(codes.astype("<i4", order="C")[..., None].view(np.uint8), -1, 0)[:3])


def _unpacked(packed: Packed, shape: tuple[int, ...], dropped: int) -> Floats:
    require(packed.dtype == "|u1" and packed.shape == (3, *shape), "a table's size")
    low, middle, high = unpack(packed, packed.size)
    return _values(high.view(np.int8).astype(np.int32) << 16 | middle.astype(np.int32) << 8 | low, dropped)


def table_of(estimates: Estimates) -> Table:
    q = estimates.q
    codes: Array = _codes(q, _VALUE_BITS)
    # A runner-up that rounds to a tie is put one step below the best.
    codes -= (codes == row_max(codes)[:, None]) & (q < row_max(q)[:, None])
    visits = None if estimates.computed else _packed(_codes(estimates.tries(), _VISIT_BITS))
    critic = None if estimates.critic is None else _packed(_codes(estimates.critic, _VALUE_BITS))
    initial = None if estimates.initial is None or estimates.initial.ndim else float(estimates.initial)
    return Table(_packed(codes), visits, critic, estimates.stochastic, initial)


def estimates_of(table: Table, bounds: Outline) -> Estimates:
    shape = bounds.rows, len(bounds.actions)
    q = _unpacked(table.q, shape, _VALUE_BITS)
    critic = None if table.critic is None else _unpacked(table.critic, shape[:1], _VALUE_BITS)
    if not bounds.counts:
        # Views average over tiles, which infinities of both signs would spoil.
        q, critic = q.clip(-LARGEST, LARGEST), None if critic is None else critic.clip(-LARGEST, LARGEST)
    if table.visits is None:
        return replace(computed_estimates(q, critic), stochastic=table.stochastic)
    visits = _unpacked(table.visits, shape, _VISIT_BITS)
    require(visits.min() >= 0 and visits.max() <= _MOST_VISITS, "a count of visits")
    initial = None if table.initial is None else coarse(np.array([table.initial])).reshape(())
    return Estimates(q, visits.astype(np.int64), None, critic, table.stochastic, initial)


def put_row(estimates: Estimates, row: Row) -> None:
    rows, actions = estimates.q.shape
    require(0 <= row.number < rows and len(row.q) == len(row.visits) == actions, "a table's row")
    require(min(row.visits) >= 0 and max(row.visits) <= _MOST_VISITS, "a count of visits")
    estimates.q[row.number] = _tame(row.q)
    if not estimates.computed:
        estimates.visits[row.number] = row.visits
    if estimates.critic is not None and row.value is not None:
        estimates.critic[row.number] = _tame(row.value)


def _tame(values: float | tuple[float, ...]) -> Floats:
    return np.where(np.isinf(values), values, np.clip(np.nan_to_num(values), -LARGEST, LARGEST))
