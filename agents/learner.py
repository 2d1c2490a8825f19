"""An agent as the game holds it. Everything else asks it for estimates or for its saved state."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np

from agents.agent import Agent, Method
from agents.exact.mdp import Layout
from agents.imitation import follow, imitate, loosen
from agents.memory.replay import Replay, StillTrue
from agents.parts import Parts
from agents.support.arrays import Array, Floats, Ints, row_max
from agents.support.declare import changed
from agents.support.errors import InputError
from agents.support.jit import inline
from agents.support.random_streams import Purpose, generator
from agents.support.records import record
from agents.support.schedule import LiveSettings, Schedule, Tuning, decay
from agents.support.settings import CommonSettings
from agents.support.step import Shape, State, Step
from agents.values.estimates import Estimates
from agents.values.given_policy import preferences_for
from agents.values.values import Values, count_visit, rate_after

_SAMPLED_PAIRS = 2000


class Stepper(NamedTuple):
    """What a world's loop calls for each real step."""

    agent: Agent
    tried: Values
    settings: LiveSettings

    @inline
    def act(self, state: State, lane: int) -> int:
        return self.agent.act(state, lane)

    @inline
    def learn(self, step: Step) -> None:
        self.agent.learn(step)
        count_visit(self.tried, step.state, step.action)
        if step.terminated or step.truncated:
            decay(self.settings)


def check_settings(method: Method, settings: CommonSettings) -> None:
    changed(settings)  # a constructor checks no bounds, and neither do the kernels that read these
    if objection := method.objection(settings):
        raise InputError(objection)


class Learner:
    """`tuning` is the world's, and `room` the layout of its MDP, if it has one."""

    def __init__(
        self,
        method: Method,
        shape: Shape,
        settings: CommonSettings,
        tuning: Tuning,
        room: Layout | None = None,
        seed: int = 0,
    ) -> None:
        check_settings(method, settings)
        self.method, self.shape = method, shape
        self.settings = record(method.settings)
        self.tuning = self._take_own_settings(settings, tuning)
        self._schedule = Schedule(self.settings, settings, self.tuning)
        self._parts = parts = Parts(shape, self.settings, self._initial_q(settings, seed), room, seed)
        parts.bounds.lowest, parts.bounds.highest = self.tuning.possible_values
        self.agent = method.build(parts)
        self.stepper, self.log = Stepper(self.agent, parts.policy, self.settings), parts.log
        self._earlier_visits: Ints | None = None  # set aside to raise α again

    def estimates(self) -> Estimates:
        """Its own arrays, which go on changing."""
        policy, critic = self._parts.policy, self._parts.critic
        values = None if critic is None else critic.weights[:, 0]
        method = self.method
        initial = self._parts.initial_q if method.waits or method.skips_real_step(self.settings) else None
        return Estimates(
            policy.weights, policy.visits, self._earlier_visits, values, method.stochastic, initial
        )

    @property
    def replay(self) -> Replay | None:
        return self._parts.buffer

    @property
    def buffer(self) -> tuple[int, int] | None:
        """The transitions that it holds for replay, and its room, once it replays any."""
        buffer = self._parts.buffer
        return (
            (int(buffer.ring.held), len(buffer.action))
            if buffer and self.method.replays(self.settings)
            else None
        )

    @property
    def usual_alpha(self) -> float:
        """The α of the median step. Where it falls with visits, that is far below the median pair's."""
        visits = self._parts.learning.visits
        sample = np.sort(visits.ravel()[:: (visits.size // _SAMPLED_PAIRS) | 1])
        steps = np.cumsum(sample)
        return float(rate_after(self.settings, sample[np.searchsorted(steps, steps[-1] / 2)]))

    def configure(self, settings: CommonSettings, tuning: Tuning) -> None:
        """Go on under other settings, or in an edited world."""
        check_settings(self.method, settings)
        self.tuning = self._take_own_settings(settings, tuning)
        self._schedule.change(settings, self.tuning)
        self._parts.bounds.lowest, self._parts.bounds.highest = self.tuning.possible_values

    def change_room(self, room: Layout) -> None:
        """Go on after an edit that may have changed which actions are feasible, or their outcomes."""
        parts, before = self._parts, self._parts.room
        if not parts.feasible or not before or all(map(np.array_equal, room, before)):
            return
        parts.room, feasible = room, room.size > 0
        parts.feasible.become(feasible)
        parts.rule_out()
        if model := parts.model:  # it has no room for the new outcomes, so it is learned again
            agent: Any = self.agent
            self.agent = agent._make(parts.learned_model() if part is model else part for part in agent)
            self.stepper = self.stepper._replace(agent=self.agent)
        acts = row_max(feasible)
        self.drop_false_memories(
            lambda state, action, _, next_state, ended: feasible[state, action] & (ended | acts[next_state])
        )

    def follow(self, policy: Floats) -> None:
        """Give a method that predicts its (states, actions) probabilities."""
        self._parts.policy.weights[:] = preferences_for(policy)
        self._parts.rule_out()

    def stretch(self, possible_before: tuple[float, float]) -> None:
        """Bring its values within those that have become possible."""
        for values in self._parts.of_returns:
            values.stretch(possible_before)

    def explore_again(self) -> None:
        """Raise ε, and an α that falls with visits: to half, so that one unlucky step wipes no value."""
        self._schedule.rewind()
        self._raise_alpha()

    def _raise_alpha(self, states: Ints | None = None) -> None:
        """Everywhere, by default."""
        visits, learning = self._parts.policy.visits, self._parts.learning
        if self._earlier_visits is None:
            self._earlier_visits = np.zeros(visits.shape, visits.dtype)  # untouched, they take no time
        if fade := self.settings.alpha_fade:
            kept, rows = max(1, int(1 / fade)), slice(None) if states is None else states
            busy = np.flatnonzero(visits[rows] > kept)
            if states is not None:
                busy = states[busy // visits.shape[1]] * visits.shape[1] + busy % visits.shape[1]
            self._earlier_visits.ravel()[busy] += visits.ravel()[busy] - kept
            visits.ravel()[busy] = kept
            if learning is not self._parts.policy:
                learning.visits[rows] = np.minimum(learning.visits[rows], kept)

    def drop_false_memories(self, still_true: StillTrue, rows: Ints | None = None) -> None:
        """If `rows` are given, only states among them need checking."""
        self.abandon_episode()
        for memory in (self._parts.buffer, self._parts.model):
            if memory:
                memory.revise(still_true, rows)

    def wake(self) -> None:
        """Before its rule runs, since anything may have written to its tables meanwhile."""
        for leaders in self._parts.leaders.values():
            leaders.forget()

    def abandon_episode(self) -> None:
        for state in self._parts.episode_state:
            state.forget()

    @contextmanager
    def studying(self, rows: Ints, actions: Ints) -> Iterator[Agent]:
        """To learn from another's moves, in these (moves, width) rows. Its own episode is left alone."""
        epsilon, self.settings.epsilon = self.settings.epsilon, 0.0  # they were not exploring
        try:
            with ExitStack() as stack:
                for state in self._parts.episode_state:
                    stack.enter_context(state.set_aside())
                self.wake()
                yield self.agent
        finally:
            self.settings.epsilon = epsilon
        np.add.at(self._parts.policy.visits, (rows, actions[:, None]), 1)

    def expect_at_most(self, ceiling: float) -> None:
        """Of whatever it has not tried. Where every step costs, a first value of 0 would beat any route."""
        for values in self._parts.of_returns:
            np.minimum(values.weights, ceiling, out=values.weights, where=values.visits == 0)

    def take_route(self, states: Ints, actions: Ints, returns: Floats, margin: float) -> None:
        """What it knew along a shown route is overruled, so it learns that quickly again."""
        follow(self._parts, states, actions, returns, margin)
        self._raise_alpha(states)

    def explore_around(self, states: Ints) -> None:
        """Once it has walked a route. The ε of other methods rises by itself."""
        loosen(self._parts, states)

    def imitate(self, rows: Ints, actions: Ints, margin: float) -> None:
        imitate(self._parts, rows, actions, margin)

    def inherit(self, other: "Learner", rows: tuple[Ints, Ints], actions: tuple[Ints, Ints]) -> None:
        """Take over part of another agent of its method, as after resizing.

        Each pair is (ours, theirs). `actions` are the same for all rows, or else a column of one for each.
        """
        tried = {"table.visits": other.estimates().tries()}
        for name, learned in (other._parts.by_row | tried).items():
            columns = np.zeros((2, 1), int) if name.startswith("critic.") else actions
            self._parts.by_row[name][rows[0][:, None], columns[0]] = learned[rows[1][:, None], columns[1]]
        self._parts.rule_out()
        self.explore_again()

    def saved(self) -> dict[str, Array]:
        """All that it has learned, by the names that saved agents use. These may not be copies."""
        earlier, model = self._earlier_visits, self._parts.model
        arrays = {"earlier_visits": np.zeros_like(self._parts.policy.visits) if earlier is None else earlier}
        arrays |= self._parts.by_row
        if feasible := self._parts.feasible:  # its level says which those are
            arrays |= {name: np.where(feasible.mask, arrays[name], 0.0) for name in self._parts.first_values}
        return arrays | {f"model.{key}": array for key, array in (model.saved() if model else {}).items()}

    def restore(self, saved: Mapping[str, Array]) -> None:
        stand_ins = {name: saved[other] for name, other in self._parts.stand_ins.items() if other in saved}
        saved = {**stand_ins, **saved}
        for name, like in self.saved().items():
            _check(name, saved.get(name), like)
        for name, array in self._parts.by_row.items():
            array[:] = saved[name]
        self._parts.rule_out()
        if model := self._parts.model:
            model.restore({key: saved[f"model.{key}"] for key in model.saved()})
        self._earlier_visits = saved["earlier_visits"].copy()

    def _take_own_settings(self, settings: CommonSettings, tuning: Tuning) -> Tuning:
        """Returns the tuning as the method changes it."""
        suggested = self.method.suggest(tuning)
        for name in self.method.own_settings:
            given: Any = getattr(settings, name)
            setattr(self.settings, name, suggested[name] if given is None else given)
        return self.method.tune(tuning, self.shape, self.settings)

    def _initial_q(self, settings: CommonSettings, seed: int) -> Floats | float:
        if settings.initial_q == "random":
            return generator(seed, Purpose.INITIAL_Q).random((self.shape.rows, self.shape.actions))
        return self.tuning.initial_q if settings.initial_q is None else settings.initial_q


def _check(name: str, array: Array | None, like: Array) -> None:
    """Kernels check no bounds, so nothing may be loaded that is unlike the array it replaces."""
    if array is None or (array.shape, array.dtype) != (like.shape, like.dtype):
        raise InputError(f"its table {name} does not fit its level")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError(f"its table {name} holds something that is not a number")
    if name.endswith("visits") and (array < 0).any():
        raise InputError(f"its table {name} holds a negative count")
    if name.endswith("visits") and (array > 2**56).any():  # sums of them would overflow
        raise InputError(f"its table {name} holds a count that is too large")
