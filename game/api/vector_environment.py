"""Any level as a Gymnasium vector environment, whose copies are stepped in compiled code."""

import os
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from agents.support.arrays import Array, Bools
from agents.support.errors import InputError
from game.api.environment import QarcadeEnv, episode_seed
from game.api.limits import COPIES, STEPS
from game.api.python.arguments import one_of, whole
from game.api.python.levels import Level

Infos = dict[str, Any]
_MODES = [mode.value for mode in AutoresetMode]


class QarcadeVectorEnv(VectorEnv[Any, Any, Any]):
    def __init__(
        self,
        num_envs: int = 1,
        level: Level | str | os.PathLike[str] = "cart-pole",
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        """Other keywords are those of `QarcadeEnv`."""
        self.num_envs = whole("num_envs", num_envs, COPIES)
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = AutoresetMode(one_of("autoreset_mode", autoreset_mode, _MODES))
        self._one = one = QarcadeEnv(level, **keywords)
        self.world, self.action_names, self.render_mode = one.world, one.action_names, one.render_mode
        if one.world.problem:
            self.P = one.P
        self.metadata = one.metadata | {"autoreset_mode": autoreset_mode}
        self.single_action_space, self.single_observation_space = one.action_space, one.observation_space
        self.action_space = batch_space(one.action_space, self.num_envs)
        self.observation_space = batch_space(one.observation_space, self.num_envs)
        limit = one.world.episode_limit
        if max_episode_steps is not None:
            limit = min(limit, whole("max_episode_steps", max_episode_steps, STEPS))
        self._vector = one.world.vector(self.num_envs, limit, drawn=self.render_mode is not None)
        self._same_step = autoreset_mode is AutoresetMode.SAME_STEP
        self._disabled = autoreset_mode is AutoresetMode.DISABLED
        self._begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, Infos]:
        """Copy i gets `seed` + i, or the seed at i. `options["reset_mask"]` chooses the copies."""
        lanes = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if lanes.shape != (self.num_envs,) or lanes.dtype != np.bool_:
            raise InputError(f"reset_mask must be {self.num_envs:,} booleans, one for each copy")
        if not (self._begun or lanes.all()):
            raise ResetNeeded("the first reset must be of every copy")
        if isinstance(seed, Integral):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        given: Any = [None] * self.num_envs if seed is None else seed
        if np.shape(given) != (self.num_envs,):
            raise InputError(f"seed must be a whole number, or a list of {self.num_envs:,}")
        seeds = {
            lane: episode_seed(self.np_random if given[lane] is None else np_random(given[lane])[0])
            for lane in np.flatnonzero(lanes).tolist()
            if given[lane] is not None or not self._begun
        }
        self._vector.reset(lanes, seeds)
        self._begun = True
        return self._vector.observations(), self._infos(lanes) if self._one.masked else {}

    def step(self, actions: Any) -> tuple[Array, Array, Bools, Bools, Infos]:
        vector, actions = self._vector, np.asarray(actions)
        reward, terminated, truncated, _age = vector.results
        if not self._begun:
            raise ResetNeeded("call reset before step")
        if self._disabled and (terminated | truncated).any():
            raise ResetNeeded(
                'with autoreset disabled, reset the copies that ended, by options["reset_mask"]'
            )
        vector.step(actions)
        results = reward.copy(), terminated.copy(), truncated.copy()
        if self._same_step and (over := terminated | truncated).any():
            infos = self._restart(over, actions)
        else:
            infos = self._infos(np.ones(self.num_envs, np.bool_), actions) if self._one.masked else {}
        return vector.observations(), *results, infos

    def _restart(self, over: Bools, actions: Array) -> Infos:
        """Within the step that ended them. What they reached goes into the infos."""
        masked, reached = self._one.masked, self._vector.observations()
        final = np.full(self.num_envs, None, object)
        for lane in np.flatnonzero(over):
            final[lane] = reached[lane]
        infos = _for_lanes(over, final_obs=final, final_info=self._infos(over, actions) if masked else {})
        self._vector.reset(over, {})
        return infos | self._infos(np.ones_like(over), actions) if masked else infos

    def _infos(self, lanes: Bools, asked: Array | None = None) -> Infos:
        """Of a world whose actions are not all feasible everywhere."""
        infos = _for_lanes(lanes, action_mask=(self.action_masks() & lanes[:, None]).view(np.int8))
        taken = self._vector.action
        if (
            asked is not None
            and (replaced := lanes & (taken != asked) & (self._vector.results.age > 0)).any()
        ):
            infos |= _for_lanes(replaced, action_taken=taken * replaced)
        return infos

    def action_masks(self) -> Bools:
        """Which actions are feasible now, in each copy."""
        if not (problem := self.world.problem):
            return np.ones((self.num_envs, len(self.action_names)), np.bool_)
        return problem.mdp.layout.size[self._vector.observations()] > 0

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        if not self._begun:
            raise ResetNeeded("call reset before render")
        lanes = zip(self._vector.seen(), self._vector.results.age.tolist(), strict=True)
        return tuple(self._one.frame(*seen, steps) for seen, steps in lanes)


def _for_lanes(lanes: Bools, **infos: Any) -> Infos:
    """Beside each key goes `_key`, which says which copies have it."""
    return infos | {f"_{key}": lanes.copy() for key in infos}
