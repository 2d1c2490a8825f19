"""Hypothesis strategies for valid maze levels, and for edits to them."""

from hypothesis import strategies as st

from game.worlds.catalogue import level_from
from game.worlds.finite.maze.brushes import Brush
from game.worlds.finite.maze.edits import paint, resize, set_pay, toggle_walls

rewards = st.sampled_from([0.0, 1.0, -1.0, 0.1, -100.0]) | st.floats(-1e9, 1e9)
pays = st.sampled_from(["enter", "leave"])
positions = st.tuples(st.integers(-1, 6), st.integers(-1, 6))
slips = st.sampled_from(
    [
        {},
        {"left": 0.1},
        {"left": 1 / 3, "right": 1 / 3},
        {"right": 0.25, "back": 0.125, "stay": 0.5},
        {"back": 1},
    ]
)


@st.composite
def mazes(draw):
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    special = draw(st.lists(st.sampled_from("GH+\"\\'=é迷"), max_size=3, unique=True))
    symbols = st.sampled_from([*"....##SGH", *special])
    grid = [[draw(symbols) for _ in range(columns)] for _ in range(rows)]
    floor = [[row, column] for row in range(rows) for column in range(columns) if grid[row][column] in ".S"]
    cells = {}
    for symbol in special:
        then = draw(st.sampled_from(["end", "continue", *floor[:1], *floor[-1:]]))
        on = "enter" if then == "continue" else draw(pays)
        cells[symbol] = {"reward": draw(rewards), "on": on, "then": then}
    data = {
        "map": "\n".join(map("".join, grid)),
        "cells": cells,
        "slip": draw(slips),
        "step_reward": draw(rewards),
        "bump_reward": draw(st.none() | rewards),
        "wind": draw(st.just([]) | st.lists(st.integers(-2, 3), min_size=columns, max_size=columns)),
        "start": draw(st.sampled_from(["marked", "anywhere"])),
    }
    return level_from(data)


brushes = st.builds(
    Brush,
    kind=st.sampled_from(["wall", "floor", "start", "goal", "pit", "reward", "teleport", "wind"]),
    reward=rewards,
    on=pays,
    then=st.sampled_from(["end", "continue"]),
    target=positions,
    strength=st.integers(-2, 2),
    several=st.booleans(),
)
# Each edit is a function and the arguments that follow the level.
edits = st.one_of(
    st.tuples(st.just(paint), st.lists(positions, max_size=12), brushes),
    st.tuples(st.just(paint), st.just([(row, column) for row in range(7) for column in range(7)]), brushes),
    st.tuples(st.just(toggle_walls), st.lists(positions, max_size=4)),
    st.tuples(st.just(set_pay), pays),
    st.tuples(st.just(resize), st.integers(1, 7), st.integers(1, 7)),
)
