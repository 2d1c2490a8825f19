"""Default settings for any finite MDP, worked out from its size, its discount and its depth.

The MDP must have a probability for each outcome, as `mdp_of_columns` gives it.
"""

from typing import NamedTuple

import numpy as np

from agents.exact.mdp import MDP
from agents.support.arrays import Ints, row_max
from agents.support.schedule import Tuning

_DEEPEST = 1000  # moves; the search for depth stops here
_CROWD = 20  # actions in a state


class Survey(NamedTuple):
    """What tuning needs to know of an MDP, apart from its rewards. It takes a pass over every outcome."""

    pairs: int
    acting: int  # states that have an action
    depth: int
    ending: float  # the chance that a random move ends an episode
    ends: bool
    deterministic: bool


def survey_of(mdp: MDP, starts: Ints) -> Survey:
    pairs = int(np.count_nonzero(mdp.layout.size))
    return Survey(
        pairs,
        acting=int(np.count_nonzero(row_max(mdp.feasible))),
        depth=max(_depth(mdp, int(start)) for start in {*starts[[0, -1]]}),
        ending=float(mdp.probability[mdp.ended].sum()) / pairs,
        ends=bool(mdp.ended.any()),
        deterministic=int(np.count_nonzero(mdp.probability > 0)) == pairs,
    )


def reward_size_of(mdp: MDP, survey: Survey) -> float:
    """Along a route, rewards can add up to more than any one of them."""
    sizes = np.abs(mdp.reward)
    total = np.einsum("i,i", mdp.probability, sizes)  # `@` would wake BLAS's threads, which then spin
    return float(max(sizes.max(), survey.depth * total / survey.pairs)) or 1.0


def tuning_of(survey: Survey, reward_size: float, gamma: float | None) -> Tuning:
    pairs, depth, ending = survey.pairs, survey.depth, survey.ending
    horizon = _horizon(ending, Tuning.gamma if gamma is None else gamma, depth)
    limit = round(max(200, 7 * horizon, 20 * depth))
    exploring, epsilon = min(100 + pairs, 1000), 0.1  # episodes over which ε falls to a tenth, and its floor
    if survey.deterministic:
        # The only luck is in an on-policy method's own moves, so α starts at 1, and a pair needs few tries.
        alpha, patience = 1.0, max(2.0 * depth if survey.ends else horizon, 20.0)
        budget = max(min(1500 * pairs, 4_000_000), 3 * max(depth, 10) * pairs)
    else:
        # The more actions, the luckier the value that the max picks out, and the smaller α has to be.
        choices = pairs / survey.acting
        alpha = min(max(1 / choices, 0.04), 0.5)
        patience = horizon * min(max(12 / choices, 1.0), 3.0) / alpha
        budget = min(8000 * pairs, 20_000_000)
        if choices > _CROWD:  # each is then tried too seldom to show the small gaps between them
            epsilon, patience, budget = 0.2, 4 * patience, 4 * budget
        budget = max(budget, 1000 * pairs)
        if ending * limit < 1:
            # Random starts are rare. Settling on a near reward would use up α before a far one is known.
            budget = max(budget, min(1000 * (depth - 1) * limit, 20_000_000))
            exploring = max(exploring, min(200 * (depth - 1), budget // (2 * limit)))
    return Tuning(
        budget=min(max(1_000_000, budget), 2_000_000_000),
        episode_limit=limit,
        epsilon_decay=0.1 ** (1 / exploring),
        epsilon_floor=epsilon,
        alpha=alpha,
        alpha_patience=patience,
        worth_remembering=min(max(2000, 10 * pairs), 200_000),
        reward_size=reward_size,
    )


def _horizon(ending: float, gamma: float, depth: int) -> float:
    """Roughly the steps over which rewards still count. Values must travel that far before α fades."""
    steps = max(depth, 1 / max(2 * ending, 1 / _DEEPEST))  # a good policy ends sooner than a random one
    return 1 / (1 - gamma * (1 - 1 / steps))


def _depth(mdp: MDP, start: int) -> int:
    """The moves that it takes to reach the farthest state from this one."""
    first, frontier = mdp.layout.first_outcome, np.array([start])
    unseen, place = np.ones(mdp.states, np.bool_), np.empty(mdp.states, np.intp)
    left = mdp.states
    for depth in range(1, _DEEPEST):
        unseen[frontier], left = False, left - len(frontier)
        if not left:
            return depth
        counts = first[frontier + 1] - first[frontier]
        outcomes = np.repeat(first[frontier] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        reached = mdp.next_state.take(outcomes)
        reached = reached[unseen.take(reached) & ~mdp.ended.take(outcomes)]
        place[reached] = places = np.arange(len(reached))  # each state keeps one, with no sorting
        if not len(frontier := reached[place[reached] == places]):
            return depth
    return _DEEPEST
