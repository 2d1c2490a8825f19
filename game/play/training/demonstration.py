"""What a run of shown moves says: which of them could happen here, and the route that they mark out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from game.worlds.env import Move
from game.worlds.problem import Problem
from game.worlds.world import World

PEOPLE = ("human", "scripted")  # the actors that are not agents


class Demonstration(NamedTuple):
    """One row for each move. A gap between two moves, or the end of them all, counts as a time limit."""

    state: Ints  # (moves, width)
    action: Ints
    reward: Floats
    next_state: Ints
    terminated: Bools
    truncated: Bools
    by_person: Bools
    source: Ints  # its place among the moves that were given

    def at(self, moves: Any) -> "Demonstration":
        return Demonstration(*(np.ascontiguousarray(column[moves]) for column in self))

    def episodes(self) -> Iterator[range]:
        ends = np.flatnonzero(self.terminated | self.truncated) + 1
        return (range(*each) for each in pairwise([0, *ends.tolist()]))


class Walk(NamedTuple):
    """A shown episode that did not end badly, with its loops cut out."""

    arrives: bool  # at a good ending
    by_person: bool
    moves: list[int]  # rows of the demonstration
    returns: list[float]  # that followed each


def demonstration_of(world: World, moves: Sequence[Move]) -> Demonstration:
    """Those of `moves` that could happen in this world."""
    size, actions = len(world.variables), range(len(world.actions))
    rows = [
        (*move.state, *move.next_state, move.action, move.reward, move.terminated, move.truncated, place)
        for place, move in enumerate(moves)
        if len(move.state) == len(move.next_state) == size and move.action in actions
    ]
    numbers = np.array(rows, np.float64).reshape(-1, 2 * size + 5)
    numbers = numbers[np.isfinite(numbers).all(axis=1)]
    numbers = numbers[
        world.could_observe(numbers[:, :size]) & world.could_observe(numbers[:, size : 2 * size])
    ]
    before, after = numbers[:, :size], numbers[:, size : 2 * size]
    action, reward, terminated, truncated, source = numbers[:, -5:].T
    shown = Demonstration(
        world.encode(before),
        action.astype(np.int32),
        reward,
        world.encode(after),
        terminated > 0,
        truncated > 0,
        np.array([moves[int(place)].actor in PEOPLE for place in source], np.bool_),
        source.astype(np.int32),
    )
    kept = np.arange(len(action))
    if world.problem:
        state, next_state = shown.state[:, 0], shown.next_state[:, 0]
        kept = kept[world.still_true(state, shown.action, reward, next_state, shown.terminated)]
    gap = np.ones(len(kept), np.bool_)
    gap[:-1] = (after[kept[:-1]] != before[kept[1:]]).any(axis=1)
    shown = shown.at(kept)
    return shown._replace(truncated=(shown.truncated | gap) & ~shown.terminated)


def least_good_ending(problem: Problem) -> float | None:
    """What an ending has to pay to be worth walking to. None if none is, so that the task is to carry on."""
    mdp = problem.mdp
    possible = mdp.chances(mdp.feasible & problem.standing[:, None]) > 0
    endings, steps = mdp.reward[possible & mdp.ended], mdp.reward[possible & ~mdp.ended]
    if (endings > 0).any():
        return float(endings[endings > 0].min())
    if not endings.size:
        return None
    best, usual = float(endings.max()), np.median(steps) if steps.size else -np.inf
    # Where nothing pays, the best ending is the goal if it stops the cost of walking, or costs nothing.
    return best if problem.goal_outcomes().any() or usual <= best or best == 0 else None


def walks_of(shown: Demonstration, gamma: float, good: float, values: Floats) -> Iterator[Walk]:
    """One that stops short is taken to be worth, from there on, what `values` say."""
    states, rewards = shown.state[:, 0].tolist(), shown.reward.tolist()
    for episode in shown.episodes():
        last = episode[-1]
        ended, landing = bool(shown.terminated[last]), int(shown.next_state[last, 0])
        moves = _without_loops(episode, states, None if ended else landing)
        if moves and (not ended or rewards[last] >= good):
            returns = [0.0 if ended else float(values[landing])]
            for move in reversed(moves):
                returns.append(rewards[move] + gamma * returns[-1])
            yield Walk(ended, bool(shown.by_person[last]), moves, returns[:0:-1])


def best_exits(shown: Demonstration, walks: Sequence[Walk]) -> tuple[Ints, Floats]:
    """For each state on a walk, the move to make there and its return.

    Arriving counts first, and then being a person's. Of walks that stop short, the latest is meant.
    """
    best: dict[int, tuple[bool, bool, float, int, float]] = {}
    states = shown.state[:, 0].tolist()
    for walk in walks:
        for move, returned in zip(walk.moves, walk.returns, strict=True):
            found = walk.arrives, walk.by_person, returned * walk.arrives, move, returned
            best[states[move]] = max(found, best.get(states[move], found))
    return np.array([each[3] for each in best.values()]), np.array([each[4] for each in best.values()])


def _without_loops(episode: range, states: list[int], stops_at: int | None) -> list[int]:
    """From each state, the move by which it was left for the last time."""
    last_exit = {states[move]: move for move in episode}
    kept, move = [], episode[0]
    while move in episode and states[move] != stops_at:
        kept.append(last_exit[states[move]])
        move = kept[-1] + 1
    return kept
