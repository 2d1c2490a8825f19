"""The transition table against hand calculations, and against the rules followed one cell at a time."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.catalogue import Settings
from agents.support.errors import InputError
from game.worlds.catalogue import level_from
from game.worlds.finite.maze.level import MazeLevel
from game.worlds.finite.maze.reach import connected, largest_area, reachable, walking_distances
from game.worlds.finite.maze.world import Maze
from tests.any_level import edits, mazes, rewards

HEADINGS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def outcomes(maze, position, action):
    """The table's chance of each (landing, reward, ended)."""
    model, state, found = maze.moves, maze.grid.number(position), Counter()
    for move, chance in enumerate(model.probability[maze.actions.index(action)]):
        landing = maze.grid.position(model.next_state[state, move])
        found[landing, model.reward[state, move], model.ended[state, move]] += chance
    return dict(+found)


def slow_outcomes(level, position, action):
    grid = {(r, c): symbol for r, row in enumerate(level.map.split()) for c, symbol in enumerate(row)}

    def fired(cell, place):
        return cell.then if isinstance(cell.then, tuple) else place, cell.reward, cell.then == "end"

    def moved(place, down, right):
        beyond = (place[0] + down, place[1] + right)
        return place if grid.get(beyond, "#") == "#" else beyond

    if (here := level.legend.get(grid[position])) and here.on == "leave":
        return {fired(here, position): 1}
    (down, right), slip, found = HEADINGS[action], level.slip, Counter()
    ways = {
        (-right, down): slip.left,
        (right, -down): slip.right,
        (-down, -right): slip.back,
        (0, 0): slip.stay,
    }
    for way, chance in (ways | {(down, right): 1 - sum(ways.values())}).items():
        landing = moved(position, *way)
        bumped = landing == position and way != (0, 0) and level.bump_reward is not None
        wind = level.wind[position[1]] if level.wind else 0
        for _ in range(abs(wind)):
            landing = moved(landing, -1 if wind > 0 else 1, 0)
        cell = level.legend.get(grid[landing])
        if cell and cell.on == "enter" and landing != position:
            found[fired(cell, landing)] += chance
        else:
            found[landing, level.bump_reward if bumped else level.step_reward, False] += chance
    return dict(+found)


@given(mazes())
def test_the_table_follows_the_rules_on_any_level(level):
    maze = Maze(level)
    for position in map(maze.grid.position, np.flatnonzero(maze.grid.standing)):
        for action in HEADINGS:
            assert outcomes(maze, position, action) == pytest.approx(slow_outcomes(level, position, action))


def with_cell_reward(level, reward):
    return level.with_setting(f"cells.{[*level.legend][-1]}.reward", reward)


sliders = st.one_of(
    st.tuples(st.just(MazeLevel.with_setting), st.sampled_from(["step_reward", "bump_reward"]), rewards),
    st.tuples(st.just(MazeLevel.with_setting), st.just("slip"), st.floats(0, 1)),
    st.tuples(st.just(with_cell_reward), rewards),
    st.tuples(st.just(lambda level, gamma: level.replace(agent=Settings(gamma=gamma))), st.floats(0, 1)),
)


def everything(maze):
    arrays = *maze.moves, *maze.sampler, maze.starts, maze.practice_starts
    return [(array.dtype, array.shape, array.tobytes()) for array in arrays], maze.tuning


@given(mazes(), st.lists(st.tuples(edits | sliders | st.none(), st.booleans()), min_size=4, max_size=10))
def test_an_edited_maze_equals_a_fresh_one_and_tables_in_use_stay_as_they_were(level, sequence):
    maze, past, in_use = Maze(level), [], []
    for edit, keep in sequence:
        if keep:
            in_use.append((maze.mdp.next_state[1:], maze.mdp.next_state[1:].copy()))
        if edit:
            past.append(maze.level)
        maze = maze.edited(edit[0](maze.level, *edit[1:]) if edit else (past or [level]).pop())  # or undo
        assert everything(maze) == everything(Maze(maze.level.replace()))
        assert all(np.array_equal(*pair) for pair in in_use)


@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 0.5), st.integers(0, 99))
def test_connected_cells_are_those_that_a_search_gives_a_distance(rows, columns, share, seed):
    rng = np.random.default_rng(seed)
    walls, sources = rng.random((rows, columns)) < share, rng.integers(rows * columns, size=2)
    assert np.array_equal(connected(walls, sources).ravel(), walking_distances(walls, sources) >= 0)


def test_left_is_west_when_heading_north():
    maze = Maze(level_from({"map": "...\n.S.", "slip": {"left": 0.1}}))
    assert outcomes(maze, (1, 1), "up") == {((0, 1), -0.04, False): 0.9, ((1, 0), -0.04, False): 0.1}


def test_wind_comes_from_the_column_left_and_only_the_landing_counts():
    maze = Maze(level_from({"map": ".#\n..\n.G\nS.", "slip": {}, "wind": [3, 0]}))
    assert outcomes(maze, (3, 0), "right") == {((1, 1), -0.04, False): 1}


def test_a_leave_cell_fires_on_the_next_action_and_a_continue_cell_only_on_arrival():
    cells = {"+": {"reward": 5, "on": "leave"}, "m": {"reward": 2, "then": "continue"}}
    maze = Maze(level_from({"map": "mS+", "slip": {}, "bump_reward": -7, "cells": cells}))
    assert outcomes(maze, (0, 1), "right") == {((0, 2), -0.04, False): 1}
    assert outcomes(maze, (0, 2), "left") == {((0, 2), 5, True): 1}
    assert outcomes(maze, (0, 1), "left") == {((0, 0), 2, False): 1}
    assert outcomes(maze, (0, 0), "left") == {((0, 0), -7, False): 1}


def test_episodes_start_on_marked_cells_or_any_floor():
    assert Maze(level_from({"map": "S.#SG"})).grid.starts.tolist() == [0, 3]
    assert Maze(level_from({"map": "S.#SG", "start": "anywhere"})).grid.starts.tolist() == [0, 1, 3]


def test_distances_and_areas_go_around_walls():
    walls = np.array([[0, 1, 0, 1, 0], [0, 0, 0, 1, 0]], bool)
    assert walking_distances(walls, np.array([0])).tolist() == [0, -1, 4, -1, -1, 1, 2, 3, -1, -1]
    assert np.flatnonzero(largest_area(walls[:, ::-1])).tolist() == [2, 4, 7, 8, 9]
    assert not largest_area(np.ones((2, 2), bool)).any()


@given(mazes())
def test_reachable_cells_are_those_that_some_run_lands_on(level):
    maze = Maze(level)
    acting = [maze.grid.position(cell) for cell in maze.grid.starts if maze.grid.standing[cell]]
    landed = set(map(maze.grid.position, maze.grid.starts))
    for position in acting:
        for landing, _, ended in (
            found for action in HEADINGS for found in slow_outcomes(level, position, action)
        ):
            landed.add(landing)
            if not ended and landing not in acting:
                acting.append(landing)
    assert set(map(maze.grid.position, np.flatnonzero(reachable(maze.moves, maze.grid.starts)))) == landed


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"map": " \n"}, "map is empty"),
        ({"map": "." * 1025}, "the limit is 1024×1024"),
        ({"slip": {"left": 0.6, "right": 0.6}}, "slip adds up to 1.2"),
        ({"wind": [1]}, "wind has 1 numbers, but the map has 3 columns"),
        ({"cells": {"S": {}}}, "cannot be redefined"),
        ({"cells": {"ab": {}}}, "one visible character"),
        ({"cells": {"T": {"then": [0, 1]}}}, "not a floor or start cell"),
        ({"cells": {"T": {"then": [-1, 0]}}}, "outside the 1×3 map"),
        ({"cells": {"T": {"then": "continue", "on": "leave"}}}, 'needs on = "enter"'),
        ({"cells": {"A": {}, "T": {"rewad": 1}}}, "cells.T.rewad is not a known key; did you mean reward"),
        ({"cells": {"T": {"x": 1}}}, "choose from reward, on, then"),
        ({"cells": {"T": {"on": "exit"}}}, 'cells.T.on must be "enter" or "leave"'),
        ({"start": "random"}, 'start must be "anywhere" or "marked"'),
    ],
)
def test_a_faulty_level_is_refused_with_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        level_from({"map": "S#G"} | keys)
