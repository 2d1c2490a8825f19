"""The number that an overlay gives each state, and the colour scale for it."""

from dataclasses import dataclass

import numpy as np

from agents.support.arrays import Bools, Floats, row_max, row_sum
from agents.values.estimates import Appraisal, Estimates, Rows, softmax
from game.play.snapshot import Snapshot
from game.ui.colour_maps import ERRORS, VALUES, VISITS, Scale, finite_range
from game.ui.numbers import briefs, count
from game.ui.overlays import fill_of

_SAMPLE = 16_000  # entries that the scale of a big table is taken from


@dataclass(frozen=True)
class Fill:
    name: str
    estimates: Estimates
    exact: Floats | None
    scale: Scale
    negligible: float = 0.0  # an error below this reads as none

    def appraise(self, cells: Rows) -> Appraisal:
        return _appraise(self.name, self.estimates, self.exact, cells)

    def texts(self, numbers: Floats) -> list[str]:
        if self.name == "visits":
            return [count(number, 1000) for number in numbers.tolist()]
        largest = max(abs(self.scale.low), abs(self.scale.high))
        if self.negligible:
            numbers = np.where(numbers < self.negligible, 0.0, numbers)
        return briefs(numbers.tolist(), largest)


def per_action(estimates: Estimates, cells: Rows) -> Floats:
    """Q, or for a policy-based agent each action's probability."""
    return softmax(estimates.q[cells]) if estimates.stochastic else estimates.q[cells]


def _appraise(name: str, estimates: Estimates, exact: Floats | None, cells: Rows) -> Appraisal:
    if name == "visits":
        visits = row_sum(estimates.tries(cells)).astype(np.float64)
        return Appraisal(visits, visits > 0, visits > 0)
    values, shown, _ = appraisal = estimates.appraise(cells)
    if name == "error" and exact is not None:
        best = row_max(exact[cells])
        errors = np.abs(np.subtract(values, best, out=np.zeros_like(best), where=values != best))
        return Appraisal(errors, shown, shown)
    return appraisal


def fill_for(
    snapshot: Snapshot, estimates: Estimates | None, standing: Bools, by_action: bool
) -> Fill | None:
    """All of a snapshot's panes share one scale, so that their colours can be compared."""
    name = fill_of(snapshot.overlays)
    if estimates is None or name is None:
        return None
    possible = {
        "error": snapshot.exact is not None and estimates.q is not snapshot.exact,
        "q": by_action,
        "visits": not estimates.computed,
    }
    if not possible.get(name, True):
        name = "values"
    if name == "q" and estimates.stochastic:
        return Fill(name, estimates, None, Scale(VALUES, 0.0, 1.0, "π(a|s)"))
    # An odd stride does not fall in step with the columns of a regular maze.
    sample = np.arange(0, len(standing), (estimates.q.size // _SAMPLE) | 1)
    sample = sample[standing[sample]]
    found, guessed = [], []
    for other in (pane.estimates for pane in snapshot.panes if pane.estimates):
        if name == "visits" and other.computed:
            continue
        if name == "q" and not other.stochastic:
            q, learned = other.q[sample], other.learned(sample)
            numbers, shown = q, (learned | (q != 0)) & (q > -np.inf)
        else:
            numbers, shown, learned = _appraise(name, other, snapshot.exact, sample)
        found.append(numbers[shown])
        guessed.append(numbers[shown & ~learned])
    low, high = finite_range(np.concatenate(found))
    if name == "visits":
        scale = Scale(VISITS, min(low, high / 10), max(high, 1.0), "visits", logarithmic=True)
    elif name == "error":
        assert snapshot.exact is not None
        best = max(map(abs, finite_range(row_max(snapshot.exact[sample]))))
        return Fill(
            name,
            estimates,
            snapshot.exact,
            Scale(
                ERRORS,
                0.0,
                max(high, 0.1 * (best or 1)),
                "|V−Vπ|" if snapshot.level.agent.policy else "|V−V*|",
            ),
            best / 1000,
        )
    else:
        guesses = finite_range(faint) if len(faint := np.concatenate(guessed)) else None
        old = any(pane.old_q and pane.estimates is estimates for pane in snapshot.panes)
        scale = Scale(
            VALUES, low, high, ("old Q" if old else "Q(s, a)") if name == "q" else "V(s)", guesses=guesses
        )
    return Fill(name, estimates, snapshot.exact, scale)
