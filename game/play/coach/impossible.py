"""Values that no return can reach. A built-in method never learns one, so they point to a student's code."""

import math

import numpy as np

from agents.values.estimates import Estimates
from game.play.coach.advice import Advice, Trouble, figure
from game.play.coach.symptoms import Progress
from game.worlds.world import World

_MARGIN = 1e-6  # for rounding


def possible_returns(world: World, gamma: float, first: tuple[float, float]) -> tuple[float, float]:
    """The least and the most that any run of luck pays, if it may be cut short at one of the first values."""
    if not (problem := world.problem):
        return -math.inf, max(world.tuning.possible_values[1], first[1])  # tiles may dip below their least
    mdp = problem.mdp
    happens = mdp.chances(mdp.feasible & problem.standing[:, None]) > 0

    def most(sign: int, first: float) -> float:
        steps, endings = (sign * mdp.reward[happens & (mdp.ended == ends)] for ends in (False, True))
        step = steps.max(initial=-math.inf)
        for_ever = step / (1 - gamma) if gamma < 1 else math.inf if step > 0 else -math.inf
        return float(max(for_ever, endings.max(initial=sign * first)))

    return -most(-1, first[0]), most(1, first[1])


def impossible_value(world: World, progress: Progress, estimates: Estimates) -> Advice | None:
    tried = estimates.tries() > 0
    learned, untried = estimates.q[tried], estimates.q[~tried & np.isfinite(estimates.q)]
    given = world.level.agent.initial_q
    # Untried actions still show what the table began with, even if the student's own code filled it.
    guesses = [0.0, progress.tuning.initial_q, 1.0 if given == "random" else float(given or 0)]
    first = untried.min(initial=min(guesses)), untried.max(initial=max(guesses))
    least, most = possible_returns(world, progress.gamma, first)
    lowest, highest = learned.min(initial=0), learned.max(initial=0)
    if highest > most + _MARGIN * (1 + abs(most)):
        value, bound = highest, f"more than {figure(most)}"
    elif lowest < least - _MARGIN * (1 + abs(least)):
        value, bound = lowest, f"less than {figure(least)}"
    else:
        return None
    facts = f"A value of {figure(value)} is impossible, since no return here is {bound}"
    stale = "it may be left from before an edit; if not, " * progress.resumed
    remedy = "see that your target adds nothing after an ending, or let `qarcade check` name the mistake"
    return Advice(Trouble.IMPOSSIBLE_VALUES, facts, stale + remedy)
