import subprocess
import sys

from game.files.levels import built_in
from game.files.records import add_result, record_of
from tests.real_window import MAIN

LEVEL = built_in("cliff").level


def test_the_best_round_and_each_opponents_results_are_kept():
    assert add_result(LEVEL, "Race", "Rookie", True, -20.0)[1] is False
    assert add_result(LEVEL, "Race", "Rookie", False, -30.0)[1] is False
    assert add_result(LEVEL, "Race", "Expert", False, -13.0)[1] is True
    record = record_of(LEVEL, "Race")
    assert (record.best_round, record.results) == (-13.0, {"Rookie": (1, 2), "Expert": (0, 1)})


def test_results_follow_the_rules_and_not_the_title():
    add_result(LEVEL, "Race", "Rookie", True, -20.0)
    assert record_of(LEVEL.replace(title="Renamed"), "Race").best_round == -20.0
    assert record_of(LEVEL.replace(step_reward=-2.0), "Race").best_round is None
    assert record_of(LEVEL, "BlindDuel").best_round is None


def test_a_damaged_record_is_set_aside_and_not_overwritten(home):
    add_result(LEVEL, "Race", "Rookie", True, -20.0)
    (path,) = home.glob("settings/records/*.json")
    path.write_text("{broken")
    assert add_result(LEVEL, "Race", "Rookie", True, -25.0)[0].best_round == -25.0
    assert [file.read_text() for file in home.glob("trash/*")] == ["{broken"]


def test_copies_that_write_at_once_lose_no_count():
    script = (
        "import sys; from game.files.levels import built_in; from game.files.records import add_result\n"
        "level = built_in('cliff').level; print(flush=True); sys.stdin.read()\n"
        "for match in range(40): add_result(level, 'Race', 'Rookie', match % 2 == 0, -20.0)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": MAIN.parent}
    copies = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        copy.stdin.close()
    assert [copy.wait(300) for copy in copies] == [0, 0]
    assert record_of(LEVEL, "Race").results == {"Rookie": (40, 80)}
