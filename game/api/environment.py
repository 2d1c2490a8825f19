"""Any level as a Gymnasium environment, and any saved agent as a policy for it."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces

from agents.exact.mdp import MDP
from agents.support.arrays import Array, Bools, Ints
from agents.support.errors import InputError
from agents.support.random_streams import MAX_SEED, Purpose, generator
from game.api.observations import encoded
from game.api.python.levels import Level, load
from game.files.saved_agents import load_agent
from game.play.snapshot import Actor, Pane, Snapshot, estimate_of
from game.worlds.env import Observation, Pose, checked_action
from game.worlds.world import World

if TYPE_CHECKING:
    from game.ui.picture import Painter

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
_TURN_BASED_FPS = 4
_SHORT_SIDE = 480  # of a rendering, in layout units
_LARGEST = float(np.finfo(np.float32).max)


class Transitions(Mapping[int, dict[int, list[Outcome]]]):
    """`P[state][action]`, as in Gymnasium's toy-text worlds. Mazes can be huge, so it fills on use."""

    def __init__(self, mdp: MDP) -> None:
        self._mdp = mdp
        self._rows: dict[int, dict[int, list[Outcome]]] = {}

    def __len__(self) -> int:
        return self._mdp.states

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __getitem__(self, state: int) -> dict[int, list[Outcome]]:
        if state not in self._rows:
            if not 0 <= state < len(self):
                raise KeyError(state)
            feasible = np.flatnonzero(self._mdp.layout.size[state]).tolist()
            row = {action: self._mdp.outcomes(state, action) for action in feasible}
            every = range(self._mdp.layout.size.shape[1])  # as toy-text writes a terminal state
            self._rows[state] = row or {action: [(1.0, state, 0.0, True)] for action in every}
        return self._rows[state]


class QarcadeEnv(gymnasium.Env[Any, Any]):
    """A finite world is observed as its state's number, and any other as its state variables."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": _TURN_BASED_FPS}  # noqa: RUF012

    def __init__(
        self,
        level: Level | str | os.PathLike[str] = "cart-pole",
        render_mode: str | None = None,
        size: tuple[int, int] = (640, 480),
        **keys: Any,
    ) -> None:
        """Other keywords set the level's keys, as in `fall_reward=-1`."""
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode cannot be {render_mode!r}; the only one is rgb_array")
        self.render_mode, self._size = render_mode, size
        self.world = world = load(level, **keys)._world
        self.action_names = world.actions
        self.action_space = spaces.Discrete(len(world.actions))
        self.observation_space = _observation_space(world)
        self._finite = bool(world.problem)
        if world.problem:
            self.P = Transitions(world.problem.mdp)
        self.masked = bool(world.problem and not world.problem.is_grid)  # its infos have action masks
        if world.step_seconds:
            self.metadata = self.metadata | {"render_fps": round(1 / world.step_seconds)}
        self._env = world.env()
        self._env.drawn = render_mode is not None
        self._painter: Painter | None = None
        self._frames = 0

    def __getstate__(self) -> dict[str, Any]:
        """For copying and pickling, which a drawing surface does not allow."""
        return vars(self) | {"_painter": None}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._env.reset(episode_seed(self.np_random))
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        env, replaced = self._env, None
        if self.masked and not self._masks.item(env.state, checked_action(action, len(self.action_names))):
            # Gymnasium lets a caller try any action of the space, so this cannot be an error.
            if not len(feasible := np.flatnonzero(self._masks[env.state])):
                return self._observation(), 0.0, True, False, self._info()
            action = replaced = int(self.np_random.choice(feasible))
        reward, terminated, truncated = env.advance(action)
        info = self._info() if replaced is None else self._info() | {"action_taken": replaced}
        return self._observation(), reward, terminated, truncated, info

    def render(self) -> Any:
        env = self._env
        return None if self.render_mode is None else self.frame(env.pose, env.observation, env.steps)

    def frame(self, pose: Pose, observation: Observation, steps: int) -> Array:
        from game.ui.picture import Painter, rgb  # pygame loads only for those who draw

        self._painter = self._painter or Painter(self._size, scale=min(self._size) / _SHORT_SIDE)
        self._frames += 1  # each is a move of its own, long after the last, so that no view holds it back
        told = estimate_of(pose, observation)
        actor = Actor("", "agent", pose, serial=self._frames, steps=steps, estimate=told)
        return rgb(self._painter.boards(Snapshot(self.world.level, (Pane(actors=(actor,)),)), self._frames))

    def action_masks(self) -> Bools:
        """Which actions are feasible now, by the name that maskable learners look for."""
        if not (problem := self.world.problem):
            return np.ones(len(self.action_names), np.bool_)
        return problem.mdp.layout.size[self._env.state] > 0

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._masks[self._env.state].copy()} if self.masked else {}

    @cached_property
    def _masks(self) -> Ints:
        assert self.world.problem
        return self.world.problem.mdp.feasible.view(np.int8)

    def _observation(self) -> int | Array:
        return self._env.state if self._finite else np.array(self._env.observation, np.float32)


def episode_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(MAX_SEED))


def _observation_space(world: World) -> spaces.Space[Any]:
    if world.problem:
        return spaces.Discrete(world.shape.rows)
    return spaces.Box(-_LARGEST, _LARGEST, (len(world.variables),), np.float32)


def load_policy(path: str | os.PathLike[str], seed: int = 0) -> Callable[[Any], int]:
    """A saved agent's greedy action for an observation. `seed` decides between actions that tie."""
    run = load_agent(Path(path))
    world, estimates, rng = run.world, run.estimates(), generator(seed, Purpose.EVALUATION)

    def act(observation: Any) -> int:
        try:
            return estimates.choose(encoded(world, observation), rng)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    return act


gymnasium.register(
    "Qarcade-v0",
    entry_point=f"{__name__}:QarcadeEnv",
    vector_entry_point=f"{__package__}.vector_environment:QarcadeVectorEnv",
)
