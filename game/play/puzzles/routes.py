"""Moves and arrows, which a file holds by name."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.worlds.env import Move, Observation, Pose
from game.worlds.problem import Problem
from game.worlds.world import World


class Route(NamedTuple):
    episodes: tuple[tuple[Move, ...], ...]  # the last may be unfinished
    pose: Pose  # where the next move is from

    @property
    def moves(self) -> list[Move]:
        return [move for episode in self.episodes for move in episode]


def route_of(world: World, actions: Sequence[str], seed: int) -> Route:
    """The luck of each episode follows from the seed, so the same moves always lead the same way."""
    env, episodes = world.env(seed), list[list[Move]]([[]])
    for name in actions:
        episodes[-1].append(move := env.step(_action(world.actions, name)))
        if move.terminated or move.truncated:
            env.reset(seed + len(episodes))
            episodes.append([])
    return Route(tuple(tuple(episode) for episode in episodes if episode), env.pose)


def arrow_key(at: Observation) -> str:
    return ",".join(f"{number:.12g}" for number in at)


def painted_policy(problem: Problem, arrows: dict[str, str]) -> Floats:
    """Where there is no arrow, it moves at random."""
    policy = problem.mdp.random_policy()
    standing = problem.standing.nonzero()[0].tolist()
    states = {arrow_key(problem.observation_of(state)): state for state in standing}
    for key, name in arrows.items():
        state, action = states.get(key.replace(" ", "")), _action(problem.actions, name)
        if state is None or not problem.mdp.feasible[state, action]:
            raise InputError(f"there is an arrow at {key}, where it cannot go {name}")
        policy[state] = 0.0
        policy[state, action] = 1.0
    return policy


def _action(actions: tuple[str, ...], name: str) -> int:
    if name not in actions:
        raise InputError(f"{name!r} is not a move; choose from {', '.join(actions)}")
    return actions.index(name)
