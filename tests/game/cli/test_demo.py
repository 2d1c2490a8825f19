import csv

import av
import numpy as np
import pytest
from msgspec.structs import replace

from game.cli import main
from game.files.demos.collection import bundled_path
from game.files.demos.reader import Demo
from game.play.jobs import Cancelled
from game.play.snapshot import Counters, Snapshot
from game.ui.export.order import Order, export
from game.ui.export.video import Film
from game.ui.panels.captions import Captions
from game.ui.picture import Painter, rgb
from game.worlds.catalogue import level_from, world_of
from game.worlds.env import Move
from tests.commands import answer, refusal
from tests.demo_samples import CORRIDOR, demo_of, every_part, right, stepped


@pytest.mark.parametrize(("suffix", "rate", "size"), [("mp4", 30, (642, 360)), ("gif", 25, (641, 361))])
def test_an_exported_video_decodes_to_the_frames_that_the_game_draws(tmp_path, suffix, rate, size):
    out, flags = tmp_path / f"out.{suffix}", ["--size", "{}x{}".format(*size), "--start", "4", "--end", "5"]
    assert main(["demo", "maze-learning", "--export", str(out), *flags]) == 0
    demo, painter = Demo(bundled_path("maze-learning")), Painter(size)
    times = [4 + number / rate for number in range(rate + 1)]
    drawn = [rgb(painter.screen(demo.at(seconds).snapshot, seconds)).astype(np.int16) for seconds in times]
    with av.open(str(out)) as video:
        decoded = [(frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]
    assert [4 + seconds for seconds, _ in decoded] == pytest.approx(times, abs=1e-3)
    for number, (_, pixels) in enumerate(decoded):
        error = np.abs(pixels - drawn[number]).mean()
        assert error < 3.5
        assert error < np.abs(pixels - drawn[number - 10]).mean()


def test_a_clip_is_the_board_and_its_caption_hurried_and_then_held(tmp_path):
    path = demo_of(tmp_path, [stepped(right(second % 3), second + 1) for second in range(24)])
    out, size = tmp_path / "out.gif", (320, 180)
    film = Film(Demo(path), size, 0, 24, captions=Captions())
    assert (film.speed, film.seconds) == (2, 12 + 2.5)
    flags = "--size", "320x180", "--start", "23.8", "--caption", "Go on"
    assert main(["demo", str(path), "--export", str(out), *flags]) == 0
    with av.open(str(out)) as video:
        *_, last = video.decode(video=0)
    assert last.time == pytest.approx(0.2 + 2.5, abs=0.05)
    painter, shown = Painter(size), replace(Demo(path).at(24).snapshot, pace=0.0)

    def error(picture):
        return np.abs(last.to_ndarray(format="rgb24") - rgb(picture).astype(np.int16)).mean()

    errors = [error(painter.clip(shown, Captions(text), 2.7, 1, True)) for text in ("Go on", "Other words")]
    assert errors[0] < errors[1] < error(painter.screen(shown))


def test_csv_names_actions_marks_gaps_and_holds_no_formula(tmp_path):
    fast = Snapshot(CORRIDOR, (), counters=Counters(501))
    path = demo_of(tmp_path, [stepped(right(0, "@me"), 1), fast, stepped(right(2, "human"), 502)])
    assert main(["demo", str(path), "--export", str(tmp_path / "out.csv")]) == 0
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == [
        "seconds,level,actor,row,column,action,reward,terminated,truncated,next_row,next_column,skipped_steps",
        "0.000,'=corridor,'@me,0,0,right,-1.0,False,False,0,1,",
        "1.000,'=corridor,gap,,,,,,,,,500",
        "2.000,'=corridor,human,0,2,right,1.0,True,False,0,3,",
    ]


def test_csv_names_the_states_of_an_mdp(tmp_path):
    level = level_from({"world": "mdp", "start": "high", "transitions": [["high", "=go", "=low", 1, 2]]})
    high, low = ((world_of(level).problem.state_numbers[name],) for name in ("high", "=low"))
    move = Move(high, 0, 2.0, low, True, False, 0)
    path = demo_of(tmp_path, [Snapshot(level, (), counters=Counters(1), moves=(move,))])
    assert main(["demo", str(path), "--export", str(tmp_path / "out.csv")]) == 0
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert (row["state"], row["action"], row["next_state"]) == ("high", "'=go", "'=low")


def test_csv_of_two_worlds_has_the_columns_of_both_and_keeps_to_the_range(tmp_path):
    export(Order(demo_of(tmp_path, every_part()), tmp_path / "out.csv", start=1, end=4))
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["next_column"], row["next_velocity"]) for row in csv.DictReader(file)]
    assert rows == [("2", ""), ("", "0.2")]


def test_an_export_replaces_a_file_only_when_forced(tmp_path, capsys):
    (out := tmp_path / "out.csv").write_text("mine")
    assert "--force" in refusal(capsys, "demo", "maze-race", "--export", out)
    assert out.read_text() == "mine"
    assert main(["demo", "maze-race", "--export", str(out), "--force"]) == 0
    assert out.read_text().startswith("seconds,")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nothing --export a.mp4", "no such file or demo"),
        ("maze-race --export a.avi", "must end in"),
        ("maze-race --export a.mp4 --size 641x360", "must be even"),
        ("maze-race --export a.gif --size 9000x9000", "from 320x180 to 3840x2160"),
        ("maze-race --export a.gif --start 999", "nothing starts at 999"),
        ("maze-race --export a.gif --start 2 --end 1", "must come after"),
        ("maze-race --export a.gif --end nan", "number of seconds"),
        ("maze-race --export no/a.gif", "no folder"),
        ("maze-race --start 2", "need --export"),
    ],
)
def test_bad_requests_get_one_message_and_leave_no_file(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(capsys, "demo", *words.split())
    assert set(tmp_path.rglob("*")) <= {tmp_path / "home"}


def test_an_export_that_stops_half_way_leaves_no_file(tmp_path):
    def report(share):
        if share > 0.02:
            raise Cancelled

    with pytest.raises(Cancelled):
        export(Order(bundled_path("maze-race"), tmp_path / "out.mp4", (320, 180)), report)
    assert set(tmp_path.rglob("*")) <= {tmp_path / "home"}


def test_train_learns_a_route_from_a_demo_alone(tmp_path, capsys):
    (level := tmp_path / "corridor.toml").write_text('map = "S..G"\nslip = {}\nstep_reward = -1')
    path = demo_of(tmp_path, [stepped(right(column, "human"), column) for column in range(3)])
    found = answer(capsys, "train", level, "--demo", path, "--steps", 0, "--gamma", 1)
    assert (found["policy"], found["greedy_return"]) == ([[["right"]] * 3 + [None]], -1)
    assert "no move that could happen" in refusal(capsys, "train", "cart-pole", "--demo", path)
