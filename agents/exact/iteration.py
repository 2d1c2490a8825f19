"""Solves V = r + P·V by sweeps, for chains so tangled that elimination would fill in.

V is the sum of the rewards that are expected on each step. In a tangled chain, the reward of step k and the
chance of ending on step k soon have nearly one ratio in every state. The least and the greatest ratio, times
the chance of getting that far, bound all the rest of the sum (after MacQueen, 1966). So the work depends on
how soon the chain forgets where it began, and not on γ or on the length of an episode.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from agents.exact.elimination import CANCELS, Chain
from agents.exact.graph import Graph, Heartbeat, leading_to, links_into
from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import kernel, unsigned

_PRECISION = 1e-14  # as a share of a state's value with losses counted as gains
_SLICE = 20_000_000  # terms handled between reports
_TURN = 150  # sweeps before the first pause; most tangled chains need fewer
_REWARD, _TURNOVER, _ENDING, _GOING = range(4)


class _Rows(NamedTuple):
    """State s moves on by terms first[s] to first[s + 1]."""

    first: Ints
    onward: Ints
    chance: Floats


def iterated(chain: Chain, most_sweeps: int, report: Heartbeat) -> Iterator[Floats | None]:
    """None after each slice of work, and last the values, unless they never settle."""
    links, states = links_into(chain.graph), len(chain.reward)

    def reaching(targets: Bools) -> Bools:
        found = np.zeros(states, np.bool_)
        found[leading_to(links, np.flatnonzero(targets))] = True
        return found

    idle = ~reaching(chain.turnover > 0)
    trapped = ~reaching(idle | (chain.ending > 0))
    gaining = np.zeros(states, np.bool_)
    if trapped.any():
        # A trap's rewards, averaged over enough steps, have the sign of what it gains for ever.
        rows, mean = _rows_of(chain, trapped)[0], np.stack([chain.reward, chain.turnover])
        for _ in range(most_sweeps // 16):
            pays = mean[0] > CANCELS * mean[1]
            gaining, losing = ~reaching(~trapped | ~pays), ~reaching(~trapped | pays)
            if reaching(gaining | losing)[trapped].all():
                break
            _average(rows, mean, np.empty(states), 16)
            yield None
        else:
            return
    infinite = reaching(trapped)
    for values in _summed(chain, ~idle & ~infinite, most_sweeps, report):
        if values is not None:
            values[infinite] = np.where(reaching(gaining), np.inf, -np.inf)[infinite]
        yield values


def _rows_of(chain: Chain, kept: Bools) -> tuple[_Rows, Floats]:
    """The moves from one kept state to another, and each state's chance of a move to any other."""
    terms = np.count_nonzero(chain.graph.usable)
    rows = _Rows(np.zeros(len(kept) + 1, np.uint32), np.empty(terms, np.uint32), np.empty(terms))
    leaving = np.zeros(len(kept))
    _gather(chain.graph, chain.chance, kept, rows, leaving)
    return rows, leaving


def _summed(chain: Chain, kept: Bools, most_sweeps: int, report: Heartbeat) -> Iterator[Floats | None]:
    """Of states that are sure to end, or to reach one that is not kept and so is worth 0."""
    rows, leaving = _rows_of(chain, kept)
    first = np.stack([chain.reward, chain.turnover, chain.ending + leaving, np.zeros(len(kept))], axis=1)
    first[~kept] = 0.0
    step, total, values = np.zeros_like(first), np.zeros_like(first), np.empty(len(kept))
    step[:, _GOING] = kept
    _begin(rows, first, step, total)
    sweeps = min(max(_SLICE // (int(rows.first[-1]) + len(kept)), 1), _TURN)
    for done in range(sweeps, most_sweeps, sweeps):
        if _sweep(rows, step, total, values, sweeps):
            yield values
            return
        if done >= _TURN:
            yield None
        else:
            report()


@kernel
def _gather(graph: Graph, chance: Floats, kept: Bools, rows: _Rows, leaving: Floats) -> None:
    filled = 0
    for state in range(len(kept)):
        for outcome in range(graph.first_outcome[state], graph.first_outcome[state + 1]):
            landing = graph.next_state[outcome]
            if graph.usable[outcome] and kept[state] and landing != state:
                if kept[landing]:
                    rows.onward[filled], rows.chance[filled] = landing, chance[outcome]
                    filled += 1
                else:
                    leaving[state] += chance[outcome]
        rows.first[state + 1] = filled


@kernel
def _average(rows: _Rows, mean: Floats, moves: Floats, sweeps: int) -> None:
    """All states move halfway to the mean of where they lead. The half keeps a cycle from swinging."""
    for _ in range(sweeps):
        for kind in range(len(mean)):
            for state in range(len(moves)):
                moves[state] = 0.0
                for term in range(rows.first[state], rows.first[state + 1]):
                    moves[state] += rows.chance[term] * (mean[kind, rows.onward[term]] - mean[kind, state])
            for state in range(len(moves)):
                mean[kind, state] += moves[state] / 2


@kernel
def _begin(rows: _Rows, first: Floats, step: Floats, total: Floats) -> None:
    """The first sweep. It divides by the chance of moving on, which sums over every stay in a state."""
    for state in range(len(step)):
        moving = first[state, _ENDING]
        for term in range(rows.first[state], rows.first[state + 1]):
            moving += rows.chance[term]
        for kind in range(4):
            total[state, kind] = first[state, kind] / moving if moving else 0.0
        for term in range(rows.first[state], rows.first[state + 1]):
            rows.chance[term] /= moving
            for kind in range(4):
                total[state, kind] += rows.chance[term] * step[rows.onward[term], kind]
        for kind in range(4):
            step[state, kind] = total[state, kind]


@kernel
def _sweep(rows: _Rows, step: Floats, total: Floats, values: Floats, sweeps: int) -> bool:
    """In place, which only makes a step of the chain longer. True once `values` are within the precision."""
    for _ in range(sweeps):
        low, high, largest, surest = np.inf, -np.inf, 0.0, 1.0
        for state in range(len(step)):
            reward = turnover = ending = going = 0.0
            for term in range(rows.first[state], rows.first[state + 1]):
                chance, onward = rows.chance[unsigned(term)], rows.onward[unsigned(term)]
                reward += chance * step[onward, _REWARD]
                turnover += chance * step[onward, _TURNOVER]
                ending += chance * step[onward, _ENDING]
                going += chance * step[onward, _GOING]
            step[state, _REWARD], step[state, _TURNOVER] = reward, turnover
            step[state, _ENDING], step[state, _GOING] = ending, going
            total[state, _REWARD] += reward
            total[state, _TURNOVER] += turnover
            if ending:
                low, high = min(low, reward / ending), max(high, reward / ending)
            elif reward:
                low, high = -np.inf, np.inf
            largest, surest = max(largest, total[state, _TURNOVER]), min(surest, 1 - going)
        # Where the ratios never agree, as in a cycle, no state is worth more than this.
        most = largest / surest if surest > 1e-6 else np.inf
        low, high = (max(low, -most), min(high, most)) if low <= high else (-most, most)
        settled = True
        for state in range(len(step)):
            going = step[state, _GOING]
            rest, doubt = (going * (low + high) / 2, going * (high - low)) if going else (0.0, 0.0)
            if not doubt <= _PRECISION * (total[state, _TURNOVER] + abs(rest)) < np.inf:
                settled = False
                break
            values[state] = total[state, _REWARD] + rest
        if settled:
            return True
    return False
