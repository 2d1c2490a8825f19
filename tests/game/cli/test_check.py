import csv
from pathlib import Path

import pytest

from game.cli import main
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text
from tests.commands import answer, refusal, strict_json
from tests.puzzle_answers import answered, stored
from tests.puzzle_samples import MUDDY, VASE


@pytest.fixture(autouse=True)
def marking(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class", "late").mkdir(parents=True)
    Path("vase.toml").write_text(VASE)
    Path("class", "right.toml").write_text(MUDDY)


def results(capsys, status, *words):
    assert main(["check", *words, "--json"]) == status
    return {Path(each.pop("file")).name: each for each in strict_json(capsys.readouterr().out)["results"]}


def test_a_right_answer_passes(capsys):
    [(name, mark)] = results(capsys, 0, "vase.toml", "class/right.toml").items()
    assert (name, mark["passed"], mark["score"]) == ("right.toml", True, 1)
    assert mark["feedback"] == ["It reached the star in 8 steps."]


def test_a_class_is_marked_whatever_some_of_it_holds(capsys):
    handed_in = {
        "idle.toml": VASE.encode(),
        "empty.toml": b"",
        "picture.toml": b"\x89PNG\r\n\x1a\n\0\0",
        "late/notepad.TOML.txt": MUDDY.replace("\n", "\r\n").encode("utf-16"),
        "late/._right.toml": b"\0",
        "puzzle.toml": VASE.encode(),
    }
    for name, data in handed_in.items():
        Path("class", name).write_bytes(data)
    marks = results(capsys, 3, "class/puzzle.toml", "class", "class/right.toml")
    assert {name: mark["score"] for name, mark in marks.items()} == {
        "empty.toml": 0, "idle.toml": 0, "picture.toml": 0, "right.toml": 1, "notepad.TOML.txt": 1,
    }  # fmt: skip
    assert marks["empty.toml"]["feedback"] == ["It could not be marked: map is missing."]


def test_files_that_were_not_marked_are_named(capsys):
    Path("class", "essay.docx").write_text("")
    assert main(["check", "vase.toml", "class"]) == 0
    out, err = capsys.readouterr()
    assert "essay.docx" in err
    assert out.endswith("1 of 1 passed\n")


def test_wildcards_work_where_the_shell_leaves_them(capsys):
    assert list(results(capsys, 0, "vase.toml", "class/*.toml")) == ["right.toml"]


def test_no_file_stands_in_for_a_puzzle_of_the_campaign(capsys):
    Path(name := "spare-the-vase").write_text(VASE)
    solved = answered(built_in_puzzle(name), **stored()[name]["wins"])
    Path("mine.toml").write_text(level_text(solved.level), "utf-8")
    assert results(capsys, 0, name, "mine.toml")["mine.toml"]["medals"] == ["solved", "tiles"]


def test_the_table_is_safe_in_a_spreadsheet_and_replaces_only_its_own_kind(capsys):
    Path("=1+1.toml").write_text(VASE)
    words = ["check", "vase.toml", "=1+1.toml", "class", "--csv", "marks.csv"]
    assert main(words) == main(words) == 3
    text = Path("marks.csv").read_text("utf-8")
    rows = [(row["file"], row["passed"], row["score"]) for row in csv.DictReader(text.splitlines())]
    assert rows == [("'=1+1.toml", "False", "0.0"), (str(Path("class/right.toml")), "True", "1.0")]
    for old, new in (("0.0", "0.5"), ("solved", "solved, but late")):
        Path("marks.csv").write_text(text.replace(old, new), "utf-8")
        capsys.readouterr()
        assert "--force" in refusal(capsys, *words)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("vase.toml", "required"),
        ("vase.toml nobody.toml", "no such file or folder"),
        ("vase.toml class/late", "holds no .toml file"),
        ("cliff class", "cliff: is not a puzzle"),
        ("spare-the-vas class", "did you mean spare-the-vase?"),
        ("vase.toml class --csv vase.toml --force", "is read by this command"),
        ("vase.toml class --csv class/right.toml --force", "is read by this command"),
    ],
)
def test_bad_usage_is_refused(capsys, words, cause):
    assert cause in refusal(capsys, "check", *words.split())


def test_the_puzzles_are_listed(capsys):
    assert tuple(puzzle["name"] for puzzle in answer(capsys, "levels")["puzzles"]) == puzzle_names()
