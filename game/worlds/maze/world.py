"""The maze as a world."""

from functools import cached_property

import numpy as np

from agents.arrays import Bools, Floats, Ints
from agents.luck import Purpose, below, stream
from agents.model import Model
from agents.schedule import Tuning
from agents.table import Shape
from game.worlds.level import Level
from game.worlds.maze.diagnosis import NO_WAY, diagnose
from game.worlds.maze.grid import grid_of
from game.worlds.maze.level import MazeLevel
from game.worlds.maze.reach import walking_distances
from game.worlds.maze.rules import (
    ACTIONS,
    OFFSETS,
    affected_states,
    chances_of,
    compile_model,
    draw_move,
    patched_model,
)
from game.worlds.world import Env, Move, World


class Maze(World):
    level_type = MazeLevel
    level: MazeLevel
    variables = ("row", "column")
    actions = ACTIONS
    discounted_curve = True

    def __init__(self, level: MazeLevel, earlier: "Maze | None" = None) -> None:
        self.level = level
        self.grid = grid_of(level)
        self.chances, probability = chances_of(level.slip)
        self.model: Model
        if earlier and (states := affected_states(self.grid, earlier.grid)) is not None:
            self.model = patched_model(earlier.model, self.grid, probability, states)
            self.edited_rows = states if level.slip == earlier.level.slip else None
        else:
            self.model = compile_model(self.grid, probability)

    def edited(self, level: Level) -> "Maze":
        assert isinstance(level, MazeLevel)
        return Maze(level, self)

    @property
    def shape(self) -> Shape:
        return Shape(rows=len(self.grid.kind), actions=len(ACTIONS))

    @cached_property
    def tuning(self) -> Tuning:
        cells = max(int(np.count_nonzero(self.grid.standing)), 1)
        # Values must travel the whole route before α fades, and α must fade for them to settle.
        route = _typical_route(self.grid.standing.reshape(self.grid.shape))
        return Tuning(
            budget=min(max(500_000, cells * max(15_000, 40 * route)), 2_000_000_000),
            alpha_patience=max(20.0, 3.0 * route),
            episode_limit=max(200, 20 * cells),
            epsilon_decay=0.1 ** (1 / min(100 + 5 * cells, 1000)),
            epsilon_floor=0.1,
            replay_size=min(max(2000, 40 * cells), 200_000),
            actor_rate=float(f"{1 / self._reward_size:.2g}"),
        )

    @property
    def _reward_size(self) -> float:
        """The prize or the cost of a step. Hazards are soon avoided, so they count only if alone."""
        grid, level = self.grid, self.level
        special = grid.kinds.reward[grid.kind[grid.special_cells]]
        usual = max(special.max(initial=0.0), abs(level.step_reward))
        return max(float(usual or -special.min(initial=level.bump_reward or 0.0) or 1.0), 1e-300)

    def flaw(self) -> tuple[str, str] | None:
        grid = self.grid
        if not grid.goals.any():
            if self.level.step_reward >= 0:
                return None  # staying alive is the task
            return f"There is no goal, and every step costs {-self.level.step_reward:g}", "add one"
        problems, cut_off = diagnose(grid, self.model)
        if NO_WAY not in problems:
            return None
        reached, cells = np.count_nonzero(grid.standing & ~cut_off), np.count_nonzero(grid.standing)
        facts = (
            f"No goal can be reached, since the start leads to only {reached:,} cell{'s' * int(reached != 1)}"
        )
        return facts + f" of {cells:,}" * int(reached < cells), "open a way through to it"

    @cached_property
    def practice_starts(self) -> Ints:
        """Where random starts land. Sealed pockets are left out: a whole episode there teaches nothing."""
        grid = self.grid
        anchors = np.concatenate([grid.starts, grid.special_cells, grid.kinds.target])
        distances = walking_distances(grid.walls.reshape(grid.shape), anchors[anchors >= 0])
        cells = np.flatnonzero((distances >= 0) & grid.standing)
        return cells if len(cells) else grid.starts

    def env(self, seed: int = 0) -> "MazeEnv":
        return MazeEnv(self, seed)

    def encode(self, observations: Floats) -> Ints:
        return (observations[:, :1] * self.grid.shape[1] + observations[:, 1:]).astype(np.int32)

    def steer(self, horizontal: int, vertical: int) -> int | None:
        offset = (-vertical, horizontal)
        return OFFSETS.index(offset) if offset in OFFSETS[:4] else None

    def still_true(self, state: Ints, action: Ints, reward: Floats, next_state: Ints, ended: Bools) -> Bools:
        model = self.model
        same = (model.next_state[state] == next_state[:, None]) & (model.reward[state] == reward[:, None])
        same &= (model.ended[state] == ended[:, None]) & (model.probability[action] > 0)
        return same.any(axis=1) & self.grid.standing[state]

    def move(self, state: int, action: int, went: int, out_of_time: bool, actor: str = "agent") -> Move:
        """One row of the table, as people see it."""
        model, position = self.model, self.grid.position
        ended = bool(model.ended[state, went])
        reward, landing = float(model.reward[state, went]), position(model.next_state[state, went])
        return Move(position(state), action, reward, landing, ended, out_of_time and not ended, went, actor)


def _typical_route(floor: Bools) -> int:
    """A rough number of moves across a map, with no search. The fewer its loops, the more its routes wind."""
    cells = np.count_nonzero(floor)
    joins = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
    loops = max(int(joins - cells) + 1, 1)
    return int(min(cells / loops**0.5, cells**0.8))


class MazeEnv(Env):
    def __init__(self, maze: Maze, seed: int) -> None:
        self._maze = maze
        self.reset(seed)

    def reset(self, seed: int) -> None:
        grid = self._maze.grid
        self.luck = stream(seed, Purpose.WORLD, compiled=False)
        self._steps = 0
        self.observation = self.pose = grid.position(grid.starts[below(self.luck, len(grid.starts))])

    def step(self, action: int) -> Move:
        maze = self._maze
        self._steps += 1
        went = int(draw_move(maze.chances, self.luck, action))
        move = maze.move(maze.grid.number(self.observation), action, went, self._steps >= maze.episode_limit)
        self.observation = self.pose = move.next_state
        return move
