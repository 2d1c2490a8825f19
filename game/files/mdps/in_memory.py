"""An MDP that a Python caller holds: as matrices, dense or scipy's sparse ones, or as rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.files.mdps.arrays import table_of
from game.files.mdps.imported import Imported, imported
from game.worlds.finite.table.transitions import check_count, from_rows


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


class _Held:
    """An array, or a sparse matrix for each action. Neither is copied whole, since P is mostly zeros."""

    def __init__(self, name: str, given: Any) -> None:
        listed = isinstance(given, list | tuple) or (
            getattr(given, "dtype", 0) == np.object_ and given.ndim == 1
        )
        self._sparse = bool(listed and len(given) and all(map(is_sparse, given)))
        try:
            if self._sparse:
                self._entries: Any = [matrix.tocsr() for matrix in given]
                (inner,) = {matrix.shape for matrix in given}
                self.shape: tuple[int, ...] = (len(given), *inner)
            else:
                self._entries = np.asarray(
                    list(given) if listed else given.toarray() if is_sparse(given) else given
                )
                self.shape = self._entries.shape
        except ValueError:
            raise InputError(f"{name} has parts of different sizes") from None
        for part in self._entries if self._sparse else [self._entries]:
            if part.dtype.kind not in "biuf":
                raise InputError(f"{name} must hold numbers, not {part.dtype} values")

    def nonzero(self) -> tuple[list[Ints], Floats]:
        check_count(
            sum(
                each.count_nonzero() if self._sparse else int(np.count_nonzero(each))
                for each in self._entries
            )
        )
        found = [np.array(matrix.nonzero(), np.int32) for matrix in self._entries]
        action = np.repeat(np.arange(len(found), dtype=np.int32), [each.shape[1] for each in found])
        state, next_state = np.concatenate(found, axis=1)
        order = np.lexsort((next_state, action, state))
        where: list[Ints] = [action[order], state[order], next_state[order]]
        return where, self.at(*where)

    def at(self, *where: Ints) -> Floats:
        if not self._sparse:
            return self._entries[where].astype(np.float64)
        found = np.empty(len(where[0]))
        for action in np.unique(where[0]):
            own = where[0] == action
            found[own] = np.ravel(self._entries[action][where[1][own], where[2][own]])
        return found


def from_matrices(chances: Any, rewards: Any) -> Imported:
    if np.isscalar(rewards):
        raise InputError(f"R is {rewards!r}, and not an array; give a discount as gamma=")
    table, notes = table_of(_Held("P", chances), _Held("R", rewards), every_action=True)
    return imported(table, "arrays P and R", notes=notes)


def from_listed_rows(rows: Sequence[Any]) -> Imported:
    check_count(len(rows))
    return imported(
        from_rows([tuple(row) if isinstance(row, list | np.ndarray) else row for row in rows]), "rows"
    )
