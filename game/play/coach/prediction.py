"""Why the values learned for a given policy are still far from the exact ones."""

import numpy as np

from agents.support.arrays import row_max, row_sum
from agents.values.estimates import Estimates
from game.play.coach.advice import Advice, Trouble, counted, figure
from game.play.coach.symptoms import Progress
from game.play.evaluation.measures import Optimum
from game.play.evaluation.prediction import errors, rms
from game.worlds.problem import Problem

_TOLERATED = 0.05  # of the largest value
_FEW_VISITS = 10
_WHOLE_BUDGET = 0.95
_SETTLED = 10  # α × visits, by which a first guess is forgotten


def prediction_advice(
    problem: Problem, exact: Optimum, progress: Progress, estimates: Estimates
) -> Advice | None:
    states = problem.practice_starts
    values = row_max(exact.q[states])
    if endless := int(np.count_nonzero(~np.isfinite(values))):
        facts = f"From {counted(endless, 'state')} this policy may never end, so its value is infinite"
        return Advice(Trouble.IMPOSSIBLE, facts, "lower Discount γ below 1, or give another policy")
    error, scale = rms(errors(problem, estimates, exact)), np.abs(values).max() or progress.tuning.reward_size
    if error <= _TOLERATED * scale or not (progress.ended or progress.waited(_WHOLE_BUDGET)):
        return None
    off = f"the values are off this policy's exact ones by {figure(error)} (RMS)"
    visits = row_sum(estimates.tries(states))
    if (rare := int(np.count_nonzero(visits < _FEW_VISITS))) and not progress.random_starts:
        facts = f"With {counted(rare, 'state')} hardly visited, {off}"
        return Advice(Trouble.STOPPED_EXPLORING, facts, "raise Random starts to 0.8")
    if progress.alpha and progress.alpha * np.median(visits) >= _SETTLED:
        facts = f"A constant α of {figure(progress.alpha)} never lets luck average out, so {off}"
        return Advice(Trouble.ALPHA_TOO_HIGH, facts, "lower Learning rate α, or let it fall by itself")
    facts = f"After {counted(progress.steps, 'more step' if progress.resumed else 'step')} {off}"
    return Advice(Trouble.TOO_FEW_STEPS, facts, "train for longer")
