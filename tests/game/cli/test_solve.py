import json
import os
import subprocess
import sys
from pathlib import Path

import pygame
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from game.cli import main
from game.cli.digits import column
from tests.commands import answer, refusal, start, strict_json
from tests.real_window import MAIN

TABLES = json.loads((Path(__file__).parents[2] / "published.json").read_text("utf-8"))


def level_file(folder, data):
    path = folder / "a lével.toml"
    path.write_text(tomli_w.dumps(data), "utf-8")
    return path


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["source"][:40])
def test_every_published_table_is_reproduced(table, tmp_path, capsys):
    sweeps = [] if table["sweeps"] is None else ["--sweeps", table["sweeps"]]
    found = answer(
        capsys, "solve", level_file(tmp_path, table["level"]), "--policy", table["policy"], *sweeps
    )
    for ours, theirs in zip(found["values"], table["values"], strict=True):
        for value, published in zip(ours, theirs, strict=True):
            assert published is None or value == pytest.approx(published, abs=table["tolerance"])


def test_json_names_actions_lists_ties_and_leaves_exits_null(capsys):
    found = answer(capsys, "solve", "grid-world", "--q")
    assert found["values"][0] == [None, -1, -2, -1]
    assert found["policy"][0] == [None, ["left"], ["right", "down", "left"], ["down"]]
    assert found["q"][0][:2] == [None, {"up": -2, "right": -3, "down": -3, "left": -1}]


def test_a_cell_with_no_way_out_is_minus_infinity(tmp_path, capsys):
    path = level_file(tmp_path, {"map": "SG#.", "slip": {}})
    assert answer(capsys, "solve", path, "--gamma", 1)["values"] == [[1, None, None, "-inf"]]


def test_the_plain_report_draws_the_grid(capsys):
    assert main(["solve", "noisy-maze"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["0.762", "#", "0.660", "-1.000"] in rows
    assert ["↑", "←", "←", "←"] in rows


@pytest.mark.parametrize(
    ("reward", "row", "start"),
    [(1e-8, ["5e-09", "1e-08", "G"], "5e-09"), (1e9, ["500000000", "1000000000", "G"], "500000000")],
)
def test_values_are_readable_at_any_scale(reward, row, start, tmp_path, capsys):
    path = level_file(
        tmp_path, {"map": "S.G", "slip": {}, "step_reward": 0, "cells": {"G": {"reward": reward}}}
    )
    assert main(["solve", str(path), "--gamma", "0.5"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[1] == row and ["Value", "of", "the", "start", start] in rows


@given(st.lists(st.floats(-1e30, 1e30).filter(lambda x: not 0 < abs(x) < 1e-300), min_size=1, max_size=4))
def test_a_printed_number_is_short_and_near_its_value(values):
    for value, text in zip(values, column(values), strict=True):
        assert len(text) <= 12 and float(text) == pytest.approx(value, rel=0.05, abs=0)


def test_a_levels_keys_are_flags_wherever_they_stand(tmp_path, capsys):
    path = level_file(tmp_path, {"map": "S.G"})
    words = ["--slip", 0, path, "--step-reward", "-1e1", "--gamma", 1]
    assert answer(capsys, "solve", *words)["start_value"] == -9
    assert answer(capsys, "solve", *words, "--start", "anywhere")["start_value"] == -4
    assert answer(capsys, "solve", *words, "--slip", "{stay = 0.5}")["start_value"] == pytest.approx(-29)


def test_help_loads_no_world():
    script = "import sys; from game.cli import main\ntry: main(['compare', '--help'])\n"
    script += "finally: print('game.worlds' in sys.modules or 'numba' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=Path(MAIN).parent, capture_output=True)
    assert b"--pole-length" in run.stdout and run.stdout.split()[-1] == b"False"


@pytest.mark.parametrize("words", ["solve a.txt", "convert a.txt a.toml", "compare a.txt --episodes 5"])
def test_a_goal_that_cannot_be_reached_is_pointed_out(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("S.#.\n..#G\n")
    assert main(words.split()) == 0
    assert capsys.readouterr().err.count("No goal can be reached") == 1


@pytest.mark.parametrize(("rows", "wall"), [("kzq\n---\n", "-"), ("k,z,q\n-1,-1,-1\n", "-1")])
def test_a_legend_says_what_symbols_mean(rows, wall, tmp_path, capsys):
    (path := tmp_path / "a.txt").write_text(rows)
    words = [path, "--legend", f"{wall}=wall,k=start,z=floor,q=7", "--step-reward", 0, "--gamma", 1]
    values = answer(capsys, "solve", *words)["values"]
    assert values[0][:2] == pytest.approx([7, 7]) and values[1] == [None] * 3


def test_redirected_output_keeps_its_arrows_under_windows_code_page():
    out, _ = start("solve", "noisy-maze", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).communicate()
    assert "←" in out and "γ = 1" in out


def test_a_picture_leaves_standard_output_to_the_json(tmp_path):
    out, err = start("solve", "cliff", "--json", "--picture", tmp_path / "cliff.png").communicate()
    assert (strict_json(out)["values"][3][0], err) == (-13, "")
    colours = pygame.surfarray.array3d(pygame.image.load(tmp_path / "cliff.png")).reshape(-1, 3)
    assert (colours == (253, 231, 37)).all(axis=1).sum() > 1000  # the best cell, at the top of the colour map


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cart-pole"], "only mazes and other finite MDPs can be solved"),
        (["clif"], "did you mean cliff?"),
        (["cliff", "--gamma", "1.5"], "--gamma must be a number from 0 to 1, not 1.5"),
        (["cliff", "--gamma", "nan"], "--gamma must be a number from 0 to 1"),
        (["cliff", "--pole-length", "2"], "--pole-length is not a key of a maze level"),
        (["cliff", "--slip", "much"], "--slip much: must be a number from 0 to 1"),
        (["cliff", "--wind", "[1, 2]"], "has 2 numbers, but the map has 12 columns"),
        (["cliff", "--wind", "[1,"], "is not a list or a table"),
        (["cliff", "--slipp", "0"], "unrecognized arguments: --slipp"),
        (["cliff", "--sweeps", "-1"], "must be a whole number"),
        (["cliff", "--picture", "x.jpg"], "must end in one of .png, .svg, .pdf"),
        (["cliff", "--picture", "no/such/x.png"], "there is no folder"),
    ],
)
def test_bad_input_gets_one_message(words, cause, capsys):
    assert cause in refusal(capsys, "solve", *words)
