"""Finds an agent's fields by what they are, so that the game need not know its method."""

from typing import TypeVar

from agents.method import Agent
from agents.replay import Replay
from agents.table import Table

T = TypeVar("T")


def parts_of(agent: Agent, kind: type[T]) -> dict[str, T]:
    return {name: part for name, part in agent._asdict().items() if isinstance(part, kind)}


def critic_of(agent: Agent) -> Table | None:
    return parts_of(agent, Table).get("critic")


def learner_of(agent: Agent) -> Table:
    """The table whose visits set α."""
    return list(parts_of(agent, Table).values())[-1]


def replay_of(agent: Agent) -> Replay | None:
    return parts_of(agent, Replay).get("replay")
