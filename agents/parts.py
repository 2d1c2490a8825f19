"""What a method builds its agent from.

Asking for a part declares it. The game can then save it, show it, and keep it true after an edit, without
knowing the method. The names given here are those in saved agents, so they never change.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np

from agents.exact.mdp import Layout
from agents.memory.learned_model import LearnedModel, new_model
from agents.memory.replay import Replay, new_replay
from agents.memory.trajectory import Trajectory, new_trajectory
from agents.support.arrays import Array, Floats, Ints
from agents.support.random_streams import Purpose, stream
from agents.support.records import record
from agents.support.step import Shape
from agents.values.feasible import EveryAction, feasible_of
from agents.values.given_policy import GivenPolicy
from agents.values.leaders import Leaders, NoLeaders, leaders_of
from agents.values.step_log import new_step_log
from agents.values.table import Table
from agents.values.tiles import Bounds, Tiles
from agents.values.values import Values

A = TypeVar("A", bound=Array)


class EpisodeState(Protocol):
    def forget(self) -> None:
        """The episode under way has been abandoned."""

    def set_aside(self) -> AbstractContextManager[None]:
        """Inside, the agent learns from other episodes, and then goes on with its own."""


class Parts:
    def __init__(
        self,
        shape: Shape,
        settings: Any,
        initial_q: Floats | float,
        room: Layout | None,
        seed: int,
        compiled: bool = True,
    ) -> None:
        self.shape, self.settings, self.seed = shape, settings, seed
        self.rng = stream(seed, Purpose.EXPLORATION, compiled)
        self.log, self.bounds = new_step_log(compiled), record(Bounds, compiled)
        self.initial_q, self.room, self._compiled = np.asarray(initial_q, float), room, compiled
        self.feasible = None if room is None or shape.uniform else feasible_of(room.size > 0)
        # What has been asked for:
        self.policy: Values  # whose highest entries are the greedy actions
        self.learning: Values  # whose visits set α
        self.critic: Values | None = None
        self.of_returns: list[Values] = []  # those that estimate returns, as preferences do not
        self.by_row: dict[str, Array] = {}
        self.first_values: dict[str, Floats | float] = {}  # of those with a value for each action
        self.leaders: dict[int, Leaders] = {}  # by the identity of the weights, which tables may share
        self.stand_ins: dict[str, str] = {}  # for arrays that a saved agent may lack, the next best
        self.model: LearnedModel | None = None
        self.buffer: Replay | None = None
        self.episode_state: list[EpisodeState] = []

    def action_values(self) -> Values:
        """Q, which the agent is shown and judged by."""
        self.policy = self.learning = self._estimate("table", self._visits("table"))
        return self.policy

    def more_action_values(self, name: str) -> Values:
        """Another estimate of Q, which shares its visits."""
        return self._estimate(name, self.policy.visits)

    def with_own_visits(self, name: str) -> Values:
        """Q again, for a rule that counts for itself the updates with which α falls."""
        self.stand_ins[f"{name}.visits"] = "table.visits"
        self.learning = self._values(self.policy.weights, self._visits(name), self.bounds)
        return self.learning

    def preferences(self) -> Values:
        """An actor's, which it is shown and judged by."""
        weights = self._for_each_pair("table", 0.0)
        unbounded = record(Bounds, self._compiled)
        unbounded.lowest, unbounded.highest = -np.inf, np.inf
        self.policy = self._values(weights, self._visits("table"), unbounded)
        return self.policy

    def given_policy(self) -> GivenPolicy:
        """The one to evaluate. The game fills it in."""
        return GivenPolicy(self.preferences(), self.rng, np.zeros(self.shape.actions))

    def state_values(self) -> Values:
        """V, as the values of one action numbered 0. The rule counts its visits."""
        weights = self.by_row["critic.q"] = np.zeros((self.shape.rows, 1))
        if np.any(self.initial_q):
            weights[:] = np.broadcast_to(self.initial_q, (self.shape.rows, self.shape.actions))[:, :1]
        self.critic = self.learning = self._full(weights, self._visits("critic", 1), self.bounds)
        self.of_returns.append(self.critic)
        self.rule_out()
        return self.critic

    def learned_model(self) -> LearnedModel:
        assert self.room, "a method with a model sets `needs_finite`"
        self.model = new_model(self.room, self.shape.uniform, self.seed)
        return self.model

    def replay(self, size: int) -> Replay:
        self.buffer = new_replay(size, self.shape.width, self.seed)
        return self.buffer

    def trajectory(self, room: int) -> Trajectory:
        return Trajectory._make(map(self.per_episode, new_trajectory(self.shape, room)))

    def whole_episode(self) -> Trajectory:
        return self.trajectory(max(2**10, 2**16 // self.shape.lanes))

    def per_episode(self, array: A) -> A:
        """Marks an array as belonging to the episode under way. All zeros must mean that there is none."""
        self.episode_state.append(_EpisodeArray(array))
        return array

    def rule_out(self) -> None:
        """Put −∞ on exactly the actions that are not feasible. One that has become so starts afresh."""
        if self.feasible:
            for name, first in self.first_values.items():
                weights = self.by_row[name]
                np.copyto(weights, first, where=np.isneginf(weights))
                weights[~self.feasible.mask] = -np.inf
            for values in (self.policy, self.learning):
                if values is not self.critic:
                    values.visits[~self.feasible.mask] = 0
            if self.critic:  # a state with no action is worth nothing
                self.critic.weights[self.feasible.how_many == 0] = 0.0

    def _estimate(self, name: str, visits: Ints) -> Values:
        self.of_returns.append(self._values(self._for_each_pair(name, self.initial_q), visits, self.bounds))
        return self.of_returns[-1]

    def _for_each_pair(self, name: str, first: Floats | float) -> Floats:
        weights = self.by_row[f"{name}.q"] = np.zeros((self.shape.rows, self.shape.actions))
        self.first_values[f"{name}.q"] = first
        if np.any(first):  # untouched zeros take no memory
            weights[:] = first
        if self.feasible:
            weights[~self.feasible.mask] = -np.inf
        return weights

    def _visits(self, name: str, actions: int | None = None) -> Ints:
        return self.by_row.setdefault(
            f"{name}.visits", np.zeros((self.shape.rows, actions or self.shape.actions), np.int64)
        )

    def _values(self, weights: Floats, visits: Ints, bounds: Bounds) -> Values:
        if self.feasible:
            leaders = self.leaders.setdefault(id(weights), leaders_of(weights))
            return Table(weights, visits, np.arange(weights.shape[1]), self.log, self.feasible, leaders)
        return self._full(weights, visits, bounds)

    def _full(self, weights: Floats, visits: Ints, bounds: Bounds) -> Values:
        """With every action in every state."""
        if self.shape.tiled:
            return Tiles(weights, visits, np.arange(weights.shape[1]), self.log, bounds)
        actions = tuple(range(weights.shape[1]))
        return Table(weights, visits, actions, self.log, EveryAction(actions), NoLeaders())


class _EpisodeArray:
    def __init__(self, array: Array) -> None:
        self._array = array

    def forget(self) -> None:
        self._array[...] = 0

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        kept = self._array.copy()
        self.forget()
        try:
            yield
        finally:
            self._array[...] = kept
