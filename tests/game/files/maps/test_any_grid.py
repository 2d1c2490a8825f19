"""Grids as courses write them, with values worked out apart from the readers."""

import io
import pickle
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook
from openpyxl.styles import PatternFill

from agents.exact.optimal import optimal_values
from agents.support.errors import InputError
from game.files.levels import open_file, open_level
from game.worlds.finite.maze.level import Cell
from game.worlds.finite.maze.world import Maze
from tests.commands import answer, refusal
from tests.pasting import open_text

MAPS = Path(__file__).parents[3] / "fixtures" / "maps"
ONE_MAZE = ("a-to-b.txt", "x-walls.txt", "x-o-a-b.csv", "o-floor.txt", "s-to-e.txt", "one-is-floor.txt")
ONE_ARRAY = ("digits.npy", "numpy-repr.txt", "numpy-source.txt", "digits-with-s-g.csv", "digits-with-s-f.csv")


def rows(text, **options):
    return " ".join(open_text(text, "pasted", **options).level.map.split())


def value(level, gamma, cell=None):
    return optimal_values(Maze(level).mdp, gamma)[cell or level.map.replace("\n", "").index("S")]


@pytest.mark.parametrize(
    ("name", "gamma", "expected"),
    [
        *((name, 0.99, 0.669859) for name in ONE_MAZE),
        *((name, 0.99, 0.788530) for name in ONE_ARRAY),
        ("long-last-row.lay", 0.99, 0.925343),
        ("one-column.txt", 0.9, 0.8 * 0.9 * 7 / (1 - 0.2 * 0.9)),
        ("berkeley.test", 0.5, 5 * 0.5**3),
    ],
)
def test_each_kind_of_course_map_has_its_value(name, gamma, expected):
    level = open_file(MAPS / name).level
    assert level.agent.gamma in (gamma, None)
    assert value(level, gamma) == pytest.approx(expected, abs=1e-6)


def test_a_legend_gives_digits_another_key():
    level = open_file(MAPS / "other-digit-key.csv", legend="1=goal,2=pit,3=wall").level
    assert level.map == "S.G\n.#H\n...\n"
    assert value(level, 0.99, cell=6) == pytest.approx(0.788530, abs=1e-6)


@pytest.mark.parametrize("map_format", [None, "spreadsheet"])
@pytest.mark.parametrize("name", ["numbered-columns.csv", "numbered-rows-and-columns.csv"])
def test_row_and_column_numbers_never_become_rewards(name, map_format):
    textbook = open_text("_ _ _ 1\n_ # _ -1\nS _ _ _", "pasted").level
    assert open_file(MAPS / name, map_format).level == textbook


def test_rewards_under_rs_labels_are_the_grid():
    level = open_file(MAPS / "r-labels.csv").level
    paid = [level.cells[symbol].reward if symbol != "S" else 0 for symbol in level.map.replace("\n", "")]
    assert paid == [2.5, 0.3, 1.2, 0.4, 0, -0.7, 1.1, 0.9, 4]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("# 0 = blocked, 1 = free\nm = np.array([\n [1., 0.],\n [1., 1.],\n], dtype=float)\nx = 1", "S# .G"),
        ("WALL = 0\nstart = 1\nm = [[1, 0], [1, 1]]", "S# .G"),
        ("// 0s are walls and 1 represents a path\n{{1, 0}, {1, 1}}", "S# .G"),
        ("# 0 = empty, -1 = wall\nenv = [[0, 0, 10], [0, -1, 0]]", "S.A .#."),
        ("[[1, 0, 1, 1], [1, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 0]]", "S#.. ...# ##.. ..G#"),
        ("[['#' '#' '#']\n ['S' ' ' 'G']]", "### S.G"),
        ("[2, 0, 1]\n[1, 0, 3]", "S.# #.G"),
        ("array([[2., 0.,\n        1.],\n       [1., 0.,\n        3.]])", "S.# #.G"),
        ("[[np.int64(2), np.int64(0)], [np.int64(1), np.int64(3)]]", "S. #G"),
        ("int[][] maze = {\n  {2,0,1}, // top\n  {1,0,3}};", "S.# #.G"),
        ("maze = [2 0 1; 1 0 3];", "S.# #.G"),
        ('{"name": "one", "grid": [[2, 0], [1, 3]]}', "S. #G"),
        ('{\n "grid": [\n  [\n   2,\n   0\n  ],\n  [\n   1,\n   3\n  ]\n ]\n}', "S. #G"),
        ("[[False, True], [False, False]]", "S# .G"),
        ('maze = [list("S.#"), list("..G")]', "S.# ..G"),
        ('"SFF",\n"FHG"', "S.. .HG"),
        ('layout = """\\\nwwww\nw  w\nwwww\n"""', "#### #SG# ####"),
        ('# A test\nlayout: """\n%%%%\n%P.%\n%%%%\n"""', "#### #SG# ####"),
        ("3 4\nWWWW\nWSEW\nWWWW", "#### #SG# ####"),
        ("Maze number two\n\n####\n#SG#\n####\n\nS = start, G = goal", "#### #SG# ####"),
        ("###B#\n### #\n    #\nA####", "###G# ###.# ....# S####"),
        ("#####\n    #\n# # #\n# #\x20\x20\n#####", "##### S...# #.#.# #.#.G #####"),
        ("#####\n#S  #\n# #G\n#####", "##### #S..# #.#G. #####"),
        ("# # # # #\n# S     #\n# # # G #", "##### #S..# ###G#"),
        ("*****\n*S E*\n*****", "##### #S.G# #####"),
        ("%%%%\n%S.%\n%.G%", "#### #S.# #.G#"),
        ("wall,wall,wall\nstart,floor,goal", "### S.G"),
        ("   0  1  2\n0  S  .  #\n1  .  .  G", "S.# ..G"),
        ("     [,1] [,2] [,3]\n[1,]    2    0    1\n[2,]    1    0    3", "S.# #.G"),
        ("| | A | B | C |\n|---|---|---|---|\n| 1 | S | | # |\n| 2 | | # | G |", "S.# .#G"),
        ("3,_,_,_,+1\n2,_,#,_,-1\n1,S,_,_,_\n,1,2,3,4", "...A .#.B S..."),
        ("0,1,2\n2,0,1\n1,0,3", "S.# #.G"),
        ("col1,col2,col3\nS,,#\n,#,G", "S.# .#G"),
        (",1,2\n\n1,S,\n\n2,,G", "S. .G"),
        ("a,o,o\nX,X,O\nB,O,O", "S.. ##. G.."),
        ("XXXX\nXx.G\nXXXX", "#### #S.G ####"),
        ("1,S,_\n2,#,_\n3,G,_", "S. #. G."),
        ("  01234\n0 #####\n1 #S G#\n2 #####", "##### #S.G# #####"),
        # The documented key stands where the map does not speak against it.
        ("0 0 0 0 0\n0 1 1 1 0\n0 0 0 0 0", "S.... .###. ....G"),
        ("1 1 1 1 1\n1 2 1 3 1\n1 0 1 0 1\n1 1 1 1 1", "##### #S#G# #.#.# #####"),
        ("+1,+2,+3\n_,S,_", "ABC .S."),
    ],
)
def test_grids_as_people_write_them(text, meant):
    assert rows(text) == meant


@pytest.mark.parametrize("living", ['livingReward: "-0.5"', "living_reward: -0.5"])
@pytest.mark.parametrize(
    "grid", ['grid: """\n S 0 10\n"""\npolicy: """\n E _ _\n"""', "grid:\n S 0 10\npolicy:\n E"]
)
def test_a_berkeley_test_brings_its_own_numbers(grid, living):
    level = open_text(
        f'class: "Test"\n# S is a start\ndiscount: "0.7"\nnoise: 0.3\n{living}\n{grid}', "t"
    ).level
    assert (level.agent.gamma, level.step_reward, level.slip.left, level.slip.right) == (
        0.7,
        -0.5,
        0.15,
        0.15,
    )
    assert [level.cells[symbol] for symbol in level.map[1:3]] == [Cell(reward=n, on="leave") for n in (0, 10)]


def test_a_legend_changes_only_the_symbols_that_it_names():
    level = open_text("2 0 7\n1 0 3", "pasted", legend="7=-5").level
    assert (level.map, level.cells, level.step_reward) == ("S.A\n#.G\n", {"A": Cell(reward=-5)}, -0.04)
    assert open_text("SFX\nFHG", "pasted", legend="x=wall").level.step_reward == 0
    assert rows("S,,G\n,#,", legend="empty=pit") == "SHG H#H"
    assert rows("2.0 0.0\n1.0 3.0", legend=" 1 = Pit , 0.0=floor") == "S. HG"
    assert rows("####\n#,=#\n####", map_format="text", legend=",=start,==goal") == "#### #SG# ####"
    assert rows("uuv\nuvv\nuuu", legend="v=wall") == "S.# .## ..G"
    assert "the legend names Q" in " ".join(open_text("S.G", "pasted", legend="Q=wall").notes)


@pytest.mark.parametrize(
    ("legend", "message"),
    [
        ("X", "write it like"),
        ("X=lava", "a meaning is wall"),
        ("X=wall,X=pit", "two meanings"),
        ("X=1e99", "too large"),
    ],
)
def test_a_bad_legend_is_refused(legend, message):
    with pytest.raises(InputError, match=message):
        open_text("SXG", "pasted", legend=legend)


def test_a_level_takes_no_legend():
    with pytest.raises(InputError, match="--legend is for maps"):
        open_level("cliff", legend="X=wall")


@pytest.mark.parametrize(
    "text", ['S$`!\n\\%"=\n..█G', "-1,-1,-1\n-1,-100,-5", "-1,-1,-1\n-1,-100,10", "S .\n.qG"]
)
def test_the_printed_legend_can_be_pasted_into_any_shell(tmp_path, capsys, text):
    (tmp_path / "map").write_text(text, "utf-8")
    flag = re.search(r"--legend.*", refusal(capsys, "solve", tmp_path / "map"))[0]
    assert re.fullmatch(r'--legend[ =]"[^"$`\\!%]+"', flag) and flag.isascii()
    assert answer(capsys, "solve", tmp_path / "map", *shlex.split(flag))


def opened(tmp_path, data):
    (tmp_path / "map").write_bytes(data)
    return open_file(tmp_path / "map")


def npy(array, **options):
    np.save(file := io.BytesIO(), array, **options)
    return file.getvalue()


def npy_header(shape, kind="<f8"):
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"shape": shape, "fortran_order": False, "descr": kind}
    )
    return file.getvalue()


def xlsx(cells, fills=()):
    book = Workbook()
    for row in cells:
        book.active.append(row)
    for place, colour in fills:
        book.active[place].fill = PatternFill("solid", fgColor=colour)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


DIGITS = np.array([[2, 0, 1], [1, 0, 3]])
BINARY = {
    "floats": lambda: npy(DIGITS.astype(">f4")),
    "by column": lambda: npy(np.asfortranarray(DIGITS)),
    "one channel": lambda: npy(DIGITS[..., None]),
    "booleans": lambda: npy(DIGITS == 1),
    "bytes": lambda: npy(np.asarray(["S.#", "#.G"], dtype="c")),
    "strings": lambda: npy(np.array(["S.#", "#.G"])),
    "sheet": lambda: xlsx([["My maze"], [None, 1, 2, 3], [1, "S", None, "#"], [2, "#", None, "G"]]),
    "sheet of digits": lambda: xlsx([[], [None, 2, 0, 1.0], [None, 1, 0, 3]]),
    "painted sheet": lambda: xlsx([["S"], [None, None, "G"]], [("C1", "000000"), ("A2", "000000")]),
}


@pytest.mark.parametrize("kind", BINARY)
def test_arrays_and_workbooks_open(tmp_path, kind):
    assert opened(tmp_path, BINARY[kind]()).level.map == "S.#\n#.G\n"


WORKBOOK = {"xl/workbook.xml": ""}
REFUSED = {
    "pickled Python objects": lambda: npy(np.array([[{}]]), allow_pickle=True),
    "a pickle, which could run code": lambda: pickle.dumps([[0]]),
    "90000×90000 cells": lambda: npy_header((90_000, 90_000)),
    "cut short": lambda: npy_header((1000, 1000), "<U1000000"),
    "header is damaged": lambda: b"\x93NUMPY\x02\x00\xff\xff\xff\xff{",
    r"shape \(2, 2, 3\)": lambda: npy(np.zeros((2, 2, 3))),
    "too many different": lambda: npy(np.arange(10_000).reshape(100, 100)),
    "unpacks to 70 MB": lambda: zipped(**WORKBOOK, **{"xl/worksheets/sheet1.xml": bytes(70 * 2**20)}),
    "too many cells": lambda: zipped(**WORKBOOK, **{"xl/worksheets/sheet1.xml": b"<c/>" * 2_000_000}),
    "stretches too far": lambda: xlsx([{"XFD": ""}] * 200),
    "damaged .xlsx": lambda: xlsx([["S"]])[:900],
    "not an .xlsx workbook": lambda: zipped(a="b"),
    "never worked out": lambda: xlsx([["S", "=1+1"]]),
    "meaning of 'fill:FF0000'": lambda: xlsx([["S", None, None, "G"]], [("B1", "FF0000")]),
    "not a PNG": lambda: b"\xff\xd8\xff\xe0",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_other_files_are_refused_with_the_true_cause(tmp_path, cause):
    with pytest.raises(InputError, match=cause):
        opened(tmp_path, REFUSED[cause]())
