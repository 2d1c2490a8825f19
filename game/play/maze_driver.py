"""Walks an agent through a maze's transition table."""

from typing import Any, NamedTuple, cast

from agents.arrays import Ints
from agents.jit import inline, kernel, record, unsigned
from agents.luck import Purpose, Stream, below, stream, uniform
from agents.method import Agent
from agents.model import Model
from agents.table import Step, Table
from game.play.driver import Driver
from game.play.ledger import Ledger, begin_episode, experience, may_continue, out_of_time
from game.worlds.maze.rules import ACTIONS, OFFSETS, Chances, draw_move
from game.worlds.maze.world import Maze, MazeEnv
from game.worlds.world import Move, Observation, Pose, World

_ACTIONS, _MOVES = len(ACTIONS), len(OFFSETS)


class Walker:
    state: int
    placed: bool  # false between episodes
    forced: int  # a person's action for the next step, or −1
    # The last step, while it is watched:
    origin: int
    action: int
    went: int
    truncated: bool


class Course(NamedTuple):
    model: Model
    chances: Chances
    starts: Ints
    practice_starts: Ints
    luck: Stream
    walker: Walker


@inline
def _place(course: Course, ledger: Ledger, table: Table) -> None:
    practice = uniform(course.luck) < table.dials.random_starts
    cells = course.practice_starts if practice else course.starts
    course.walker.state, course.walker.placed = cells[below(course.luck, len(cells))], True
    begin_episode(ledger, table, 0, not practice)


@inline
def _fits(course: Course, table: Table) -> bool:
    """Once this is checked, the compiler knows each row's length, which makes the walk a fifth quicker."""
    model = course.model
    by_action = table.q.shape[1], table.visits.shape[1], course.chances.move.shape[1]
    by_move = model.next_state.shape[1], model.reward.shape[1], model.ended.shape[1]
    return by_action == (_ACTIONS, _ACTIONS, _ACTIONS) and by_move == (_MOVES, _MOVES, _MOVES)


@kernel
def _walk(agent: Agent, course: Course, ledger: Ledger) -> None:
    model, walker, table = course.model, course.walker, agent.table
    if not _fits(course, table):
        raise ValueError("the tables do not fit a maze")
    while may_continue(ledger):
        if not walker.placed:
            _place(course, ledger, table)
        state = unsigned(walker.state)
        over = False
        while not over and ledger.tally.steps < ledger.tally.last_step:
            action = unsigned(agent.act((state,), 0) if walker.forced < 0 else walker.forced)
            went = draw_move(course.chances, course.luck, action)
            next_state = unsigned(model.next_state[state, went])
            terminated = model.ended[state, went]
            truncated = out_of_time(ledger, table, 0) and not terminated
            step = Step((state,), action, model.reward[state, went], (next_state,), terminated, truncated, 0)
            experience(agent, ledger, step)
            if table.report.watched:
                walker.origin, walker.action, walker.went, walker.truncated = state, action, went, truncated
            state, over = next_state, terminated or truncated
        walker.state, walker.placed = state, not over


class MazeDriver(Driver):
    def __init__(self, world: Maze, agent: Agent, ledger: Ledger, seed: int, compiled: bool) -> None:
        super().__init__(world, agent, ledger, seed, compiled)
        self._walker = record(Walker, compiled)
        self._walker.forced = -1
        self._luck = stream(seed, Purpose.WORLD, compiled)
        self._maze = world
        self._begin_at_a_start()

    def _begin_at_a_start(self) -> None:
        """Now and not at the next step, so that the agent is seen in the cell that it will move from."""
        luck, starts = stream(0, Purpose.WORLD, compiled=False), self._maze.grid.starts
        luck.position = cast(Any, int(self._luck.position))  # a Python integer, which may overflow
        uniform(luck)  # every episode takes the same two draws
        self._begin(int(starts[below(luck, len(starts))]), luck)

    def _begin(self, state: int, luck: Stream) -> None:
        self._walker.state, self._walker.placed, self._luck.position = state, True, luck.position
        begin_episode(self.ledger, self.agent.table, 0, True)

    def reveal_start(self) -> bool:
        unforeseen = not self._walker.placed and len(self._maze.grid.starts) > 1
        if unforeseen:
            self._begin_at_a_start()
        return unforeseen

    def _arguments(self) -> tuple[Agent, Course, Ledger]:
        maze = self._maze
        starts = maze.grid.starts, maze.practice_starts
        return self.agent, Course(maze.model, maze.chances, *starts, self._luck, self._walker), self.ledger

    def prepare(self) -> None:
        arguments = self._arguments()
        if self.compiled:
            _walk.prepare(*arguments)

    def drive(self) -> None:
        (_walk if self.compiled else _walk.python)(*self._arguments())

    def step(self, action: int | None) -> Move:
        walker, tally = self._walker, self.ledger.tally
        dials = self.agent.table.dials
        random_starts = dials.random_starts
        if action is not None:
            # A person cannot steer from a start that they have not seen.
            walker.forced, dials.random_starts = action, 0.0
        tally.last_step = tally.steps + 1
        try:
            self.drive()
        finally:
            walker.forced, dials.random_starts = -1, random_starts
        actor = "agent" if action is None else "human"
        return self._maze.move(
            walker.origin, int(walker.action), int(walker.went), bool(walker.truncated), actor
        )

    def begin_like(self, env: MazeEnv) -> None:
        """Begin an episode with the start, and the slips to come, of one that has just been reset."""
        self._begin(self._maze.grid.number(env.observation), env.luck)

    def change_world(self, world: World) -> None:
        assert isinstance(world, Maze)
        self._maze, walker, grid = world, self._walker, world.grid
        start_moved = not self.ledger.lanes[0].steps and walker.state not in grid.starts
        if grid.walls[walker.state] or (walker.placed and (start_moved or not grid.standing[walker.state])):
            self._begin_at_a_start()

    @property
    def pose(self) -> Pose:
        return self._maze.grid.position(self._walker.state)

    @property
    def observation(self) -> Observation:
        return self.pose
