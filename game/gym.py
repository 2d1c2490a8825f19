"""Any level as a Gymnasium environment, and any saved agent as a policy for it."""

import operator
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces

from agents.arrays import Array
from agents.errors import InputError
from agents.luck import MAX_SEED, Purpose, generator
from agents.model import Model
from game.files.levels import open_level
from game.files.saved_agents import load_agent
from game.play.snapshot import Actor, Pane, Snapshot, estimate_of
from game.worlds.catalogue import world_of
from game.worlds.maze.world import Maze
from game.worlds.world import World

if TYPE_CHECKING:
    from game.ui.picture import Painter

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
_MAZE_FPS = 4
_SHORT_SIDE = 480  # of a rendering, in layout units
_LARGEST = float(np.finfo(np.float32).max)


class Transitions(Mapping[int, dict[int, list[Outcome]]]):
    """`P[state][action]`, as in Gymnasium's toy-text worlds. Mazes can be huge, so it fills on use."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._rows: dict[int, dict[int, list[Outcome]]] = {}

    def __len__(self) -> int:
        return len(self._model.reward)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __getitem__(self, state: int) -> dict[int, list[Outcome]]:
        if state not in self._rows:
            if not 0 <= state < len(self):
                raise KeyError(state)
            model = self._model
            moves = [column[state].tolist() for column in (model.next_state, model.reward, model.ended)]
            self._rows[state] = {
                action: [outcome for outcome in zip(chances, *moves, strict=True) if outcome[0] > 0]
                for action, chances in enumerate(model.probability.tolist())
            }
        return self._rows[state]


class QarcadeEnv(gymnasium.Env[Any, Any]):
    """A maze is observed as row × columns + column, and a physical world as its state variables."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": _MAZE_FPS}  # noqa: RUF012

    def __init__(
        self,
        level: str | os.PathLike[str] = "cart-pole",
        render_mode: str | None = None,
        size: tuple[int, int] = (640, 480),
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode cannot be {render_mode!r}; the only one is rgb_array")
        self.render_mode, self._size = render_mode, size
        self.world = world = world_of(open_level(os.fspath(level)).level)
        self.action_names = world.actions
        self.action_space = spaces.Discrete(len(world.actions))
        self.observation_space = _observation_space(world)
        self._maze = world if isinstance(world, Maze) else None
        if self._maze:
            self.P = Transitions(self._maze.model)
        if world.step_seconds:
            self.metadata = self.metadata | {"render_fps": round(1 / world.step_seconds)}
        self._env = world.env()
        self._painter: Painter | None = None

    def __getstate__(self) -> dict[str, Any]:
        """For copying and pickling, which a drawing surface does not allow."""
        return vars(self) | {"_painter": None}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._env.reset(int(self.np_random.integers(MAX_SEED)))
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        number = operator.index(action)
        if not 0 <= number < len(self.action_names):
            raise InputError(f"action must be from 0 to {len(self.action_names) - 1}, not {number}")
        move = self._env.step(number)
        return self._observation(), move.reward, move.terminated, move.truncated, {}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from game.ui.picture import Painter, rgb  # pygame loads only for those who draw

        self._painter = self._painter or Painter(self._size, scale=min(self._size) / _SHORT_SIDE)
        actor = Actor(
            "", "agent", self._env.pose, estimate=estimate_of(self._env.pose, self._env.observation)
        )
        return rgb(self._painter.boards(Snapshot(self.world.level, (Pane(actors=(actor,)),))))

    def _observation(self) -> int | Array:
        told = self._env.observation
        return int(self._maze.grid.number(told)) if self._maze else np.array(told, np.float32)


def _observation_space(world: World) -> spaces.Space[Any]:
    if isinstance(world, Maze):
        return spaces.Discrete(world.shape.rows)
    return spaces.Box(-_LARGEST, _LARGEST, (len(world.variables),), np.float32)


def load_policy(path: str | os.PathLike[str], seed: int = 0) -> Callable[[Any], int]:
    """A saved agent's greedy action for an observation. `seed` decides between actions that tie."""
    run = load_agent(Path(path))
    world, beliefs, dice = run.world, run.beliefs(), generator(seed, Purpose.EVALUATION)
    space = _observation_space(world)

    def act(observation: Any) -> int:
        seen = np.asarray(observation)
        if seen.shape != space.shape or (isinstance(world, Maze) and not space.contains(seen)):
            raise InputError(
                f"{path}: {observation!r} is not an observation of its {world.level.world} level"
            )
        return beliefs.choose(seen[None] if isinstance(world, Maze) else world.encode(seen[None])[0], dice)

    return act


gymnasium.register("Qarcade-v0", entry_point="game.gym:QarcadeEnv")
