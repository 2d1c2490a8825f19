import struct
from contextlib import suppress

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.envs.toy_text.frozen_lake import MAPS
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.exact.optimal import optimal_values
from agents.support.errors import InputError
from game.files.levels import MAP_FORMATS, open_file
from game.worlds.catalogue import data_of, level_from
from game.worlds.finite.maze.level import Cell
from game.worlds.finite.maze.world import Maze
from tests.pasting import open_text

# The text, the name of its format in the first note, and the map that it means.
SAMPLES = [
    ("SFF\nFHG", "FrozenLake", "S.. .HG"),
    ('desc = [\n  "SFF",  # top\n  "FHG",\n]', "FrozenLake", "S.. .HG"),
    ("['SFF', 'FHG']", "FrozenLake", "S.. .HG"),
    ('"4x4": ["SFF", "FHG"],', "FrozenLake", "S.. .HG"),
    ("S F F\nF H G", "FrozenLake", "S.. .HG"),
    ("S.#\n*.G", "plain", "S.# H.G"),
    ("#####\n#S G#\n# H #\n#####", "plain", "##### #S.G# #.H.# #####"),
    ("S,,#\nH,_,G", "spreadsheet", "S.# H.G"),
    ('"S","","#"\n"H","","G"', "spreadsheet", "S.# H.G"),
    ("S . #\nH . G", "spreadsheet", "S.# H.G"),
    (";;1,5\nS;#;-1", "spreadsheet", "..A S#B"),
    ("[[' ', ' ', +1],\n ['S', '#', -1]]", "spreadsheet", "..A S#B"),
    ("Week 3, first maze\n\n;;G\nS;#;", "spreadsheet", "..G S#."),
    ("My maze,,,\n,,,\n,S,_,G\n,_,#,_\n,,,", "spreadsheet", "S.G .#."),
    ("2 0 1\n4 0 3", "digits", "S.# H.G"),
    ("2.0,0.0,1.0,\n4.0,0.0,3.0,", "digits", "S.# H.G"),
    ("Maze,,\n,,\n,,G\nS,#,", "spreadsheet", "..G S#."),
    (",Maze,,\n,S,_,G\n,_,#,_", "spreadsheet", "S.G .#."),
    ("2,0,1\n\n4,0,3", "digits", "S.# H.G"),
    ("```text\nS.#\nH.G\n```", "plain", "S.# H.G"),
    ("201\n403", "digits", "S.# H.G"),
    ("%%%%%\n%P o%\n%G..%\n%%%%%", "Pacman", "##### #S..# #.GG# #####"),
    ("a-w\nl-g", "simple_rl", "S.# H.G"),
    ("type octile\nheight 2\nwidth 4\nmap\n.@GS\nTW..", "MovingAI", ".#S. ##.G"),
]
AS_SAVED = {
    "clean": lambda text: f"{text}\n".encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "lower case": lambda text: text.lower().encode(),
    "upper case": lambda text: text.upper().encode(),
    "indented": lambda text: ("\n \n    " + text.replace("\n", "  \n    ") + " \n\n").encode(),
    "tabs": lambda text: ("\t" + text.replace("\n", "\n\t")).encode(),
}


@pytest.mark.parametrize(("text", "name", "rows"), SAMPLES)
def test_each_format_reads_the_same_however_it_was_saved(tmp_path, text, name, rows):
    pasted = open_text(text, "pasted")
    assert pasted.level.map.split() == rows.split()
    assert name in pasted.notes[0]
    for way, save in AS_SAVED.items():
        (tmp_path / "map").write_bytes(save(text))
        opened = open_file(tmp_path / "map")
        assert (opened.level, opened.path) == (pasted.level, None), way


def test_cells_copied_from_a_spreadsheet_keep_their_empty_rows():
    assert open_text("\t\t\r\n\t#\tG\r\nS\t\t\r\n", "pasted").level.map == "...\n.#G\nS..\n"


def test_numbers_bring_berkeleys_rules():
    level = open_text("G;;1,5\nS;#;−1", "pasted").level
    assert (level.step_reward, level.agent.gamma) == (0, 0.9)
    assert [level.legend[key] for key in "ABG"] == [Cell(reward=paid, on="leave") for paid in (1.5, -1, 1)]


def test_a_big_import_gets_rules_for_its_route():
    level = open_text("S" + "." * 49 + "G", "pasted").level
    assert (level.step_reward, level.agent.gamma) == (-0.01, 0.995)


@pytest.mark.parametrize("name", MAPS)
def test_frozen_lake_has_the_values_of_gymnasiums_own_table(name):
    table = gymnasium.make("FrozenLake-v1", map_name=name).unwrapped.P
    moves, rewards = np.zeros((len(table), 4, len(table))), np.zeros((len(table), 4))
    for state, actions in table.items():
        for action, outcomes in actions.items():
            for chance, landing, reward, ended in outcomes:
                moves[state, action, landing] += chance * (not ended)
                rewards[state, action] += chance * reward
    values = np.zeros(len(table))
    for _ in range(3000):
        values = (rewards + 0.99 * moves @ values).max(axis=1)
    maze = Maze(open_text(repr(MAPS[name]), "pasted").level)
    assert optimal_values(maze.mdp, 0.99) == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nSFF\nFH\nFFG", "line 3, column 3: this row has 2 cells"),
        ("  SFF\n  FXG", "line 2, column 4: the map does not settle the meaning of 'X'"),
        ("S..\n\n..G", "line 2, column 1: there is a blank line"),
        ("S .\n..G", "line 1, column 2: .* meaning of space"),
        (" ..\nS. \n.G", "line 2, column 1: this row is indented differently"),
        ("#####\n#S #\n# G #\n#####", "line 2, column 5: this row has 4 cells"),
        ("#####\n#S   #\n# G #\n#####", "line 2, column 6: this row has 6 cells"),
        ("S,wal,G\n,,", "line 1, column 2: .*'wal'"),
        ("S;1.000\n;", "line 1, column 2: 1.000 could be a fraction or 1000"),
        ("S,_,1e99", "line 1, column 3: 1e.99 is too large"),
        ("S,0,5\n0,0,-1", "line 1, column 2: .* meaning of '0'"),
        ("1,,1\n,,1", "line 1, column 1: .* meaning of '1'"),
        ("0,1,2,3\n0,0,1,0", "line 1, column 1: these could be column numbers"),
        ("1,2,3\n_,_,_\n_,S,_", "line 1, column 1: these could be column numbers"),
        (",,NaN\n,#,\nS,,G", "line 1, column 3: .*'NaN'"),
        ("0 0\n0 7", "line 2, column 2: .*'7'"),
        ("Hello there\nthis is a letter\nto the class", "line 1, column 1: .* neither a level nor a grid"),
        ("[[0 0 0 ... 0 0]\n [0 1 0 ... 0 0]]", "numpy left cells out"),
        ("[[0] * 5 for _ in range(5)]", "code is not run"),
        ("maze = np.array([[2, 0], [1, 3]]).T", "changed by the code after it"),
        ("a = [[2, 0], [1, 3]]\nb = [[2, 0], [0, 3]]", "line 2, column 1: 'b = .* on line 1"),
        ("a = [[2, 0], [1, 3]]\n\nmoves = [(0, 1), (1, 0)]", "line 3, .*'moves = .* keep only the map's"),
        ("[[2, 0],\n [1, 3],\n", "never closed"),
        ("[[2, 0],\n [1, 0, 3],\n [0, 0]]", "line 2, column 3: this row has 3 cells"),
        ('grid: """\n S 1\n"""\nnoise: "2"', "noise must be a number from 0 to 1"),
        ('MAP = [\n "+---+",\n "|R: |",\n "+---+"]', "walls between its cells"),
        ('mpa = "SG"', "did you mean map"),
        pytest.param("[" * 100_000, "nest more deeply", id="deep"),
        pytest.param("[" + "[0, 1]," * 100_000 + "]", "the limit is 1024×1024", id="long list"),
        ("Dear class,\nhere is your homework", "line 1, column 1"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "line 5, column 1: the map is 2×2"),
        ("###", "no start and goal"),
        (" \n", "is empty"),
        ('  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0', "pyamaze"),
        ("o---o---o\n|   |   |\no---o---o", "micromouse"),
        ("type octile\nheight 90000\nwidth 2\nmap\n..", "the limit is 1024×1024"),
        pytest.param("S\n" * 5000, "the limit is 1024×1024", id="tall"),
        pytest.param("0," * 5000, "the limit is 1024×1024", id="wide"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=f"^pasted: .*{message}"):
        open_text(text, "pasted")


def test_a_named_format_settles_doubt():
    assert open_text("SG", "pasted", "frozen-lake").level.step_reward == 0
    assert open_text("2,0\n_,S", "pasted", "spreadsheet").level.map == "AB\n.S\n"
    with pytest.raises(InputError, match="choose from level, frozen-lake"):
        open_text("SG", "pasted", "csv")


def save_picture(path, dark):
    pygame.image.save(pygame.surfarray.make_surface(np.where(dark.T[..., None], 20, [250] * 3)), path)
    return path


@pytest.mark.parametrize("block", [1, 7])
def test_a_picture_has_one_block_a_cell(tmp_path, block):
    dark = np.kron([[1, 0, 1, 1], [1, 0, 0, 0], [1, 1, 1, 0]], np.ones((block, block)))
    assert open_file(save_picture(tmp_path / "maze.png", dark)).level.map == "#S##\n#...\n###G\n"


def test_huge_damaged_and_thin_walled_pictures_are_refused(tmp_path):
    lines = np.arange(52) % 10 < 2
    path = save_picture(tmp_path / "maze.png", np.logical_or.outer(lines, lines))
    data = path.read_bytes()
    huge = data[:16] + struct.pack(">II", 50_000, 50_000) + data[24:]
    for contents, message in ((data, "walls between"), (huge, "50000×50000 pixels"), (data[:60], "damaged")):
        path.write_bytes(contents)
        with pytest.raises(InputError, match=message):
            open_file(path)


LEVEL = 'map = """\nS.T\n.#G\n"""\nwind = [0, 1, 0]\n[cells]\nT = { reward = 1, then = [1, 0] }'
scraps = st.sampled_from([*"\n\t ,;\"'[]=#.0S-e9\0é²", "", "1e999"])


@settings(max_examples=600)
@given(
    st.sampled_from([LEVEL, *(sample[0] for sample in SAMPLES)]),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 4), scraps), max_size=4),
    st.none() | st.sampled_from(MAP_FORMATS),
)
def test_a_mutated_file_gives_a_valid_level_or_a_clear_error(text, mutations, map_format):
    for place, length, scrap in mutations:
        place %= len(text) + 1
        text = text[:place] + scrap + text[place + length :]
    level = None
    with suppress(InputError):
        level = open_text(text, "pasted", map_format).level
    assert level is None or level_from(data_of(level)) == level
