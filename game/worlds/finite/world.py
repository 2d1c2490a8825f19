"""What the worlds that are finite MDPs share. Each adds its level and its rules."""

import numpy as np

from agents.learner import Learner
from agents.support.arrays import Bools, Floats, Ints
from agents.support.errors import InputError
from agents.support.random_streams import Purpose, stream
from game.worlds.driver import Driver
from game.worlds.env import Env, Move, checked_action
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
        race = MatchOffer("Race", "Race", "Same start, same luck, move by move.", self.level, brisk=True)
        return [race] if len(self.actions) > 1 else []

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
        self._world = world
        self.reset(seed)

    def reset(self, seed: int) -> None:
        self.rng = stream(seed, Purpose.WORLD, compiled=False)
        self.steps = 0
        state = self._world.draw_start(self.rng)
        self.observation, self.pose = self._world.observation_of(state), self._world.first_pose(state)

    def step(self, action: int) -> Move:
        world = self._world
        state, action = world.state_of(self.observation), checked_action(action, len(world.actions))
        if not world.mdp.layout.size[state, action]:
            raise InputError(
                f"{world.action_name(state, action)} is not feasible at {world.state_name(state)}"
            )
        self.steps += 1
        outcome = int(world.sampler.draw(state, action, self.rng))
        move = world.move(state, action, outcome, self.steps >= world.episode_limit)
        self.observation = move.next_state
        if self.drawn:
            self.pose = world.pose_after(self.pose, action, outcome)
        return move
