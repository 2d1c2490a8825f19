"""What the worlds that are finite MDPs share. Each adds its level and its rules."""

from functools import cached_property
from typing import Any

import numpy as np

from agents.learner import Learner
from agents.support.arrays import Bools, Floats, Ints
from agents.support.errors import InputError
from agents.support.random_streams import Purpose, stream
from game.worlds.driver import Driver
from game.worlds.env import Env, Move, Observation, checked_action
from game.worlds.episodes import EpisodeLog
from game.worlds.finite.driver import FiniteDriver
from game.worlds.finite.vector import FiniteVector
from game.worlds.problem import Problem
from game.worlds.world import MatchOffer, World


class FiniteWorld(World, Problem):
    speeds = (1, 2, 5, 10, 50, 200, 2000, 20_000, 200_000)
    trains_without_python = True

    @property
    def problem(self) -> Problem:
        return self

    def driver(self, learner: Learner, log: EpisodeLog, seed: int) -> Driver:
        return FiniteDriver(self, learner, log, seed)

    def env(self, seed: int = 0) -> "FiniteEnv":
        return FiniteEnv(self, seed)

    def vector(self, lanes: int, limit: int, drawn: bool) -> FiniteVector:
        return FiniteVector(self, lanes, limit, drawn)

    def matches(self) -> list[MatchOffer]:
        """None under a given policy: a level made for prediction, like the random walk, may reward luck."""
        race = MatchOffer("Race", "Race", "Same start, same luck, move by move.", self.level, brisk=True)
        return [race] if len(self.actions) > 1 and not self.level.agent.policy else []

    def still_true(self, state: Ints, action: Ints, reward: Floats, next_state: Ints, ended: Bools) -> Bools:
        mdp, true = self.mdp, np.zeros(len(state), np.bool_)
        pair = state * np.intp(mdp.layout.size.shape[1]) + action
        start, size, first_chance = (column.take(pair) for column in mdp.layout[1:])
        for index in range(size.max(initial=0)):
            at = np.flatnonzero(
                (mdp.next_state.take(start + index, mode="clip") == next_state) & (index < size)
            )
            outcome, possible = start[at] + index, mdp.probability.take(first_chance[at] + index) > 0
            true[at] |= (
                possible & (mdp.reward.take(outcome) == reward[at]) & (mdp.ended.take(outcome) == ended[at])
            )
        return true & self.standing[state]


class FiniteEnv(Env):
    def __init__(self, world: FiniteWorld, seed: int) -> None:
        self._world, self._actions, self._limit = world, len(world.actions), world.episode_limit
        self.reset(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tables"}

    @cached_property
    def _tables(self) -> tuple[Any, ...]:
        world, mdp = self._world, self._world.mdp
        return _viewed((world.sampler, mdp.layout.size, mdp.next_state, mdp.reward, mdp.ended))

    @property
    def observation(self) -> Observation:
        return self._world.observation_of(self.state)

    @observation.setter
    def observation(self, observation: Observation) -> None:
        self.state = self._world.state_of(observation)

    def reset(self, seed: int) -> None:
        self.rng = stream(seed, Purpose.WORLD, compiled=False)
        self.state, self.steps = self._world.draw_start(self.rng), 0
        if self.drawn:
            self.pose = self._world.first_pose(self.state)

    def advance(self, action: int) -> tuple[float, bool, bool]:
        sampler, sizes, next_state, reward, ended = self._tables
        world, state, action = self._world, self.state, checked_action(action, self._actions)
        if not sizes[state, action]:
            raise InputError(
                f"{world.action_name(state, action)} is not feasible at {world.state_name(state)}"
            )
        outcome = self._outcome = sampler.draw(state, action, self.rng)
        self.state, terminated = next_state[outcome], ended[outcome]
        self.steps += 1
        if self.drawn:
            self.pose = world.pose_after(self.pose, action, outcome)
        return reward[outcome], terminated, self.steps >= self._limit and not terminated

    def step(self, action: int) -> Move:
        state, (_, _, truncated) = self.state, self.advance(action)
        return self._world.move(state, int(action), self._outcome, truncated)


def _viewed(value: Any) -> Any:
    """With a memoryview for each array. Its entries are Python's own numbers, which are far quicker."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_viewed, value))
    return value.data if isinstance(value, np.ndarray) else value
