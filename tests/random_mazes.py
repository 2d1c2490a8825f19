"""Seeded mazes for tests and benchmarks. Each starts at the top left and ends at the bottom right."""

import numpy as np
from msgspec.structs import replace

from game.play.evaluation.measures import greedy_return, optimum
from game.worlds.catalogue import level_from
from game.worlds.finite.maze.reach import walking_distances

SHORTEST_PATH = {"step_reward": -1, "cells": {"G": {"reward": -1}}, "agent": {"gamma": 1}}


def scattered_maze(side, seed, walls=0.2, **rules):
    """Random walls, drawn again until the goal can be reached."""
    random = np.random.default_rng(seed)
    while True:
        blocked = random.random((side, side)) < walls
        blocked[0, 0] = blocked[-1, -1] = False
        if walking_distances(blocked, np.array([0]))[-1] > 0:
            return _level(blocked, rules)


def perfect_maze(side, seed, **rules):
    """Long corridors with one way between any two cells, from a depth-first walk. `side` is odd."""
    draws = iter(np.random.default_rng(seed).random(side * side).tolist())
    blocked = np.ones((side, side), bool)
    blocked[0, 0], trail = False, [(0, 0)]
    while trail:
        row, column = trail[-1]
        around = ((row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2))
        fresh = [cell for cell in around if min(cell) >= 0 and max(cell) < side and blocked[cell]]
        if fresh:
            cell = fresh[int(next(draws) * len(fresh))]
            blocked[cell] = blocked[(row + cell[0]) // 2, (column + cell[1]) // 2] = False
            trail.append(cell)
        else:
            trail.pop()
    return _level(blocked, rules)


def _level(blocked, rules):
    symbols = np.where(blocked, "#", ".")
    symbols[0, 0], symbols[-1, -1] = "S", "G"
    return level_from({"map": "\n".join(map("".join, symbols.tolist()))} | rules)


def shortfall(run):
    """How far the greedy policy's exact return from the start is below the optimum, as a share of it."""
    best = optimum(run.world, run.gamma).start_value
    return (best - greedy_return(run.world, run.estimates(), run.gamma, run.seed)) / abs(best)


def with_rewards_times(level, factor):
    cells = {symbol: replace(cell, reward=cell.reward * factor) for symbol, cell in level.legend.items()}
    return level.replace(step_reward=level.step_reward * factor, cells=cells)
