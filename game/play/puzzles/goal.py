"""A puzzle's goal in a finite world: the exact chance that a policy meets it, and walks that show how."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agents.exact.evaluation import policy_values
from agents.exact.graph import Heartbeat, leading_to, links_into, onward_graph
from agents.support.arrays import Bools, Floats
from agents.support.random_streams import Purpose, Stream, stream, uniform
from game.play.evaluation.measures import from_start
from game.play.puzzles.routes import problem_of
from game.play.puzzles.table import places, variables_of
from game.worlds.env import Move, Pose
from game.worlds.puzzle import Puzzle
from game.worlds.world import World

_ENDLESS_WALK = 40  # steps that are shown of a walk that can never end
_LONGEST_WALK = 2000
_TRIES = 8  # at a short walk
_SEARCHED_STEPS = 10_000  # for one of the wanted kind, where a deadline leaves that to luck
_MOST_WALKS = 4
ROUNDING = 1e-9  # of a share


@dataclass(frozen=True)
class Walk:
    moves: tuple[Move, ...]
    poses: tuple[Pose, ...]  # before the first move, and after each
    succeeded: bool
    entered: tuple[str, ...] = ()  # the place that each move entered, or ""
    spoilt_at: int | None = None  # the first move that did what it must not

    @property
    def ended(self) -> bool:
        return bool(self.moves) and self.moves[-1].terminated


class Goal:
    """Which outcomes win an episode, and which spoil it."""

    def __init__(self, world: World, table: Puzzle) -> None:
        self.problem = problem_of(world)
        self.table, problem, mdp = table, self.problem, self.problem.mdp
        self.reach, self.avoid = places(problem, table.reach), places(problem, table.avoid)
        self.astray = np.zeros(mdp.states, np.bool_)  # the states that are out of bounds
        variables = variables_of(world, problem) if table.keep else {}
        for name, (low, high) in table.keep.items():
            self.astray |= (variables[name] < low) | (variables[name] > high)
        self.spoils: Bools = np.append(self._states(self.avoid) | self.astray, False)[problem.entered]
        self.arrives: Bools = mdp.ended & self._states(self.reach)[mdp.next_state]

    def _states(self, named: tuple[str, ...]) -> Bools:
        states = np.zeros(self.problem.mdp.states, np.bool_)
        for place in named:
            states |= self.problem.states_at(place)
        return states

    def walk_of(self, moves: tuple[Move, ...], start: int) -> Walk:
        """Of moves that a person made."""
        problem, mdp, outcomes = self.problem, self.problem.mdp, []
        for move in moves:
            first, size, _ = mdp.layout.span(state := problem.state_of(move.state), move.action)
            made = {
                problem.move(state, move.action, at, move.truncated): at for at in range(first, first + size)
            }
            outcomes.append(made[move])
        return self.walked(moves, outcomes, problem.state_of(moves[0].state) if moves else start)

    def walked(self, moves: tuple[Move, ...], outcomes: list[int], start: int) -> Walk:
        problem, counted = self.problem, outcomes[: self.table.within]
        entered = problem.entered[outcomes].tolist()
        spoilt_at = next((index for index, outcome in enumerate(counted) if self.spoils[outcome]), None)
        poses = [problem.first_pose(start)]
        for move, outcome in zip(moves, outcomes, strict=True):
            poses.append(problem.pose_after(poses[-1], move.action, outcome))
        return Walk(
            moves,
            tuple(poses),
            spoilt_at is None and (not self.reach or bool(self.arrives[counted].any())),
            tuple(problem.place_of(state) if state >= 0 else "" for state in entered),
            spoilt_at,
        )


class Prospects:
    """How a policy fares. A walk that never ends reaches nothing, and no time limit cuts one short."""

    def __init__(self, goal: Goal, policy: Floats, report: Heartbeat | None = None) -> None:
        self.goal, self.policy, self._report = goal, policy, report
        mdp = goal.problem.mdp
        self._mdp = mdp._replace(ended=mdp.ended | goal.spoils)  # a spoilt episode is as good as over
        decisive = goal.arrives & ~goal.spoils if goal.reach else goal.spoils
        chances = np.clip(self._totals(decisive.astype(np.float64), goal.table.within), 0.0, 1.0)
        self.of_states: Floats = chances if goal.reach else 1 - chances
        self.share = round(from_start(goal.problem, self.of_states), 12)
        ending = decisive if goal.reach else ~decisive
        self._of_outcomes = np.where(self._mdp.ended, ending, self.of_states[mdp.next_state])

    def _totals(self, of_outcomes: Floats, steps: int | None = None) -> Floats:
        """The expected sum from each state, over so many steps or over all."""
        mdp = self._mdp
        if steps is None:
            return policy_values(mdp._replace(reward=of_outcomes), 1.0, self.policy, self._report)
        chances, totals = mdp.chances(self.policy), np.zeros(mdp.states)
        for _ in range(steps):
            totals = mdp.by_state(np.add, chances * (of_outcomes + totals[mdp.next_state] * ~mdp.ended))
            if self._report:
                self._report()
        return totals

    @cached_property
    def steps(self) -> float | None:
        """The mean length of the walks that reach the goal, late ones too. None if none do."""
        goal = self.goal
        wins = (goal.arrives & ~goal.spoils).astype(np.float64)
        chances = self._totals(wins)
        if (chance := from_start(goal.problem, chances)) < ROUNDING:
            return None
        winning = np.where(self._mdp.ended, wins, chances[self._mdp.next_state])
        return round(from_start(goal.problem, self._totals(winning)) / chance, 9)

    def walks(self, succeeding: bool, seed: int) -> tuple[Walk, ...]:
        """One from each of a few starts, and first the likeliest to be of the kind that is asked for."""
        problem, rng = self.goal.problem, stream(seed, Purpose.EVALUATION, compiled=False)
        starts, odds = problem.starts, 1.0 if problem.start_chances is None else problem.start_chances
        chances = np.round(self.of_states[starts] if succeeding else 1 - self.of_states[starts], 9)
        walks: list[Walk] = []
        for index in np.argsort(-chances * odds, kind="stable")[:_MOST_WALKS]:
            wanted = succeeding if chances[index] >= (0.5 if walks else ROUNDING) else not succeeding
            walks.append(self._short_walk(int(starts[index]), wanted, rng))
        return tuple(walks)

    def _short_walk(self, start: int, succeeding: bool, rng: Stream) -> Walk:
        """A wanderer can take hundreds of steps, and nobody wants to watch those."""
        wanted: list[Walk] = []
        within = self.goal.table.within
        for _ in range(_SEARCHED_STEPS // max(within, 100) if within else _TRIES):
            if (walk := self._walk(start, succeeding, rng)).succeeded == succeeding:
                wanted.append(walk)
                if len(walk.moves) <= _ENDLESS_WALK or not walk.ended:
                    break
        return min(wanted, key=lambda walk: len(walk.moves), default=walk)

    @cached_property
    def _may_end(self) -> Bools:
        mdp = self.goal.problem.mdp
        endings = np.flatnonzero((mdp.ended | self.goal.spoils) & (mdp.chances(self.policy) > 0))
        may_end = np.zeros(mdp.states, np.bool_)
        may_end[leading_to(links_into(onward_graph(mdp, self.policy > 0)), mdp.origin(endings))] = True
        return may_end

    def _walk(self, start: int, succeeding: bool, rng: Stream) -> Walk:
        """Each outcome is weighted by the chance that it leads to a walk of the wanted kind."""
        goal, problem, mdp = self.goal, self.goal.problem, self.goal.problem.mdp
        state, moves, outcomes, spoilt = start, list[Move](), list[int](), False
        for step in range(goal.table.within or _LONGEST_WALK):
            if step >= _ENDLESS_WALK and (spoilt or not self._may_end[state]):
                break
            options = [
                (action, first + index, self.policy[state, action] * mdp.probability[chance + index])
                for action in np.flatnonzero(self.policy[state]).tolist()
                for first, size, chance in [map(int, mdp.layout.span(state, action))]
                for index in range(size)
            ]
            if not options:
                break
            weights = np.array([option[2] for option in options])
            leading = self._of_outcomes[[option[1] for option in options]]
            leading = np.round(leading if succeeding else 1 - leading, 12)
            if not spoilt and weights @ leading > 0:
                weights *= leading
            running = np.cumsum(weights)
            action, outcome, _ = options[int(np.searchsorted(running, uniform(rng) * running[-1], "right"))]
            moves.append(problem.move(state, action, outcome, False))
            outcomes.append(outcome)
            state, spoilt = int(mdp.next_state[outcome]), spoilt or bool(goal.spoils[outcome])
            carried_off = goal.spoils[outcome] and problem.entered[outcome] != state  # as from a cliff
            if mdp.ended[outcome] or carried_off or (spoilt and goal.astray[state]):
                break
        return goal.walked(tuple(moves), outcomes, start)
