import time

import numpy as np
import pygame
import pytest

from game.files.levels import open_level
from game.files.own_agent import load_method, template
from game.files.preferences import load_preferences
from game.play.training.run import Run
from game.ui.theme import THEMES
from tests.on_screen import texts


def test_enter_on_the_home_screen_opens_the_first_puzzle_or_on_the_course_its_first_lesson(player):
    player.press("enter")
    assert player.scene.subtitle == "First steps, 1 of 5 · In the fog"
    player.press("escape", "c", "enter")
    assert player.scene.subtitle == "Two ways round"


def test_a_click_builds_a_wall_and_undo_removes_it(player):
    document = player.open("two-ways-round")
    before = document.live.level
    player.drag(player.cell(0, 1), player.cell(0, 4))
    assert document.live.level.map.startswith(".####.#")
    assert document.unsaved
    player.press("ctrl+z")
    assert document.live.level == before
    assert not document.unsaved


def test_one_seed_gives_one_table_at_any_speed(player):
    live = player.open("two-ways-round", seed=5).live
    player.press(".", ".", ",", "space")
    for _ in range(12):
        player.press("+")
    player.press("space")
    player.until(lambda: not live.trainer.owed_history)
    alone = Run(open_level("two-ways-round").level, seed=5)
    alone.advance(live.run.steps)
    assert live.run.steps > 1000
    assert np.array_equal(alone.estimates().q, live.run.estimates().q)


def test_a_slider_works_by_mouse_by_arrows_and_by_typing(player):
    live = player.open("two-ways-round").live
    track = player.control("Discount γ").rect
    player.drag(track.move(-8, 0).midright, track.center)
    assert live.run.gamma == 0.5
    player.scene.gui.focus = "Discount γ"
    player.press("right", "shift+right")
    assert live.run.gamma == 0.61
    player.press("7", "enter")
    assert "from 0 to 1" in player.scene._error
    player.press("ctrl+a")
    player.type("0,9")
    player.press("enter")
    assert live.run.gamma == 0.9


def test_tab_reaches_every_control_and_scrolls_to_it(player):
    player.resize((1024, 600))
    player.open("two-ways-round")
    reached = set()
    for _ in range(sum(control.focusable for control in player.scene.gui.controls)):
        player.press("tab")
        control = player.scene.gui.focused
        reached.add(control.name)
        assert (control.clip or player.scene.gui.canvas.area).collidepoint(control.rect.center)
    assert {"Agent", "Speed", "Slip", "Replay", "Seed", "board 0", "chip V"} <= reached


def test_the_keyboard_cursor_toggles_a_wall(player):
    live = player.open("two-ways-round").live
    player.press("shift+up", "shift+up", "enter")
    assert live.level.symbol((4, 0)) == "#"


def test_leaving_a_level_keeps_its_agent(player):
    player.press("c", "enter")
    run = player.live.run
    player.press("escape", "enter")
    assert player.live.run is run


def test_an_agent_is_saved_and_loaded_in_the_game(player, home):
    run = player.open("cliff").live.run
    run.advance(1000)
    player.press("ctrl+s", "enter")
    player.type("../../Best: so far")
    player.press("enter")
    player.settle()
    player.press("escape")
    player.drop(home / "agents" / "best-so-far.agent")
    assert player.live.run is not run
    assert np.array_equal(player.live.run.estimates().q[:, 0] < 0, run.estimates().q[:, 0] < 0)


def test_a_damaged_file_gets_a_message_and_the_open_work_stays(player, tmp_path):
    live = player.open("cliff").live
    (tmp_path / "bad.agent").write_bytes(b"Qarcade agent\nxx")
    player.drop(tmp_path / "bad.agent")
    assert "bad.agent: is damaged" in player.scene.text
    player.press("enter")
    assert player.scene.live is live


def test_a_dropped_python_file_is_never_run(player, tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    player.drop(tmp_path / "mine.py")
    assert player.scene.dialog
    assert not (tmp_path / "ran").exists()


def test_an_own_agents_fault_pauses_the_game_and_saving_the_file_resumes_it(player, tmp_path):
    path, good = tmp_path / "mine.py", template().decode()
    path.write_text(
        good.replace("    def act(self, state):\n", "    def act(self, state):\n        1 / 0\n"), "utf-8"
    )
    opened = open_level("cliff")
    live = player.app.go.level(opened, Run(opened.level, method=load_method(path))).live
    player.until(lambda: live.fault)
    line = path.read_text("utf-8").splitlines().index("        1 / 0") + 1
    assert live.pacer.paused
    assert "mine.py" in live.fault
    assert str(line) in live.fault.rpartition("mine.py")[2]
    path.write_text(good, "utf-8")
    player.until(lambda: live.run.steps > 2)
    assert live.fault is None


def test_a_paused_game_stops_drawing(player):
    player.open("two-ways-round")
    player.until(lambda: not player.app.frame())
    assert not any(player.app.frame() for _ in range(5))


def test_the_theme_is_chosen_from_the_menu_and_kept(player):
    player.press("f10", "enter", "escape")
    assert player.app.window.surface.get_at((1, 1))[:3] == THEMES["light"].background
    assert load_preferences()[0].theme == "light"


def test_a_held_key_repeats_but_a_slow_frame_invents_no_press(player):
    live = player.open("two-ways-round").live
    player.key(".")
    player.frames()
    time.sleep(0.35)
    player.key(".", down=False)
    player.frames(3)
    assert live.run.steps == 1
    player.key(".")
    player.until(lambda: live.run.steps > 3)


def test_closing_the_window_quits(player):
    player.send(pygame.WINDOWCLOSE)
    player.frames()
    assert not player.app.running


@pytest.mark.parametrize("name", ["cliff-sarsa", "ball"])
def test_redrawing_only_the_boards_gives_the_same_picture_as_redrawing_everything(player, name):
    live = player.open(name).live
    live.pacer.paused, live.pacer.chosen = False, 1e5
    player.frames(3)
    pictures = []
    for _ in range(3):
        time.sleep(0.11)  # past every cache of the board and the chart
        player.app.draw()
    for partly in (False, True):
        assert not partly or player.scene.draw_boards_only(player.scene.gui.now)
        pictures.append(pygame.surfarray.array3d(player.app.window.surface))
    assert np.array_equal(*pictures)


def test_a_planner_is_named_covers_no_value_and_starts_again_without_the_agent(player):
    live = player.open("teleports").live
    (agent := live.run).advance(100)
    player.press(".", "shift+right")
    player.until(lambda: live.planning.sweep.sweeps == 1)
    shown = set(texts(player))
    assert {"Planner", "Value iteration", "Backup"} <= shown
    assert not {"Q-learning", "Seed", "Visits", "Cell (4, 0)"} & shown
    player.press("r")
    assert live.planning.sweep.sweeps == 0 and live.run is agent


def test_the_bias_lesson_charts_one_step_for_right_and_two_for_left(player):
    live = player.open("maximisation-bias").live
    for action in ("right", "left", "1"):
        live.run.step(live.run.world.actions.index(action))
    chart = live.snapshot().chart
    assert (chart.title, chart.series[0].points) == ("Steps in each episode", ((1, 1), (2, 2)))
