import json
from pathlib import Path

import pygame
import pytest
import tomli_w

from game.cli import main
from tests.commands import answer, refusal, start, strict_json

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


def test_a_picture_leaves_standard_output_to_the_json(tmp_path):
    out, err = start("solve", "cliff", "--json", "--picture", tmp_path / "cliff.png").communicate()
    assert (strict_json(out)["values"][3][0], err) == (-13, "")
    colours = pygame.surfarray.array3d(pygame.image.load(tmp_path / "cliff.png")).reshape(-1, 3)
    assert (colours == (253, 231, 37)).all(axis=1).sum() > 1000  # the best cell, at the top of the colour map


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cart-pole"], "only mazes can be solved"),
        (["clif"], "did you mean cliff?"),
        (["cliff", "--gamma", "1.5"], "--gamma must be a number from 0 to 1, not 1.5"),
        (["cliff", "--gamma", "nan"], "--gamma must be a number from 0 to 1"),
        (["cliff", "--sweeps", "-1"], "must be a whole number"),
        (["cliff", "--picture", "x.jpg"], "must end in .png"),
        (["cliff", "--picture", "no/such/x.png"], "there is no folder"),
    ],
)
def test_bad_input_gets_one_message(words, cause, capsys):
    assert cause in refusal(capsys, "solve", *words)
