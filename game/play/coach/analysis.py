"""What the coach needs to know about a finite world. It is the same for any agent."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agents.exact.backup import targets
from agents.exact.evaluation import policy_values
from agents.exact.graph import leading_to, links_into, onward_graph
from agents.exact.mdp import MDP
from agents.support.arrays import Bools, Floats, Ints, row_max
from game.play.evaluation.measures import Optimum, computed_estimates, from_start, greedy_policy
from game.worlds.level import Level
from game.worlds.problem import Problem

_SHORTFALL, _LEAST = 0.05, 0.01  # of what is at stake
_MUCH = 0.25  # of the optimum


@dataclass(frozen=True)
class Analysis:
    level: Level
    problem: Problem
    gamma: float
    best: Optimum
    prizes: Bools  # the outcomes that reach a goal
    distance: int | None  # the fewest moves to a goal from the farthest start that has a way, if any has
    route: Ints  # the states that the best policy passes from that start, with fair luck

    @property
    def has_exit(self) -> bool:
        """False for a task that is meant to go on for ever."""
        return bool((self.prizes & self.problem.mdp.ended).any())

    @property
    def patient_gamma(self) -> float:
        """A discount under which the goal keeps most of its worth, and which is easy to type."""
        return 1 - 10.0 ** -math.ceil(math.log10(2 * (self.distance or 1)))

    @property
    def fair_step_reward(self) -> float:
        """A cost that leaves a goal of 1 well worth the walk."""
        return -float(f"{0.25 / (self.distance or 1):.1g}")

    def knob(self, name: str) -> float | None:
        """The value of one of the level's sliders, if it has that one."""
        return self.level.setting(name) if any(knob.name == name for knob in self.level.knobs()) else None

    @property
    def best_policy(self) -> Floats:
        return greedy_policy(computed_estimates(self.best.q))

    @cached_property
    def stake(self) -> float:
        """What a loss is large or small against.

        The largest value on the best route or, if it is less, all that the best policy gains and loses.
        """
        mdp = self.problem.mdp
        turnover = policy_values(mdp._replace(reward=np.abs(mdp.reward)), self.gamma, self.best_policy)
        return min(self._largest, from_start(self.problem, turnover) or self._largest)

    @cached_property
    def _largest(self) -> float:
        return float(np.abs(row_max(self.best.q[self.route])).max())

    def falls_short(self, greedy: float) -> bool:
        best = self.best.start_value
        # The stake takes a solve, and lies between these two.
        least, most = min(abs(best), self._largest), self._largest
        if greedy >= best or greedy >= best - _SHORTFALL * least:
            return False
        if greedy < best - _SHORTFALL * most:
            return True
        # Where a prize barely pays for the walk, a small loss is still much of what is left.
        return greedy < best - np.clip(_MUCH * abs(best), _LEAST * self.stake, _SHORTFALL * self.stake)

    @cached_property
    def goal_pairs(self) -> tuple[Ints, ...]:
        """The states and the actions that may reach a goal."""
        return np.nonzero(self.problem.mdp.expected(self.prizes))

    @cached_property
    def best_moves(self) -> Bools:
        """For each state of the route, its optimal actions."""
        return computed_estimates(self.best.q).greedy(self.route)

    @cached_property
    def lead(self) -> Floats:
        """For each state of the route, how far the optimal actions are ahead of the next best."""
        q = self.best.q[self.route]
        return row_max(q) - row_max(np.where(self.best_moves, -np.inf, q))

    @cached_property
    def spread(self) -> Floats:
        """For each state of the route, the standard deviation of the optimal action's r + γ V*(next)."""
        mdp, values = self.problem.mdp, row_max(self.best.q)
        with np.errstate(invalid="ignore"):  # far from the route, values may be infinite
            variances = mdp.expected((targets(mdp, self.gamma, values) - mdp.by_outcome(values)) ** 2)
        return np.sqrt(variances[self.route, self.best.q[self.route].argmax(axis=1)])


def analysis_of(level: Level, problem: Problem, gamma: float, best: Optimum) -> Analysis:
    prizes = problem.goal_outcomes() & problem.aims_at_goals
    start, distance = _farthest_start(problem, prizes)
    return Analysis(level, problem, gamma, best, prizes, distance, _best_route(problem.mdp, best.q, start))


def _farthest_start(problem: Problem, prizes: Bools) -> tuple[int, int | None]:
    mdp, starts = problem.mdp, problem.starts
    onward, last_states = onward_graph(mdp), mdp.by_state(np.logical_or, prizes)
    nearest_first = leading_to(links_into(onward), np.flatnonzero(last_states))
    cut_off = mdp.states
    rank = np.full(mdp.states, cut_off, np.int32)
    rank[nearest_first] = np.arange(len(nearest_first))
    ranks = rank[starts][rank[starts] < cut_off]
    if not len(ranks):
        return int(starts[0]), None
    nearer = mdp.by_state(np.minimum, np.where(onward.usable, rank[mdp.next_state], cut_off), cut_off)
    start = state = int(nearest_first[ranks.max()])
    distance = 1
    while not last_states[state]:
        state, distance = nearest_first[nearer[state]], distance + 1
    return start, distance


def _best_route(mdp: MDP, q: Floats, start: int) -> Ints:
    """Where several outcomes are about as likely, as on ice, it follows the one that leads to most."""
    chance = mdp.chances(np.arange(q.shape[1]) == q.argmax(axis=1)[:, None])
    likely = chance >= mdp.by_outcome(mdp.by_state(np.maximum, chance)) / 2
    worth = np.where(likely, targets(mdp, 1.0, row_max(q)), -np.inf)
    best = np.flatnonzero(likely & (worth == mdp.by_outcome(mdp.by_state(np.maximum, worth, -np.inf))))
    followed = best[np.searchsorted(best, mdp.layout.first_outcome[:-1]).clip(max=len(best) - 1)]
    route: dict[int, None] = {}
    state = start
    while state not in route:
        route[state] = None
        if not mdp.ended[followed[state]]:
            state = int(mdp.next_state[followed[state]])
    return np.array(list(route))
