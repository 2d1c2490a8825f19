import csv
import time
from contextlib import closing

import psutil
import pytest

from game.api.marking import submissions, task_named
from game.cli import main
from game.files.campaign import puzzle_names
from game.files.isolation import Checker, Limits, check_apart
from game.play.exercises.catalogue import EXERCISES
from tests.commands import answer, refusal, strict_json
from tests.solutions import RIGHT, spoilt

TASK = "policy-evaluation"
GOOD = RIGHT[TASK][0]


def test_a_class_is_marked_and_each_accident_costs_one_file(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "=1+1.py": "import sys\n\nsys.exit(0)",
        "broken.py": "def sweep(:\n",
        "in place é.py": spoilt(TASK, ("", "values.copy()", "values")),
        "own folder/answer.py": "from game import *\nopen('litter', 'w')\nprint('{')",
        "own folder/game.py": GOOD,
        "quits.py": "import os\nos._exit(0)",
        "notes.txt": "",
    }
    for name, code in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(code, "utf-8")
    assert main(["check", TASK, "class", "--json", "--csv", "marks.csv"]) == 3
    out, err = capsys.readouterr()
    results = strict_json(out)["results"]
    assert [(each["passed"], each["score"]) for each in results] == [(False, 0)] * 2 + [
        (False, 0.5),
        (False, 0),
        (True, 1),
    ]
    words = (
        "Line 3: SystemExit",
        "Line 1: SyntaxError",
        "You sweep in place",
        "It ended the whole program",
        "It does",
    )
    assert all(each["feedback"][0].startswith(start) for each, start in zip(results, words, strict=True))
    assert "no sandbox" in err and "notes.txt" in err and "game.py" in err
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["score"] for row in csv.DictReader(table)] == ["0.0", "0.0", "0.5", "0.0", "1.0"]
    assert not list(tmp_path.rglob("litter"))
    assert main(["check", TASK, "class/own folder/answer.py", "--csv", "marks.csv"]) == 0


@pytest.mark.parametrize(
    ("code", "limits", "words"),
    [
        ("def sweep(*_):\n    while True: pass", Limits(3), "Line 2: this ran for too long"),
        ("import itertools\nsum(itertools.count())", Limits(1), "taking too long (1 s)"),
        ("import time\nheld = b'x' * 300_000_000\ntime.sleep(60)", Limits(10, 200), "more than 200 MB"),
    ],
    ids=["loop", "stuck in C", "memory"],
)
def test_a_solution_is_stopped_at_a_limit(tmp_path, code, limits, words):
    (tmp_path / "mine.py").write_text(code)
    assert words in check_apart(EXERCISES[TASK], tmp_path / "mine.py", 0, limits, list).feedback[0]


def test_a_file_gets_no_input_and_leaves_nothing_to_the_next(tmp_path):
    (first := tmp_path / "a.py").write_text("import math, numpy\nnumpy.array = math.isclose = None\ninput()")
    (second := tmp_path / "b.py").write_text(GOOD)
    with closing(Checker(EXERCISES[TASK], 0, Limits())) as checker:
        assert "Line 3: EOFError" in checker.check(first, list).feedback[0]
        assert checker.check(second, list).passed


def test_a_students_own_trial_script_does_not_take_the_place_of_their_answer(tmp_path):
    files = {"a/answer.py": f'EXERCISE = "{TASK}"', "a/try_it.py": "import answer", "b/answer.py": ""}
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    marked, others = submissions(task_named(TASK, 0, Limits()), [tmp_path])
    assert ([path.name for path in marked], others) == (["answer.py"] * 2, [tmp_path / "a/try_it.py"])


def test_giving_up_leaves_no_process_behind(tmp_path):
    noted = tmp_path / "pid"
    (tmp_path / "mine.py").write_text(
        f"import os, time\nprint(os.getpid(), file=open({str(noted)!r}, 'w'), flush=True)\ntime.sleep(60)"
    )

    def interrupt():
        if noted.exists() and noted.read_text().endswith("\n"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_apart(EXERCISES[TASK], tmp_path / "mine.py", 0, Limits(), interrupt)
    end = time.monotonic() + 30
    while psutil.pid_exists(int(noted.read_text())):
        assert time.monotonic() < end


def test_each_listed_exercise_has_a_stub_and_no_puzzle_shares_its_name(tmp_path, capsys):
    names = [each["name"] for each in answer(capsys, "exercises")["exercises"]]
    assert len(names) == 8 and not set(names) & set(puzzle_names())
    for name in names:
        assert main(["template", str(tmp_path / f"{name}.py"), "--exercise", name]) == 0
        assert f"qarcade check {name} " in (tmp_path / f"{name}.py").read_text("utf-8")


def test_a_mistyped_task_is_bad_usage(tmp_path, capsys):
    assert "choose from policy-evaluation" in refusal(
        capsys, "template", tmp_path / "a.py", "--exercise", "qlearning"
    )
    assert "no such exercise, puzzle or file" in refusal(capsys, "check", "qlearning", tmp_path)
    assert "holds no .py file" in refusal(capsys, "check", "sarsa", tmp_path)
