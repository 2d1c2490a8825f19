"""Episode accounting, shared by every driver."""

from typing import Any, NamedTuple

import numpy as np

from agents.arrays import Floats
from agents.jit import inline, record, records, unsigned
from agents.method import Agent
from agents.table import Step, Table, count_visit

# The columns of a logged episode. Its number counts every episode, logged or not.
RETURN, DISCOUNTED, LENGTH, ENDED_AT, NUMBER = range(5)
_LOG_ROOM = 1 << 14


class Lane:
    """The episode under way in one copy of the world."""

    steps: int
    total: float
    discounted: float
    discount: float
    counted: bool  # begun by the level's own start rule, so it belongs on the curve


class Tally:
    steps: int
    episodes: int
    terminated: int  # episodes that ended before time ran out
    logged: int  # rows of the log not yet taken
    last_step: int  # drivers stop at this step...
    last_episode: int  # ...or episode


class Ledger(NamedTuple):
    tally: Tally
    lanes: Any  # a Lane for each copy of the world
    log: Floats  # (room, 5): counted episodes

    def take(self) -> Floats:
        episodes = self.log[: self.tally.logged].copy()
        self.tally.logged = 0
        return episodes


def new_ledger(lanes: int, compiled: bool = True) -> Ledger:
    episodes = records(Lane, lanes) if compiled else [record(Lane, False) for _ in range(lanes)]
    return Ledger(record(Tally, compiled), episodes, np.zeros((_LOG_ROOM, 5)))


@inline
def may_continue(ledger: Ledger) -> bool:
    tally = ledger.tally
    return tally.steps < tally.last_step and tally.episodes < tally.last_episode and tally.logged < _LOG_ROOM


@inline
def begin_episode(ledger: Ledger, table: Table, lane: int, counted: bool) -> None:
    episode = ledger.lanes[lane]
    episode.steps, episode.total, episode.discounted, episode.discount = 0, 0.0, 0.0, 1.0
    episode.counted = counted
    table.carry[lane] = 0


@inline
def out_of_time(ledger: Ledger, table: Table, lane: int) -> bool:
    """Whether the step about to be taken is the episode's last."""
    return ledger.lanes[lane].steps + 1 >= table.dials.episode_limit


@inline
def experience(agent: Agent, ledger: Ledger, step: Step) -> None:
    """Let the agent learn from a real step, and book it."""
    agent.learn(step)
    count_visit(agent.table, step.state, step.action)
    episode = ledger.lanes[step.lane]
    episode.steps += 1
    episode.total += step.reward
    episode.discounted += episode.discount * step.reward
    # The tiny term keeps long episodes clear of subnormal numbers, which are very slow.
    episode.discount = episode.discount * agent.table.dials.gamma + 1e-200
    ledger.tally.steps += 1
    if step.terminated or step.truncated:
        _end_episode(ledger, agent.table, step.lane, step.terminated)


@inline
def _end_episode(ledger: Ledger, table: Table, lane: int, terminated: bool) -> None:
    tally, episode, dials = ledger.tally, ledger.lanes[lane], table.dials
    tally.episodes += 1
    tally.terminated += terminated
    if episode.counted:
        row = unsigned(tally.logged)
        ledger.log[row, RETURN] = episode.total
        ledger.log[row, DISCOUNTED] = episode.discounted
        ledger.log[row, LENGTH] = episode.steps
        ledger.log[row, ENDED_AT] = tally.steps
        ledger.log[row, NUMBER] = tally.episodes
        tally.logged += 1
    dials.epsilon = max(dials.epsilon_floor, dials.epsilon * dials.epsilon_decay)
    dials.alpha *= dials.alpha_decay
