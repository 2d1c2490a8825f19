import itertools

import numpy as np
import pytest

from agents.exact.optimal import optimal_values
from game.worlds.catalogue import data_of, level_from
from game.worlds.finite.maze.diagnosis import NO_GOAL, NO_START, NO_WAY, diagnose
from game.worlds.finite.maze.generators import GENERATORS, generate
from game.worlds.finite.maze.world import Maze

each_kind = pytest.mark.parametrize("kind", GENERATORS)


@each_kind
def test_every_small_size_has_one_connected_floor(kind):
    for rows, columns in itertools.product(range(1, 9), repeat=2):
        if rows * columns > 1:
            level = generate(kind, rows, columns, seed=rows + columns)
            maze = Maze(level)
            assert level.shape == (rows, columns) and level_from(data_of(level)) == level
            assert diagnose(maze.grid, maze.moves).problems == []


@each_kind
def test_the_seed_decides_the_maze(kind):
    assert generate(kind, 20, 20, 1) == generate(kind, 20, 20, 1)
    assert generate(kind, 20, 20, 1).map != generate(kind, 20, 20, 2).map


@each_kind
@pytest.mark.parametrize("size", [(4, 6), (12, 12), (13, 13), (3, 60), (50, 50)])
def test_the_optimal_policy_heads_for_the_goal(kind, size):
    for seed in range(5):
        level = generate(kind, *size, seed)
        maze, gamma = Maze(level), level.agent.gamma or 0.99
        model, state = maze.moves, maze.grid.starts[0]
        values = optimal_values(maze.mdp, gamma)
        best = (
            (model.reward + gamma * values[model.next_state] * ~model.ended) @ model.probability.T
        ).argmax(1)
        chance, arrived = model.probability[best], np.zeros(len(values))
        for _ in range(2 * len(values)):  # the chance of having reached the goal after so many moves
            arrived = (chance * np.where(model.ended, model.reward > 0, arrived[model.next_state])).sum(
                axis=1
            )
            if arrived[state] > 0.9:
                break
        assert arrived[state] > 0.9


@pytest.mark.parametrize("size", [(15, 21), (14, 20)])
def test_a_perfect_maze_is_a_tree_and_a_braided_one_has_no_dead_end(size):
    floor = ~Maze(generate("perfect", *size, 0)).grid.walls.reshape(size)
    assert (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum() == floor.sum() - 1
    grid = Maze(generate("braided", *size, 0)).grid
    shut = sum(
        grid.blocked(np.arange(len(grid.kind)), *offset).astype(int)
        for offset in [(0, 1), (1, 0), (0, -1), (-1, 0)]
    )
    assert shut[~grid.walls].max() == 2


def test_scattered_mazes_have_pits():
    assert "H" in generate("scattered", 20, 20, 0).map


@pytest.mark.parametrize(
    ("keys", "problems", "cut_off"),
    [
        ({"map": "S.G"}, [], []),
        ({"map": "..G"}, [NO_START], []),
        ({"map": "S.H"}, [NO_GOAL], []),
        ({"map": "S#.G"}, [NO_WAY], [2, 3]),
        ({"map": "SH.G"}, [NO_WAY], [2, 3]),
        ({"map": "ST#.G#T", "cells": {"T": {"then": [0, 3]}}}, [], [6]),
        ({"map": "S.T", "cells": {"T": {"reward": 5, "then": [0, 0]}}}, [], []),
        ({"map": "S.\n.G", "wind": [1, 1]}, [NO_WAY], [2, 3]),
    ],
)
def test_diagnosis_names_problems_and_cut_off_cells(keys, problems, cut_off):
    maze = Maze(level_from(keys))
    found = diagnose(maze.grid, maze.moves)
    assert (found.problems, np.flatnonzero(found.cut_off).tolist()) == (problems, cut_off)
