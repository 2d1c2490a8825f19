import numpy as np

from game.files.levels import open_level
from game.play.run import Run


def test_enter_on_the_home_screen_opens_the_first_level(player):
    player.press("enter")
    assert player.scene.subtitle == "Two ways round"


def test_a_click_builds_a_wall_and_undo_removes_it(player):
    desk = player.open("two-ways-round")
    before = desk.live.level
    player.drag(player.cell(0, 1), player.cell(0, 4))
    assert desk.live.level.map.startswith(".####.#")
    assert desk.unsaved
    player.press("ctrl+z")
    assert desk.live.level == before
    assert not desk.unsaved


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
    assert np.array_equal(alone.table.q, live.run.table.q)
