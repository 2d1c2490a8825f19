"""What a map's shape and the text beside it say is obeyed, or asked about."""

import itertools
import re

import numpy as np
import pytest

from agents.support.errors import InputError
from game.files.levels import read_text
from tests.game.files.maps.test_any_grid import rows, value
from tests.pasting import open_text

RAT = "1000 1101 0100 1111"
OPEN = "maze = [[0, 0, 0], [1, 1, 0], [0, 0, 0]]"


def guess(text):
    with pytest.raises(InputError, match="does not settle") as asked:
        open_text(text, "pasted")
    return re.search(r'--legend[ =]"(.*)"', str(asked.value))[1]


def spaced(cells):
    return "\n".join(map(" ".join, cells.split()))


def listed(cells):
    return f"maze = {[list(map(int, row)) for row in cells.split()]}"


@pytest.mark.parametrize("write", [spaced, listed])
@pytest.mark.parametrize(
    "cells",
    [
        RAT,
        "1000 1101 1100 0111",
        "1000 1111 0100 1111",
        "1000 1100 0100 0111",
        "1000 1101 0100 1101",  # has no route
        "10000 11111 11101 00001 00001",
        "10100 11111 01010 11011 01101",
        "100 110 011",
        "0001 0111 0100 1100",
    ],
)
def test_a_rat_in_a_maze_is_never_read_inside_out(cells, write):
    meanings = (drawing := read_text(write(cells), "rat")).key.meanings
    assert drawing.in_doubt or meanings["1"] == "floor"


def test_the_guess_for_the_textbook_rat_has_its_value():
    level = open_text(spaced(RAT), "rat", legend=guess(spaced(RAT))).level
    assert value(level, 0.99) == pytest.approx(0.661811, abs=1e-6)


def test_no_route_of_ones_between_corners_is_taken_for_wall_in_silence():
    rng = np.random.default_rng(0)
    for downs in [*itertools.combinations(range(6), 3)] * 10:
        cells = rng.random((4, 4)) < 0.3
        row = np.cumsum([0, *(step in downs for step in range(6))])
        cells[row, np.arange(7) - row] = True
        drawing = read_text(str(cells.astype(int)), "rat")
        assert drawing.in_doubt or drawing.key.meanings["1"] == "floor", cells


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S,,1\n1,0,1\n1,0,G", "S=start,empty=floor,1=wall,0=floor,G=goal"),
        ("S,,1\n1,,1\n1,,G", "S=start,empty=floor,1=wall,G=goal"),
        ("0,0,5\n0,#,-1\nS,,0", "0=floor,5=5,#=wall,S=start,empty=floor,-1=-1"),
        ("S,-1,-1\n-1,-100,10", "S=start,10=10,-1=floor,-100=-100"),
        ("S,,-1\n-1,-1,-1\n-1,-100,10", "S=start,empty=floor,10=10,-1=floor,-100=-100"),
        (
            "-100,-100,100,-100,-100\n-100,-1,-1,-1,-100\n-100,-1,-100,-1,-100\n-100,-100,-100,-100,-100",
            "100=100,-100=wall,-1=floor",
        ),
        ("######\n#...FF\n#..###\n#SS###", "#=wall,.=floor,F=goal,S=start"),
    ],
)
def test_a_doubtful_map_is_asked_about_with_a_guess_worth_pasting(text, expected):
    assert guess(text) == expected


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("-100,-100,-100,-100\n1,S,,10\n-100,-100,-100,-100", "AAAA BS.C AAAA"),
        ("-1,-1,-1\nS,,1\n-1,-1,-1", "AAA S.B AAA"),
        (",,,1\nS,,,1\n,,-1,-1", "...A S..A ..BB"),
    ],
)
def test_berkeleys_cliffs_are_exits(text, meant):
    assert rows(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("WALL = 0\nFREE = 1\nGOAL = 2\nmaze=[[1,1,0],[0,1,0],[0,1,2]]", "S.# #.# #.G"),
        ("EMPTY, WALL, GOAL, START = 0, 1, 2, 3\nmaze=[[3,0,1],[1,0,1],[1,0,2]]", "S.# #.# #.G"),
        ("# walls are 0, open cells are 1\nmaze=[[0,0,0],[1,1,0],[0,0,0]]", "### SG# ###"),
        ("# wall: 0 path: 1\nmaze=[[0,0,0],[1,1,0],[0,0,0]]", "### SG# ###"),
        ("final int GOAL_CELL = 2;\nfinal int START_CELL = 3;\nint[][] m = {{3,0},{1,2}};", "S. #G"),
        (f"{OPEN}\nstart = (2, 0)\ngoal = (0, 1)", ".G. ##. S.."),
        (f"start_pos = [2, 0]\nend_pos = [0, 1]\n{OPEN}", ".G. ##. S.."),
        (f"{OPEN}\nstart, goal = (2, 0), (0, 1)", ".G. ##. S.."),
        (f"# Start at (2, 0), goal at (0, 1)\n{OPEN}", ".G. ##. S.."),
        ('{"start": [1, 1], "goal": [0, 0], "grid": [[0, 0], [1, 0]]}', "G. #S"),
        ("GOAL = 2\nSTART = 3\nmaze = [[3, 0], [2, 2]]", "S. GG"),
        (f"goal_reward = 10\n{OPEN}", "S.. ##. ..G"),
        ("maze = ['S.#', '..G']\nstart = (1, 1)", "S.# ..G"),
        (f"# Maze 1, with walls\n{OPEN}\npath = solve(maze)", "S.. ##. ..G"),
    ],
)
def test_what_the_text_beside_a_grid_says_is_obeyed(text, meant):
    assert rows(text) == meant


@pytest.mark.parametrize(
    "line",
    [
        "# you cannot walk on 0, it is a wall",
        "# 0 = not a path",
        "# 0 = Wand, 1 = Weg",
        "KINDS = {0: 'wall', 1: 'free'}",
        "WALL, FREE = range(2)",
        "WALL_VALUE = 0",
        "start_x, start_y = 2, 0",
        "goal = (rows - 1, 0)",
        "goal = 6",
        "# ones are paths and zeros are walls",
        "# 1 can be walked on, 0 cannot",
        "route = solve(maze, (2, 2), (0, 2))",
        "start = (2, 0)  # (x, y)",
    ],
)
def test_text_that_is_not_understood_is_quoted_and_a_legend_answers_it(line):
    with pytest.raises(InputError, match=f"{re.escape(line)}.*not understood.*--legend"):
        open_text(f"{line}\n{OPEN}", "pasted")
    assert rows(f"{line}\n{OPEN}", legend="0=floor,1=wall") == "S.. ##. ..G"


@pytest.mark.parametrize("title", ["Goal: 10, pit: -5", "The exit is worth 10", "Walls and pits, part 10"])
def test_a_title_leaves_rewards_alone(title):
    grid = ";;10\nS;#;-5"
    assert open_text(f"{title}\n{grid}", "pasted").level == open_text(grid, "pasted").level


def test_a_stated_key_or_place_casts_doubt_on_the_usual_digits():
    assert guess(f"{OPEN}\nstart = (1, 0)\ngoal = (1, 1)") == "0=wall,1=floor"
    assert read_text("GOAL = 2\nmaze = [[3, 0], [1, 2]]", "pasted").key.unsure == ("3",)
    assert read_text("maze = [[0, 0], [1, 2]]\nstart = (0, 0)", "pasted").key.unsure == ("2",)


@pytest.mark.parametrize(("place", "cause"), [("(2, 3)", "outside the grid"), ("(0, 2)", "not a free cell")])
def test_a_place_that_cannot_be_is_refused(place, cause):
    with pytest.raises(InputError, match=f"puts the goal at .*{cause}"):
        open_text(f"maze = ['S.#', '...']\ngoal = {place}", "pasted")


def test_a_mistyped_legend_is_named_when_the_map_is_asked_about():
    with pytest.raises(InputError, match="the legend names Q, which the map does not have"):
        open_text("S.k\n..G", "pasted", legend="Q=wall")


@pytest.mark.parametrize("header", ["5 5\n1 1\n3 3", "5\n5", "5,5\n1,1\n3,3\n", "5 5 1 1 3 3", "1 1\n3 3"])
@pytest.mark.parametrize(("gap", "cells"), [(" ", "10"), (",", "10"), ("", "10"), ("", "# "), ("", "#.")])
def test_header_lines_of_numbers_are_named_as_the_cause(header, gap, cells):
    maze = "11111 10001 10101 10001 11111".translate(str.maketrans("10 ", f"{cells}\n"))
    with pytest.raises(InputError, match=r"line 1, column 1: .*look like a header.*delete them"):
        open_text("\n".join([header, *map(gap.join, maze.split("\n"))]), "pasted")
