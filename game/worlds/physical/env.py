"""One copy of a physical world, for matches and Gymnasium. It compiles nothing."""

from agents.support.random_streams import Purpose, stream
from game.worlds.env import Env, Move, checked_action
from game.worlds.physical.copies import OWN_START, observe, start
from game.worlds.physical.physics import Physics
from game.worlds.physical.simulation import Simulation


class PhysicalEnv(Env):
    """Every step draws as many random numbers, so gusts and noise do not depend on the actions."""

    def __init__(self, world: Physics, seed: int) -> None:
        self._world, self._limit = world, world.episode_limit
        self.reset(seed)

    def reset(self, seed: int) -> None:
        # A new space, because joints remember their last impulse.
        self.rng = stream(seed, Purpose.WORLD, compiled=False)
        self._simulation = Simulation(self._world, 1, [self.rng], compiled=False, copyable=True)
        self.copies = self._simulation.copies
        self.steps = 0
        start(self.copies, self._world.chance, 0, OWN_START)
        self._look()

    def step(self, action: int) -> Move:
        copies, state = self.copies, self.observation
        copies.action[0] = action = checked_action(action, len(self._world.actions))
        self._simulation.step(self.storm)
        observe(copies, self._world.chance, 0)
        self._look()
        self.steps += 1
        terminated = bool(copies.terminated[0])
        # A duel has no time limit: its storm grows until somebody falls.
        truncated = self.steps >= self._limit and not terminated and not self.storm
        return Move(state, action, float(copies.reward[0]), self.observation, terminated, truncated, action)

    def _look(self) -> None:
        self.pose = tuple(self.copies.pose[0].tolist())
        self.observation = tuple(self.copies.observation[0].tolist())
