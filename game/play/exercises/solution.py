"""A student's code, as the probes call it: through the same guard as in the game."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from agents.catalogue import EverySetting
from agents.parts import Parts
from agents.support.arrays import Floats
from agents.support.records import record
from agents.support.step import Shape, Step
from game.play.student.finding import agent_in
from game.play.student.guard import AgentError, Guard, accepts
from game.play.student.host import Host
from game.play.student.hosted import Hosted


class ProbedAgent(NamedTuple):
    host: Hosted
    q: Floats  # its table, for the probe to fill and to read
    settings: Any

    def act(self, state: int) -> int:
        return self.host.act(state, 0)

    def learn(
        self, state: int, action: int, reward: float, after: int, ended: bool, out_of_time: bool = False
    ) -> None:
        self.host.learn(Step(state, action, reward, after, ended, out_of_time, 0))


class Solution:
    """`run` runs the code afresh, and returns what it defines by name."""

    def __init__(self, file: str, run: Callable[[], Mapping[str, Any]]) -> None:
        self.file, self._run, self._guard = file, run, Guard(file, 0)

    @cached_property
    def names(self) -> Mapping[str, Any]:
        with self._guard.seeds.seeding_generators():
            return self._guard.call(self._run)

    def afresh(self) -> "Solution":
        """For a probe that what the code remembers of earlier ones could spoil."""
        return Solution(self.file, self._run)

    def function(self, name: str) -> Callable[..., Any]:
        if not callable(found := self.names.get(name)):
            raise AgentError(self.file, None, f"needs a function called {name}")
        return partial(self._guard.call, found)

    def fault(self, name: str, cause: str) -> AgentError:
        """Of what a function returned."""
        code = getattr(self.names.get(name), "__code__", None)
        return AgentError(self.file, code and code.co_firstlineno, f"{name} {cause}")

    def vector(self, name: str, returned: Any, size: int, of: str) -> Floats:
        """What a function returned as a list, an array, or a dictionary by index."""
        if returned is None:
            raise self.fault(name, "returned nothing")
        try:
            listing = [returned[at] for at in range(size)] if isinstance(returned, Mapping) else returned
            vector = np.array(listing, np.float64)
        except (KeyError, TypeError, ValueError):
            vector = np.empty(0)
        if vector.shape != (size,):
            raise self.fault(name, f"must return a number for each of the {size} {of}, not {brief(returned)}")
        return vector

    def agent(self, q: Floats, seed: int, kind: type | None = None, **given: float) -> ProbedAgent:
        """One that starts from this table, under these settings."""
        settings: Any = record(EverySetting, compiled=False)
        for name, value in ({"replay_size": 8, "episode_limit": 1000} | given).items():
            setattr(settings, name, value)
        parts, chosen = Parts(Shape(*q.shape), settings, q, None, seed, False), kind or self.agent_class()
        agent = ProbedAgent(Host(self.file, lambda: chosen, parts).agent(), parts.policy.weights, settings)
        agent.q[:] = q  # its __init__ may have cleared the table
        return agent

    def agent_class(self, methods: tuple[str, ...] = ("act", "learn")) -> type:
        return agent_in(self.names, self.file, methods)

    @property
    def hears_of_time_limits(self) -> bool:
        """Whether `learn` takes `truncated`."""
        return accepts(getattr(self.agent_class(), "learn"), 7)  # noqa: B009  (with `self`)


def brief(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 60 else f"{text[:57]}..."
