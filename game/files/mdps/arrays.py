"""An .npz with `P` and `R` in pymdptoolbox's shapes. Arrays are read in pieces, since P is mostly zeros."""

import math
from collections.abc import Iterator
from typing import Protocol
from zipfile import ZipFile

import numpy as np

from agents.support.arrays import Array, Floats, Ints
from agents.support.errors import InputError
from game.files.maps.array import header_of
from game.files.mdps.imported import POMDP, Imported, checked_discount, imported, numbered_table
from game.worlds.finite.table.transitions import Columns, Transitions, check_count

_PIECE = 2**20  # entries
_MOST_ENTRIES = 2**32
_NAMES = {
    "P": ("p", "t", "transitions"),
    "R": ("r", "reward", "rewards"),
    "gamma": ("gamma", "discount"),
    "O": ("o", "z", "observations"),
}


class Entries(Protocol):
    shape: tuple[int, ...]

    def nonzero(self) -> tuple[list[Ints], Floats]:
        """Of P: by state, then action, then next state, however it was stored."""

    def at(self, *where: Ints) -> Floats: ...


class _Stored:
    def __init__(self, archive: ZipFile, member: str) -> None:
        self.name, self._file = member.removesuffix(".npy"), archive.open(member)
        self.shape, by_column, self._kind = header_of(self._file)
        self.order = "F" if by_column else "C"
        if self._kind.kind not in "biuf":
            held = "pickled objects, which could run code" if self._kind.hasobject else f"{self._kind} values"
            raise InputError(f"{self.name} holds {held}; save it as a dense array of numbers")
        if math.prod(self.shape) > _MOST_ENTRIES or min(self.shape, default=0) < 0:
            raise InputError(
                f"{self.name} has shape {self.shape}, which is too large; list its rows in a CSV"
            )

    def pieces(self) -> Iterator[tuple[int, Array]]:
        """Each with the place of its first entry."""
        size = math.prod(self.shape)
        for first in range(0, size, _PIECE):
            wanted = min(_PIECE, size - first) * self._kind.itemsize
            if len(data := self._file.read(wanted)) < wanted:
                raise InputError(f"{self.name} has been cut short")
            yield first, np.frombuffer(data, self._kind)

    def nonzero(self) -> tuple[list[Ints], Floats]:
        places, entries, count = [], [], 0
        for first, piece in self.pieces():
            found = np.flatnonzero(piece)
            check_count(count := count + len(found))
            places.append(found + first)
            entries.append(piece[found].astype(np.float64))
        where = np.unravel_index(np.concatenate(places), self.shape, self.order)  # type: ignore[call-overload]
        order = np.argsort(where[1] * self.shape[0] + where[0], kind="stable")
        return [index[order].astype(np.int32) for index in where], np.concatenate(entries)[order]

    def at(self, *where: Ints) -> Floats:
        places = np.ravel_multi_index(where, self.shape, order=self.order)  # type: ignore[call-overload]
        order = np.argsort(places, kind="stable")
        places, found = places[order], np.empty(len(places))
        for first, piece in self.pieces():
            low, high = places.searchsorted((first, first + len(piece)))
            found[order[low:high]] = piece[places[low:high] - first]
        return found


def is_npz(archive: ZipFile) -> bool:
    return any(name.endswith(".npy") for name in archive.namelist())


def read(archive: ZipFile) -> Imported:
    members = {name.removesuffix(".npy").lower(): name for name in archive.namelist()}
    found = {key: members[name] for key, names in _NAMES.items() for name in names[::-1] if name in members}
    if missing := [key for key in "PR" if key not in found]:
        held = ", ".join(name.removesuffix(".npy") for name in archive.namelist()[:10])
        hint = "save it with numpy.savez(file, P=P, R=R)"
        raise InputError(f"has no array called {' or '.join(missing)}, only {held}; {hint}")
    if "O" in found:
        raise InputError(f"the array {found['O'].removesuffix('.npy')} of observations makes this {POMDP}")
    try:
        return _read({key: _Stored(archive, member) for key, member in found.items()})
    except InputError:
        raise
    except Exception as error:  # zipfile passes on whatever its seeks and decompressors raise
        raise InputError(f"is a damaged .npz file ({str(error)[:80]})") from None


def _read(arrays: dict[str, _Stored]) -> Imported:
    table, notes = table_of(arrays["P"], arrays["R"])
    gamma = None
    if given := arrays.get("gamma"):
        if math.prod(given.shape) != 1:
            raise InputError(f"{given.name} must be one number")
        gamma = checked_discount(float(next(given.pieces())[1][0]), given.name)
    return imported(table, "arrays P and R", gamma, notes=notes)


def table_of(chances: Entries, rewards: Entries, every_action: bool = False) -> tuple[Transitions, list[str]]:
    """And notes on it. With `every_action`, one that is feasible nowhere keeps its column."""
    if len(shape := chances.shape) != 3 or shape[1] != shape[2] or 0 in shape:
        hint = "; P.transpose(1, 0, 2) would be" * (len(shape) == 3 and shape[0] == shape[2] != shape[1])
        raise InputError(f"P has shape {shape}, which is not (actions, states, states){hint}")
    actions, states, _ = shape
    if rewards.shape not in (shapes := ((states,), (states, actions), shape)):
        raise InputError(
            "R has shape {}, but with this P it must be {}, {} or {}".format(rewards.shape, *shapes)
        )
    (action, state, next_state), probability = chances.nonzero()
    reward = rewards.at(*((state,), (state, action), (action, state, next_state))[len(rewards.shape) - 1])
    columns = Columns(state, action, next_state, probability, reward, np.zeros(len(state), np.bool_))
    if len(rewards.shape) == 2 and (barred := np.isneginf(reward)).any():
        columns = Columns._make(column[~barred] for column in columns)
    table = numbered_table(
        states,
        columns,
        lambda row: f"P[{columns[1][row]}, {columns[0][row]}, {columns[2][row]}]",
        actions * every_action,
    )
    lacking = actions * states - int(table.action_counts.sum())
    notes = [f"{lacking:,} rows of P are all 0 or pay −∞, so those actions are not feasible"] * bool(lacking)
    return table, notes
