import csv
from pathlib import Path

import pytest
import tomli_w

from game.cli import main
from game.files import values
from tests.commands import refusal


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [["=1+1", "go, now", "终", 1, 2], ["=1+1", "wait", "=1+1", 1, 1], ["b", "@x", "=1+1", 1, 0]]
    level = {"world": "mdp", "transitions": rows, "agent": {"gamma": 0.5}}
    Path("a.toml").write_text(tomli_w.dumps(level), "utf-8")


def table(*words):
    assert main([*words, "--csv", "v.csv"]) == 0
    with Path("v.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_state_has_its_value_its_ties_and_each_feasible_q_and_names_stay_text():
    heading, *rows = table("solve", "a.toml")
    assert heading == ["state", "value", "best_actions", "q(go, now)", "q(wait)", "q(@x)"]
    assert sorted(rows) == [
        ["'=1+1", "2.0", "go, now; wait", "2.0", "2.0", ""],
        ["b", "1.0", "'@x", "", "", "1.0"],
        ["终", "0.0", "", "", "", ""],
    ]


def test_with_too_many_actions_for_columns_each_gets_a_row(monkeypatch):
    monkeypatch.setattr(values, "MOST_COLUMNS", 2)
    heading, *rows = table("solve", "a.toml")
    assert heading[3:] == ["action", "q"] and values.holds_values(Path("v.csv"))
    assert sorted(row[3:] for row in rows) == [["", ""], ["'@x", "1.0"], ["go, now", "2.0"], ["wait", "2.0"]]


def test_a_maze_lists_its_cells_and_one_never_visited_has_no_numbers():
    Path("m.txt").write_text("S.G\n#.#")
    heading, start, *others = table("solve", "m.txt", "--gamma", "0.5", "--step-reward", "0", "--slip", "0")
    assert heading[:5] == ["state", "row", "column", "value", "best_actions"] and len(others) == 2
    assert start == ["0,0", "0", "0", "0.5", "right", "0.25", "0.5", "0.25", "0.25"]
    assert table("train", "m.txt", "--steps", "0")[1] == ["0,0", "0", "0", *[""] * 6]


def test_a_table_is_replaced_until_somebody_adds_to_it(capsys):
    assert table("solve", "a.toml") == table("solve", "a.toml")
    with Path("v.csv").open("a", encoding="utf-8") as file:
        file.write("sum,=SUM(B2:B4),,,,\n")
    capsys.readouterr()
    assert "not a table of values" in refusal(capsys, "solve", "a.toml", "--csv", "v.csv")
    assert "finite" in refusal(capsys, "train", "cart-pole", "--csv", "w.csv")
