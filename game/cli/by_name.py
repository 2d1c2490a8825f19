"""What `solve` and `train` print of an MDP whose states have names."""

from typing import Any

import numpy as np

from game.cli.digits import column, json_number, printable
from game.worlds.listing import Listing
from game.worlds.problem import Problem

_MOST_PRINTED, _PRINTED_OF_MORE = 120, 20  # states
_MOST_ACTIONS = 8  # on a line


def named_tables(problem: Problem, listing: Listing, with_q: bool) -> dict[str, Any]:
    states = list(map(problem.state_name, range(len(listing.values))))
    values = map(json_number, (listing.values + 0.0).tolist())
    policy: dict[str, list[str]] = {name: [] for name in states}
    best = np.flatnonzero(listing.best)
    for state, name in zip(listing.state[best].tolist(), listing.action_names(best), strict=True):
        policy[states[state]].append(name)
    tables = {"values": dict(zip(states, values, strict=True)), "policy": policy}
    if not with_q:
        return tables
    q: dict[str, dict[str, Any]] = {name: {} for name in states}
    names = listing.action_names(np.arange(len(listing.q)))
    for state, name, value in zip(listing.state.tolist(), names, (listing.q + 0.0).tolist(), strict=True):
        q[states[state]][name] = json_number(value)
    return tables | {"q": q}


def print_listing(problem: Problem, listing: Listing, with_q: bool, ranked: str = "Best") -> None:
    """A line for each state. Of many, a sample that begins with starts."""
    from rich.cells import cell_len

    count = len(listing.values)
    states = list(range(count))
    if count > _MOST_PRINTED:
        starts = problem.starts[: 3 * (len(problem.starts) <= 3)].tolist()
        spread = np.linspace(0, count - 1, _PRINTED_OF_MORE).astype(int).tolist()
        states = list(dict.fromkeys(starts + spread))
    lines = [["State", "Value", f"{ranked} actions", ("Preferences" if listing.stochastic else "Q") * with_q]]
    for state, value in zip(states, column(listing.values[states].tolist()), strict=True):
        own = np.arange(*listing.state.searchsorted((state, state + 1)))
        highest = np.sort(own[np.argsort(-listing.q[own], kind="stable")[:_MOST_ACTIONS]])
        best = own[listing.best[own]]
        numbers = zip(listing.action_names(highest), column(listing.q[highest].tolist()), strict=True)
        cells = [
            value,
            _joined(listing.action_names(best[:_MOST_ACTIONS]), len(best)) if len(own) else "(terminal)",
            _joined([f"{name}: {q}" for name, q in numbers], len(own)) * with_q,
        ]
        lines.append(
            [problem.state_name(state), *(cells if listing.known[state] else ["?", "(never tried)", ""])]
        )
    lines = [list(map(printable, line)) for line in lines]
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        print(f"{line[0]}{gaps[0]}  {gaps[1]}{line[1]}  {line[2]}{gaps[2]}  {line[3]}".rstrip())
    if len(states) < count:
        print(f"These are {len(states)} of {count:,} states; --json gives them all.")
    print()


def _joined(shown: list[str], count: int) -> str:
    return ", ".join(shown) + f" and {count - len(shown):,} more" * (count > len(shown))
