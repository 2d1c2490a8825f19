"""Trains an agent on many copies of a physical world at once.

pymunk steps them all in one tick. The agent then learns from that tick lane by lane, and can stop between
any two lanes, so that counts of steps and episodes are met exactly.
"""

from collections.abc import Callable
from typing import NamedTuple

from agents.learner import Learner, Stepper
from agents.support.arrays import Bools, Floats, Ints
from agents.support.jit import kernel
from agents.support.random_streams import Purpose, stream
from agents.support.records import record
from agents.support.step import Step
from game.worlds.driver import Driver
from game.worlds.env import Move, Observation, Pose
from game.worlds.episodes import EpisodeLog, begin_episode, experience, may_continue
from game.worlds.physical.fleet import Fleet, Tick
from game.worlds.physical.physics import Physics

_GHOSTS = 8


class Cursor:
    lane: int  # the next one to learn from
    forced: int  # a person's action for lane 0, or −1


class Batch(NamedTuple):
    """One transition for each lane."""

    state: Ints  # (lanes, width)
    action: Ints
    reward: Floats
    terminated: Bools
    tick: Tick
    cursor: Cursor


@kernel
def _learn_then_act(stepper: Stepper, batch: Batch, log: EpisodeLog) -> bool:
    """Finish the tick in hand, then choose actions for the next. False if the log stopped it first."""
    tick, cursor, lanes = batch.tick, batch.cursor, len(batch.action)
    while cursor.lane < lanes and may_continue(log):
        lane = cursor.lane
        step = Step(
            batch.state[lane], batch.action[lane], batch.reward[lane], tick.reached[lane],
            batch.terminated[lane], tick.truncated[lane], lane,
        )  # fmt: skip
        experience(stepper, log, step)
        cursor.lane += 1
    if not may_continue(log):
        return False
    for lane in range(lanes):
        if tick.age[lane] == 0:
            begin_episode(log, lane, not tick.wide[lane])
        for grid in range(batch.state.shape[1]):
            batch.state[lane, grid] = tick.upcoming[lane, grid]
        steered = lane == 0 and cursor.forced >= 0
        batch.action[lane] = cursor.forced if steered else stepper.act(batch.state[lane], lane)
    return True


class PhysicalDriver(Driver):
    def __init__(self, world: Physics, learner: Learner, log: EpisodeLog, seed: int) -> None:
        super().__init__(learner, log)
        self._check_fit(world.shape)
        self._world = world
        self._loop: Callable[..., bool] | None = None
        self._fleet = Fleet(world, world.lanes, stream(seed, Purpose.WORLD), learner.settings.random_starts)
        self._cursor = record(Cursor)
        self._cursor.lane, self._cursor.forced = world.lanes, -1
        copies, tick = self._fleet.copies, self._fleet.tick
        self._batch = Batch(
            tick.upcoming.copy(), copies.action, copies.reward, copies.terminated, tick, self._cursor
        )

    def prepare(self) -> None:
        self._fleet.prepare()
        self._compiled_loop()

    def _compiled_loop(self) -> Callable[..., bool]:
        self._loop = self._loop or _learn_then_act.unchecked(self.learner.stepper, self._batch, self.log)
        return self._loop

    def drive(self) -> None:
        work = self._compiled_loop()
        settings = self.learner.settings
        limit, wide_share = int(settings.episode_limit), float(settings.random_starts)
        while work(self.learner.stepper, self._batch, self.log):
            self._fleet.step(limit, wide_share)
            self._cursor.lane = 0

    def _step(self, action: int | None) -> Move:
        batch, notes, lanes = self._batch, self.learner.log.notes, self._world.lanes
        self._drive_for(lanes - self._cursor.lane)  # whatever full speed left of its last tick
        state = tuple(self._fleet.copies.observation[0].tolist())
        notes.updates, notes.entries, self._cursor.forced = 0, 0, -1 if action is None else action
        try:
            self._drive_for(1)
        finally:
            self._cursor.forced = -1
        updates = notes.updates
        self._drive_for(lanes - 1)
        notes.updates = updates  # if lane 0 changed nothing, another lane's update must not pass for its
        taken, ended = int(batch.action[0]), (bool(batch.terminated[0]), bool(batch.tick.truncated[0]))
        actor = "agent" if action is None else "human"
        return Move(state, taken, float(batch.reward[0]), self.observation, *ended, taken, actor)

    def _drive_for(self, steps: int) -> None:
        if steps:
            self.log.totals.last_step = self.log.totals.steps + steps
            self.drive()

    def put(self, pose: Pose, observation: Observation, ghosts: tuple[Pose, ...], over: bool) -> None:
        fleet = self._fleet
        fleet.tick.shown_pose[:], fleet.tick.shown_observation[:] = pose, observation
        if not over:
            fleet.put(0, pose, observation, int(self.log.lanes[0].steps))
        for lane, ghost in enumerate(ghosts[: self._world.lanes - 1], 1):
            fleet.put(lane, ghost, ghost[: len(observation)], 0)

    def change_world(self, world: Physics) -> None:
        self._check_fit(world.shape)
        self._world = world
        self._fleet.change_world(world)

    @property
    def pose(self) -> Pose:
        return tuple(self._fleet.tick.shown_pose.tolist())

    @property
    def observation(self) -> Observation:
        return tuple(self._fleet.tick.shown_observation.tolist())

    @property
    def ghosts(self) -> Floats:
        return self._fleet.copies.pose[1 : 1 + _GHOSTS].copy()

    def shove(self, horizontal: float, vertical: float) -> None:
        self._world.shove(self._fleet.copies.pose[0], horizontal, vertical)
