"""Moves and arrows, which a file holds by name."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.worlds.env import Move, Pose
from game.worlds.problem import Problem
from game.worlds.world import World


class Route(NamedTuple):
    episodes: tuple[tuple[Move, ...], ...]  # the last may be unfinished
    pose: Pose  # where the next move is from...
    state: int  # ...and its number

    @property
    def moves(self) -> list[Move]:
        return [move for episode in self.episodes for move in episode]


def problem_of(world: World) -> Problem:
    if not world.problem:
        raise InputError("that needs a finite world")
    return world.problem


def route_of(world: World, actions: Sequence[str], seed: int) -> Route:
    """The luck of each episode follows from the seed, so the same moves always lead the same way."""
    problem, env, episodes = problem_of(world), world.env(seed), list[list[Move]]([[]])
    for name in actions:
        episodes[-1].append(move := env.step(action_named(problem, problem.state_of(env.observation), name)))
        if move.terminated or move.truncated:
            env.reset(seed + len(episodes))
            episodes.append([])
    walked = tuple(tuple(episode) for episode in episodes if episode)
    return Route(walked, env.pose, problem.state_of(env.observation))


def painted_policy(problem: Problem, arrows: dict[str, str]) -> Floats:
    """Where there is no arrow, it moves at random."""
    policy = problem.mdp.random_policy()
    for place, name in arrows.items():
        state = problem.state_numbers.get(place)
        if state is None or not problem.standing[state]:
            raise InputError(f"there is an arrow at {place!r}, where it never stands")
        policy[state] = 0.0
        policy[state, action_named(problem, state, name)] = 1.0
    return policy


def actions_in(problem: Problem, state: int) -> dict[str, int]:
    return {problem.action_name(state, action): action for action in problem.feasible_actions(state)}


def action_named(problem: Problem, state: int, name: str) -> int:
    if name not in (actions := actions_in(problem, state)):
        choices = ", ".join(actions)
        raise InputError(f"{name!r} is no move at {problem.state_name(state)}; choose from {choices}")
    return actions[name]
