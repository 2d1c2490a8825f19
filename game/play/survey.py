"""What the coach needs to know about a maze. None of it depends on the agent, so it is worked out once."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.exact.evaluation import policy_values
from agents.exact.graph import any_in_row, leading_to, links_into
from agents.exact.solution import solve
from game.play.beliefs import row_max, row_sum
from game.play.judge import Optimum, Report, computed_beliefs, from_start, greedy_policy, greedy_return
from game.worlds.maze.world import Maze

_SHORTFALL = 0.05  # of what is at stake


@dataclass(frozen=True)
class Survey:
    maze: Maze
    gamma: float
    best: Optimum
    prizes: Bools  # (states, moves): the moves that reach a goal
    distance: int | None  # the fewest moves to a goal from the farthest start that has a way, if any has
    route: Ints  # the cells that the best policy passes from that start, with fair luck
    _cautious: dict[float, bool] = field(default_factory=dict)  # by ε, since each takes a solve

    @property
    def has_exit(self) -> bool:
        """False for a task that is meant to go on for ever."""
        return bool((self.prizes & self.maze.model.ended).any())

    @property
    def patient_gamma(self) -> float:
        """A discount under which the goal keeps most of its worth, and which is easy to type."""
        return 1 - 10.0 ** -math.ceil(math.log10(2 * (self.distance or 1)))

    @property
    def fair_step_reward(self) -> float:
        """A cost that leaves a goal of 1 well worth the walk."""
        return -float(f"{0.25 / (self.distance or 1):.1g}")

    @cached_property
    def stake(self) -> float:
        """What a loss is large or small against: the largest value on the best route or, if it is less,
        all that the best policy gains and loses on the way."""
        model, policy = self.maze.model, greedy_policy(computed_beliefs(self.best.q))
        turnover = policy_values(model._replace(reward=np.abs(model.reward)), self.gamma, policy)
        largest = float(np.abs(row_max(self.best.q[self.route])).max())
        return min(largest, from_start(self.maze, turnover) or largest)

    def falls_short(self, greedy: float) -> bool:
        return greedy < self.best.start_value - _SHORTFALL * self.stake

    def caution_costs(self, epsilon: float, report: Report) -> bool:
        """Whether the route that is best with this share of random moves falls short without them."""
        epsilon = float(f"{epsilon:.1g}")
        if epsilon not in self._cautious:
            model = self.maze.model
            mixed = (1 - epsilon) * model.probability + epsilon * model.probability.mean(axis=0)
            q = solve(model._replace(probability=mixed), self.gamma, report=report).q
            greedy = greedy_return(self.maze, computed_beliefs(q), self.gamma, 0, report=report)
            self._cautious[epsilon] = self.falls_short(greedy)
        return self._cautious[epsilon]

    @cached_property
    def best_moves(self) -> Bools:
        """For each cell of the route, its optimal actions."""
        return computed_beliefs(self.best.q).greedy(self.route)

    @cached_property
    def lead(self) -> Floats:
        """For each cell of the route, how far the optimal actions are ahead of the next best."""
        q = self.best.q[self.route]
        return row_max(q) - row_max(np.where(self.best_moves, -np.inf, q))

    @cached_property
    def spread(self) -> Floats:
        """For each cell of the route, the standard deviation of the optimal action's r + γ V*(next)."""
        model, route, q = self.maze.model, self.route, self.best.q
        chances = model.probability[q[route].argmax(axis=1)]
        goes_on = (chances > 0) & ~model.ended[route]
        targets = model.reward[route] + self.gamma * np.where(goes_on, row_max(q[model.next_state[route]]), 0)
        return np.sqrt(row_sum(chances * (targets - row_max(q[route])[:, None]) ** 2))


def survey_of(maze: Maze, gamma: float, best: Optimum) -> Survey:
    prizes = goal_moves(maze)
    start, distance = _farthest_start(maze, prizes)
    return Survey(maze, gamma, best, prizes, distance, _best_route(maze, best.q, start))


def goal_moves(maze: Maze) -> Bools:
    model, grid, level = maze.model, maze.grid, maze.level
    # Nobody lands on a paying teleport, so it is known by its reward.
    paying = model.reward > max(0.0, level.step_reward, level.bump_reward or 0.0)
    possible = model.probability.any(axis=0) & grid.standing[:, None]
    return (paying | grid.goals[model.next_state]) & possible


def chance_of(maze: Maze, policy: Floats, endings: Bools, report: Report, gamma: float = 1.0) -> float:
    """That an episode from the start ends by one of these moves. With γ below 1, late ones count less."""
    model = maze.model._replace(reward=(endings & maze.model.ended).astype(np.float64))
    return from_start(maze, policy_values(model, gamma, policy, report=report))


def _farthest_start(maze: Maze, prizes: Bools) -> tuple[int, int | None]:
    """Follows the transition table, so that wind and teleports count."""
    model, starts = maze.model, maze.grid.starts
    onward, last_cells = model.probability.any(axis=0) & ~model.ended, any_in_row(prizes)
    nearest_first = leading_to(links_into(model.next_state, onward), np.flatnonzero(last_cells))
    cut_off = len(onward)
    rank = np.full(len(onward), cut_off, np.int32)
    rank[nearest_first] = np.arange(len(nearest_first))
    ranks = rank[starts][rank[starts] < cut_off]
    if not len(ranks):
        return int(starts[0]), None
    nearer = -row_max(-np.where(onward, rank[model.next_state], cut_off))
    start = cell = int(nearest_first[ranks.max()])
    distance = 1
    while not last_cells[cell]:
        cell, distance = nearest_first[nearer[cell]], distance + 1
    return start, distance


def _best_route(maze: Maze, q: Floats, start: int) -> Ints:
    """Where several moves are about as likely, as on ice, it follows the one that leads to most."""
    model, cell = maze.model, start
    likely = model.probability >= model.probability.max() / 2
    worth = model.reward + np.where(model.ended, 0.0, row_max(q)[model.next_state])
    moves = np.where(likely[q.argmax(axis=1)], worth, -np.inf).argmax(axis=1)
    route: dict[int, None] = {}
    while cell not in route:
        route[cell] = None
        if not model.ended[cell, moves[cell]]:
            cell = int(model.next_state[cell, moves[cell]])
    return np.array(list(route))
