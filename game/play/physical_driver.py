"""Trains an agent on many copies of a physical world at once.

pymunk steps them all in one tick. The agent then learns from that tick lane by lane, and can stop between
any two lanes, so that counts of steps and episodes are met exactly.
"""

from typing import NamedTuple

from agents.arrays import Bools, Floats, Ints
from agents.jit import kernel, record
from agents.luck import Purpose, stream
from agents.method import Agent
from agents.table import Step
from game.play.driver import Driver
from game.play.ledger import Ledger, begin_episode, experience, may_continue
from game.worlds.physical.fleet import Fleet, Tick
from game.worlds.physical.world import Physical
from game.worlds.world import Move, Observation, Pose, World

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
def _learn_then_act(agent: Agent, batch: Batch, ledger: Ledger) -> bool:
    """Finish the tick in hand, then choose actions for the next. False if the ledger stopped it first."""
    tick, cursor, lanes = batch.tick, batch.cursor, len(batch.action)
    while cursor.lane < lanes and may_continue(ledger):
        lane = cursor.lane
        step = Step(
            batch.state[lane], batch.action[lane], batch.reward[lane], tick.reached[lane],
            batch.terminated[lane], tick.truncated[lane], lane,
        )  # fmt: skip
        experience(agent, ledger, step)
        cursor.lane += 1
    if not may_continue(ledger):
        return False
    for lane in range(lanes):
        if tick.age[lane] == 0:
            begin_episode(ledger, agent.table, lane, not tick.wide[lane])
        for grid in range(batch.state.shape[1]):
            batch.state[lane, grid] = tick.upcoming[lane, grid]
        steered = lane == 0 and cursor.forced >= 0
        batch.action[lane] = cursor.forced if steered else agent.act(batch.state[lane], lane)
    return True


class PhysicalDriver(Driver):
    def __init__(self, world: Physical, agent: Agent, ledger: Ledger, seed: int, compiled: bool) -> None:
        super().__init__(world, agent, ledger, seed, compiled)
        self._world = world
        self._fleet = Fleet(world, world.lanes, stream(seed, Purpose.WORLD), agent.table.dials.random_starts)
        self._cursor = record(Cursor, compiled)
        self._cursor.lane, self._cursor.forced = world.lanes, -1
        copies, tick = self._fleet.copies, self._fleet.tick
        self._batch = Batch(
            tick.upcoming.copy(), copies.action, copies.reward, copies.terminated, tick, self._cursor
        )

    def prepare(self) -> None:
        self._fleet.prepare()
        if self.compiled:
            _learn_then_act.prepare(self.agent, self._batch, self.ledger)

    def drive(self) -> None:
        work = _learn_then_act if self.compiled else _learn_then_act.python
        dials = self.agent.table.dials
        limit, wide_share = int(dials.episode_limit), float(dials.random_starts)
        while work(self.agent, self._batch, self.ledger):
            self._fleet.step(limit, wide_share)
            self._cursor.lane = 0

    def step(self, action: int | None) -> Move:
        assert action is None or 0 <= action < len(self._world.actions)  # kernels check no bounds
        batch, report, lanes = self._batch, self.agent.table.report, self._world.lanes
        self._drive_for(lanes - self._cursor.lane)  # whatever full speed left of its last tick
        state = tuple(self._fleet.copies.observation[0].tolist())
        report.updates, self._cursor.forced = 0, -1 if action is None else action
        try:
            self._drive_for(1)
        finally:
            self._cursor.forced = -1
        updates = report.updates
        self._drive_for(lanes - 1)
        report.updates = updates  # if lane 0 changed nothing, another lane's update must not pass for its
        taken, ended = int(batch.action[0]), (bool(batch.terminated[0]), bool(batch.tick.truncated[0]))
        actor = "agent" if action is None else "human"
        return Move(state, taken, float(batch.reward[0]), self.observation, *ended, taken, actor)

    def _drive_for(self, steps: int) -> None:
        if steps:
            self.ledger.tally.last_step = self.ledger.tally.steps + steps
            self.drive()

    def change_world(self, world: World) -> None:
        assert isinstance(world, Physical)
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
