import shutil
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
import pygame
import pytest
from msgspec.structs import replace

from assets import ASSETS
from game.cli import main
from game.files.levels import save_level
from game.files.saved_agents import save_agent
from game.files.slides import read_slide
from game.play.training.run import Run
from game.ui.canvas import Canvas
from game.ui.library.slides import opened_slide
from tests.on_screen import texts
from tests.slide_samples import lesson, saved, trained

FIXTURES = Path(__file__).parents[2] / "fixtures" / "slides"


def on_show(player):
    player.app.draw()
    screen, panel = player.scene, player.scene._explainer
    snapshot, pacer = screen.snapshot, screen.live.pacer
    tables = [(pane.estimates.q.tolist(), pane.estimates.tries().tolist()) for pane in snapshot.panes]
    panes = [replace(pane, estimates=None) for pane in snapshot.panes]
    rest = replace(snapshot, panes=panes, exact=snapshot.exact is None, moves=())
    look = screen.view.viewpoint, screen._bare, panel.page, panel.notation, panel.blended
    return msgspec.structs.asdict(rest), tables, look, pacer.paused, pacer.chosen, screen.live.rate


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("replay", "] shift+left shift+up n + o o"),
        ("grid-world", "f , , h"),
        ("gambler", ". . shift+left shift+right"),
        ("cart-pole", "o"),
    ],
)
def test_a_slide_opens_as_it_was_saved_and_goes_on_from_there(player, name, keys):
    live = trained(player, lesson(name), 700)
    for key in keys.split():
        player.press(key)
        player.until(lambda: not live.busy)
    before, actors = on_show(player), player.scene.snapshot.panes[0].actors
    player.drop(saved(player, "one"))
    now, after = player.scene.live, on_show(player)
    if live.trainer.history.back:  # that is worked out again
        for each in (before[0], after[0]):
            each["counters"], each["chart"] = replace(each["counters"], optimal_moves=None), None
    assert now is not live and after == before
    player.until(lambda: now.ready)
    player.press(".")
    player.until(lambda: not now.planning or not now.planning.busy)
    if now.planning:
        np.testing.assert_array_equal(now.planning.sweep.values, live.planning.sweep.following().values)
    elif not actors[0].move.terminated:
        assert now.run.last[0].state == actors[0].move.next_state
        assert now.run.workings.episode.moves[-2] == actors[0].move


def test_a_saved_agent_opens_paused(player, tmp_path, monkeypatch):
    save_agent(path := tmp_path / "a.agent", Run(lesson("cliff")).checkpoint())
    player.drop(path)
    assert player.live.pacer.paused
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: None)
    player.press("space")
    assert main([str(path)]) == 0 and player.live.pacer.paused


@pytest.fixture
def lecture(tmp_path):
    (folder := tmp_path / "lecture").mkdir()
    shutil.copy(FIXTURES / "replay.slide", folder / "1 replay.slide")
    save_level(folder / "2 cliff.toml", lesson("cliff"))
    (folder / "3 cut.slide").write_bytes((FIXTURES / "replay.slide").read_bytes()[:500])
    shutil.copy(next((ASSETS / "puzzles").rglob("spare-the-vase.toml")), folder / "10 Puzzle.toml")
    shutil.copy(min((ASSETS / "demos").glob("*.demo")), folder / "11 demo.demo")
    (folder / "notes.txt").write_text("S.G")
    (folder / "._1 replay.slide").write_text("what a Mac leaves on a memory stick")
    return folder


def turn(player, key="pagedown"):
    player.press(key)
    player.until(lambda: not player.app.presenting.waiting)
    return type(player.scene).__name__


def present(player, folder):
    player.drop(folder)
    player.until(lambda: not player.app.presenting.waiting)


def said(player):
    return player.app.toast.text if player.app.toast else ""


def test_a_folder_plays_in_natural_order_past_a_bad_file_and_says_where_it_ends(player, lecture):
    present(player, lecture)
    assert turn(player, "pageup") == "Watch" and said(player) == "This is the first slide."
    player.until(lambda: all(job.done for job in player.app.presenting._loading.values()))
    player.key("pagedown")
    player.app.events.handle_all()
    assert player.scene.live.level == lesson("cliff")  # with no frame between
    player.key("pagedown", down=False)
    assert turn(player) == "PuzzleScreen" and "Skipped 3 cut.slide: is damaged or cut short" in said(player)
    assert turn(player) == "DemoPlayer" and not said(player)
    assert turn(player) == "DemoPlayer" and said(player) == "This is the last slide."
    player.click("hint PgUp")
    player.until(lambda: not player.app.presenting.waiting)
    player.press("escape")
    assert player.app.at_home and turn(player) == "PuzzleScreen" and len(player.app.scenes) == 2


def test_presenting_changes_no_file_and_no_other_work(player, lecture, home):
    mine = player.open("discount")
    files = {path: path.read_bytes() for path in lecture.iterdir()}
    present(player, lecture)
    first = on_show(player)
    player.until(lambda: player.scene.live.ready)
    player.press(".", "q")
    player.drag(player.cell(4, 1))
    edited = player.scene.live.level
    turn(player)
    player.press("ctrl+z")
    assert player.scene.live.level is edited and edited != first[0]["level"]
    turn(player)
    player.send(pygame.MOUSEMOTION, pos=(1, 1))
    turn(player, "pageup")
    assert on_show(player) == first
    turn(player), turn(player)
    assert player.app.documents.all == [mine] and player.app.shut_down() == []
    assert {path: path.read_bytes() for path in lecture.iterdir()} == files
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_the_editor_keeps_its_own_page_keys_and_its_work(player, lecture):
    present(player, lecture)
    player.press("e", "pagedown")
    assert type(player.scene).__name__ == "Edit" and player.app.documents.front is player.scene.document
    player.press("w")
    assert turn(player) == "Watch" and player.scene.live.level == lesson("cliff")


def test_the_browser_and_the_command_line_open_slides_and_folders(player, lecture, monkeypatch, capsys):
    player.app.filing._browsed = lecture
    player.press("ctrl+o")
    player.click("present")
    player.until(lambda: player.app.presenting.place == 0)
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: None)
    assert main([str(FIXTURES / "planner.slide")]) == 0 and player.scene.live.planning
    assert main([str(lecture)]) == 0
    player.until(lambda: not player.app.presenting.waiting)
    assert not player.scene.live.planning
    (lecture / "empty").mkdir()
    for words, cause in (
        ([lecture / "empty"], "nothing to present"),
        ([lecture, "--seed", 1], "no settings"),
    ):
        assert main(list(map(str, words))) == 2 and cause in capsys.readouterr().err


def test_a_students_agent_is_saved_as_its_table(player, tmp_path, monkeypatch):
    shutil.copy(ASSETS / "agent_template.py", code := tmp_path / "secret_name.py")
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: None)
    assert main(["cliff-sarsa", "--agent", str(code)]) == 0
    live = player.live
    live.pacer.paused = True
    live.run.advance(200)
    path = saved(player, "theirs")
    assert "secret_name" not in repr(read_slide(path)) and b"secret_name" not in path.read_bytes()
    run = opened_slide(path)[0].live.run
    assert run.method.name == "q-learning" and run.estimates().q.any()
    np.testing.assert_array_equal(run.estimates().q, live.run.estimates().q)


def test_a_diagram_has_its_layout_in_a_slides_first_frame(player, monkeypatch):
    player.resize((1024, 600))
    trained(player, lesson("recycling-robot"), 20)
    player.until(lambda: player.scene.view.diagram._settled)
    before, path = player.scene.view.diagram, saved(player, "robot")
    assert before.layout.shifts.any()
    monkeypatch.setattr("game.play.jobs.Job.done", False)  # as on a slow machine
    player.app.go.watch(*opened_slide(path))
    player.app.draw()
    after = player.scene.view.diagram
    assert after is not before and not after._settled and after.parts == before.parts


def test_a_folder_from_the_command_line_never_shows_the_home_screen(player, lecture, monkeypatch):
    (lecture / "0 empty.slide").write_bytes(b"")
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: None)
    assert main([str(lecture)]) == 0
    assert texts(player) == ["Opening lecture…"]
    player.until(lambda: not player.app.presenting.waiting)
    assert len(player.app.scenes) == 2
    assert player.scene.live.level.title == lesson("replay").title and "Skipped 0 empty" in said(player)


def test_a_saved_agent_opens_with_its_curve(player, tmp_path):
    (run := Run(lesson("replay"))).advance(5000)
    save_agent(path := tmp_path / "a.agent", run.checkpoint())
    player.drop(path)
    exploring = player.live.snapshot().chart.series[0]
    assert run.curve.count > 5 and np.allclose(exploring.points, run.curve.points())


def test_the_gamblers_policy_is_plotted_as_a_stake(player):
    with patch.object(Canvas, "upright") as upright:
        player.open(lesson("gambler"))
        player.app.draw()
    assert "Stake" in [call.args[0] for call in upright.call_args_list]


def test_a_slide_of_an_untitled_level_keeps_the_title_that_was_on_show(player):
    document = player.open(lesson("grid-world").replace(title=""))
    assert opened_slide(saved(player, "07-third-try"))[0].title == document.title == "test"
