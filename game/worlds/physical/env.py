"""One copy of a physical world, for matches and Gymnasium. It compiles nothing until it has run for long."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from agents.support.jit import kernel
from agents.support.random_streams import Purpose, Stream, stream
from agents.support.records import records
from game.worlds.env import Env, Move, checked_action
from game.worlds.physical.copies import OWN_START, Chance, Copies, observe, start
from game.worlds.physical.physics import Physics
from game.worlds.physical.simulation import Simulation

PLAIN_STEPS = 20_000  # they take about as long as loading numba does


@kernel
def _start_or_observe(copies: Copies, chance: Chance, starting: bool) -> None:
    if starting:
        start(copies, chance, 0, OWN_START)
    else:
        observe(copies, chance, 0)


class PhysicalEnv(Env):
    """Every step draws as many random numbers, so gusts and noise do not depend on the actions."""

    def __init__(self, world: Physics, seed: int) -> None:
        self._world, self._actions, self._limit = world, len(world.actions), world.episode_limit
        self._earlier_steps = self.steps = 0
        self._simulate(compiled=False)
        self.reset(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rule"}

    def _simulate(self, compiled: bool) -> None:
        streams = records(Stream, 1) if compiled else [Stream()]
        self._simulation = Simulation(self._world, 1, streams, compiled, copyable=True)
        self.copies, self._compiled = self._simulation.copies, compiled
        vars(self).pop("_rule", None)

    @cached_property
    def _rule(self) -> Callable[[bool], None]:
        shared, rule = (self.copies, self._world.chance), _start_or_observe
        return partial(rule.unchecked(*shared, True) if self._compiled else rule.python, *shared)

    def reset(self, seed: int) -> None:
        self._earlier_steps, self.steps = self._earlier_steps + self.steps, 0
        if self._earlier_steps >= PLAIN_STEPS and not self._compiled:
            self._simulate(compiled=True)
        self._simulation.forget_impulses()
        self.rng = stream(seed, Purpose.WORLD, compiled=False)
        if self._compiled:
            self.copies.streams["position"] = self.rng.position
        else:
            self.copies.streams[0] = self.rng
        self._look(starting=True)

    def advance(self, action: int) -> tuple[float, bool, bool]:
        copies = self.copies
        copies.action[0] = checked_action(action, self._actions)
        self._simulation.step(self.storm)
        self._look(starting=False)
        self.steps += 1
        terminated = copies.terminated.item()
        # A duel has no time limit: its storm grows until somebody falls.
        return copies.reward.item(), terminated, self.steps >= self._limit and not (terminated or self.storm)

    def step(self, action: int) -> Move:
        state, (reward, terminated, truncated) = self.observation, self.advance(action)
        return Move(state, int(action), reward, self.observation, terminated, truncated, int(action))

    def _look(self, starting: bool) -> None:
        self._rule(starting)
        self.pose = tuple(self.copies.pose.tolist()[0])
        self.observation = tuple(self.copies.observation.tolist()[0])
