"""Episode accounting, shared by every driver."""

from typing import Any, NamedTuple

import numpy as np

from agents.learner import Stepper
from agents.support.arrays import Floats
from agents.support.jit import inline, unsigned
from agents.support.records import record, records
from agents.support.step import Step

# The columns of a logged episode. Its number counts every episode, logged or not.
RETURN, DISCOUNTED, LENGTH, ENDED_AT, NUMBER = range(5)
_LOG_ROOM = 1 << 14


class Episode:
    """The episode under way in one copy of the world."""

    steps: int
    total: float
    discounted: float
    discount: float
    counted: bool  # begun by the level's own start rule, so it belongs on the curve


class Totals:
    steps: int
    episodes: int
    terminated: int  # episodes that ended before time ran out
    logged: int  # rows of the log not yet taken
    last_step: int  # drivers stop at this step...
    last_episode: int  # ...or episode


class EpisodeLog(NamedTuple):
    totals: Totals
    lanes: Any  # an Episode for each copy of the world
    rows: Floats  # (room, 5): counted episodes

    def take(self) -> Floats:
        episodes = self.rows[: self.totals.logged].copy()
        self.totals.logged = 0
        return episodes


def new_episode_log(lanes: int) -> EpisodeLog:
    return EpisodeLog(record(Totals), records(Episode, lanes), np.zeros((_LOG_ROOM, 5)))


@inline
def may_continue(log: EpisodeLog) -> bool:
    totals = log.totals
    return (
        totals.steps < totals.last_step
        and totals.episodes < totals.last_episode
        and totals.logged < _LOG_ROOM
    )


@inline
def begin_episode(log: EpisodeLog, lane: int, counted: bool) -> None:
    episode = log.lanes[lane]
    episode.steps, episode.total, episode.discounted, episode.discount = 0, 0.0, 0.0, 1.0
    episode.counted = counted


@inline
def out_of_time(log: EpisodeLog, stepper: Stepper, lane: int) -> bool:
    """Whether the step about to be taken is the episode's last."""
    return log.lanes[lane].steps + 1 >= stepper.settings.episode_limit


@inline
def experience(stepper: Stepper, log: EpisodeLog, step: Step) -> None:
    """Let the agent learn from a real step, and book it."""
    stepper.learn(step)
    episode = log.lanes[step.lane]
    episode.steps += 1
    episode.total += step.reward
    episode.discounted += episode.discount * step.reward
    # The tiny term keeps long episodes clear of subnormal numbers, which are very slow.
    episode.discount = episode.discount * stepper.settings.gamma + 1e-200
    log.totals.steps += 1
    if step.terminated or step.truncated:
        _end_episode(log, step.lane, step.terminated)


@inline
def _end_episode(log: EpisodeLog, lane: int, terminated: bool) -> None:
    totals, episode = log.totals, log.lanes[lane]
    totals.episodes += 1
    totals.terminated += terminated
    if episode.counted:
        row = unsigned(totals.logged)
        log.rows[row, RETURN] = episode.total
        log.rows[row, DISCOUNTED] = episode.discounted
        log.rows[row, LENGTH] = episode.steps
        log.rows[row, ENDED_AT] = totals.steps
        log.rows[row, NUMBER] = totals.episodes
        totals.logged += 1
