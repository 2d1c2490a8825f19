"""Many copies of a finite world, drawn from the same outcomes as training."""

from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Array, Bools, Floats, Ints
from agents.support.jit import inline
from agents.support.random_streams import Stream, below
from game.worlds.env import Observation, Pose
from game.worlds.problem import Problem, Sampler, pick_start
from game.worlds.vector import Vector


@inline
def _any_feasible(sizes: Ints, rng: Stream) -> int:
    """Evenly among the actions that have outcomes, or −1 if none has."""
    chosen, found = -1, 0
    for action in range(len(sizes)):
        if sizes[action]:
            found += 1
            chosen = chosen if below(rng, found) else action
    return chosen


class Walks(NamedTuple):
    sampler: Sampler
    sizes: Ints  # (states, actions): how many outcomes each has
    next_state: Ints
    reward: Floats
    ended: Bools
    starts: Ints
    start_thresholds: Floats
    # One for each lane:
    streams: Any
    state: Ints
    action: Ints
    outcome: Ints

    @inline
    def start_lane(self, lane: int) -> None:
        self.state[lane] = pick_start(self.starts, self.start_thresholds, self.streams[lane])

    @inline
    def step_lane(self, lane: int) -> tuple[float, bool]:
        state, rng = self.state[lane], self.streams[lane]
        if not self.sizes[state, self.action[lane]]:
            other = _any_feasible(self.sizes[state], rng)
            if other < 0:
                return 0.0, True
            self.action[lane] = other
        outcome = self.outcome[lane] = self.sampler.draw(state, self.action[lane], rng)
        self.state[lane] = self.next_state[outcome]
        return self.reward[outcome], self.ended[outcome]


class FiniteVector(Vector):
    """An action that is not feasible is replaced by a random one that is."""

    rules: Walks

    def __init__(self, problem: Problem, lanes: int, limit: int, drawn: bool) -> None:
        super().__init__(lanes, len(problem.actions), limit)
        mdp, self._problem = problem.mdp, problem
        self.rules = Walks(
            problem.sampler, mdp.layout.size, mdp.next_state, mdp.reward, mdp.ended,
            problem.starts, problem.start_thresholds,
            self._streams, *(np.zeros(lanes, np.int64) for _ in range(3)),
        )  # fmt: skip
        self.action = self.rules.action
        # A pose can depend on the whole episode, and following it takes far longer than a step.
        self._poses: list[Pose] = [()] * lanes if drawn else []

    def reset(self, lanes: Bools, seeds: dict[int, int]) -> None:
        super().reset(lanes, seeds)
        for lane in np.flatnonzero(lanes).tolist() if self._poses else ():
            self._follow(lane)

    def step(self, actions: Array) -> None:
        super().step(actions)
        for lane in range(len(self._poses)):
            self._follow(lane)

    def _follow(self, lane: int) -> None:
        walks, problem = self.rules, self._problem
        self._poses[lane] = (
            problem.pose_after(self._poses[lane], int(walks.action[lane]), int(walks.outcome[lane]))
            if self.results.age[lane]
            else problem.first_pose(int(walks.state[lane]))
        )

    def observations(self) -> Array:
        return self.rules.state.copy()

    def seen(self) -> list[tuple[Pose, Observation]]:
        return list(
            zip(self._poses, map(self._problem.observation_of, self.rules.state.tolist()), strict=True)
        )
