"""A finite world in which an agent observes just the number of its state."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from agents.support.arrays import Bools, Floats, Ints, row_max
from agents.support.schedule import Tuning
from agents.support.step import Shape
from game.worlds.env import Observation
from game.worlds.finite.sampler import sampler_of
from game.worlds.finite.tuning import Survey, reward_size_of, survey_of, tuning_of
from game.worlds.finite.world import FiniteWorld
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.problem import Sampler


class NumberedWorld(FiniteWorld):
    """A subclass gives its `actions`, its `mdp` and its names, and may give `starts` and `axes`."""

    variables = ("state",)
    aims_at_goals = False

    @classmethod
    def outline(cls, level: Level) -> Outline:
        """This builds the world. One that is slow to build should call `outline_from` instead."""
        world = cls(level)
        states = world.mdp.states
        return cls.outline_from(f"{level.world} with {states:,} states", states, world.actions)

    @classmethod
    def outline_from(cls, words: str, states: int, actions: tuple[str, ...]) -> Outline:
        return Outline(words, states, actions, cls.variables, 1, counts=(states,))

    @property
    def shape(self) -> Shape:
        return Shape(*self.mdp.layout.size.shape)

    @cached_property
    def sampler(self) -> Sampler:
        return sampler_of(self.mdp)

    def edited(self, level: Level) -> Self:
        """With other settings it stays as it is, since a large MDP takes many frames to work out."""
        if not Level.same_world(level, self.level):  # to the letter, even where a subclass is more lenient
            return type(self)(level)
        world = copy(self)
        world.level, world.tuning = level, tuning_of(self._survey, self._reward_size, level.agent.gamma)
        return world

    @cached_property
    def _survey(self) -> Survey:
        return survey_of(self.mdp, self.starts)

    @cached_property
    def _reward_size(self) -> float:
        return reward_size_of(self.mdp, self._survey)

    @cached_property
    def tuning(self) -> Tuning:
        return tuning_of(self._survey, self._reward_size, self.level.agent.gamma)

    @cached_property
    def standing(self) -> Bools:
        return row_max(self.mdp.feasible)

    @cached_property
    def practice_starts(self) -> Ints:
        return np.flatnonzero(self.standing)

    @property
    def starts(self) -> Ints:
        return self.practice_starts

    def state_of(self, observation: Observation) -> int:
        return int(observation[0])

    def observation_of(self, state: int) -> Observation:
        return (int(state),)

    def encode(self, observations: Floats) -> Ints:
        return observations.astype(np.int32)

    def could_observe(self, observations: Floats) -> Bools:
        state = observations[:, 0]
        return (state >= 0) & (state < self.mdp.states) & (state % 1 == 0)

    def steer(self, horizontal: int, vertical: int) -> int | None:
        name = {(-1, 0): "left", (1, 0): "right", (0, 1): "up", (0, -1): "down"}.get((horizontal, vertical))
        return self.actions.index(name) if name in self.actions else None
