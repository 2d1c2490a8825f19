"""Each state's value, best actions and action values, as a table for a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO, TextIOWrapper
from itertools import compress
from pathlib import Path

import numpy as np

from game.files.storage import as_text
from game.worlds.listing import Listing
from game.worlds.problem import Problem

MOST_COLUMNS = 250  # with more names of actions than this, each state and action gets a row
_HEADINGS = re.compile(
    r"state,(row,column,)?value,(best|likeliest)_actions(,action,(q|preference)|,(q|preference)\(.*\))?",
    re.DOTALL,
)
_WORDED = ("state", "best_actions", "likeliest_actions", "action")
_NUMBER = re.compile(r"[-+.\deinfa]*")


def values_csv(problem: Problem, listing: Listing, with_q: bool = True) -> bytes:
    """A state that was never visited has no numbers. The byte order mark tells Excel that it is UTF-8."""
    with TextIOWrapper(data := BytesIO(), encoding="utf-8", newline="") as file:
        file.write("\N{BYTE ORDER MARK}")
        csv.writer(file).writerows(_rows(problem, listing, with_q))
        file.flush()
        return data.getvalue()


def _rows(problem: Problem, listing: Listing, with_q: bool) -> Iterator[list[object]]:
    names, q = listing.action_names(np.arange(len(listing.q))), (listing.q + 0.0).tolist()
    best, values = listing.best.tolist(), (listing.values + 0.0).tolist()
    firsts = listing.state.searchsorted(np.arange(len(values) + 1)).tolist()
    columns, quantity = list(dict.fromkeys(names * with_q)), "preference" if listing.stochastic else "q"
    wide, grid = len(columns) <= MOST_COLUMNS, problem.is_grid
    headings = [as_text(f"{quantity}({name})") for name in columns] if wide else ["action", quantity]
    yield [
        "state",
        *(["row", "column"] * grid),
        "value",
        "best_actions" if with_q else "likeliest_actions",
        *headings,
    ]
    joined, known = (
        cache(lambda *chosen: as_text("; ".join(chosen)) if chosen else ""),
        listing.known.tolist(),
    )
    for state in np.flatnonzero(problem.standing).tolist() if grid else range(len(values)):
        own = slice(firsts[state], firsts[state + 1])
        start = [as_text(problem.state_name(state)), *(problem.observation_of(state) if grid else ())]
        start += [values[state], joined(*compress(names[own], best[own]))] if known[state] else [None, ""]
        numbers = dict(zip(names[own], q[own], strict=True)) if known[state] else dict.fromkeys(names[own])
        if wide:
            yield [*start, *map(numbers.get, columns)]
            continue
        for name, number in numbers.items() or [("", None)]:
            yield [*start, name and as_text(name), number]
            start[-1] = ""  # on every row, a state's ties would grow as the square of their number


def holds_values(path: Path) -> bool:
    """And nothing else: a note or a formula that was added in a spreadsheet is somebody's work."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            headings = next(rows := csv.reader(file), [])
            if not _HEADINGS.fullmatch(",".join(headings)):
                return False
            numeric = [heading not in _WORDED for heading in headings]
            return all(
                len(row) == len(headings) and _NUMBER.fullmatch("".join(compress(row, numeric)))
                for row in rows
            )
        except csv.Error:
            return False
