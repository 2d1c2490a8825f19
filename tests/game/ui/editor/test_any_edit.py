import random

import numpy as np
import pytest

from game.files.level_text import level_text, parse_level
from game.worlds.finite.maze.edits import new_level
from game.worlds.finite.maze.level import MazeLevel

KEYS = [*"12345678sstg", "up", "right", "down", "left", "shift+up", "end", "delete", "ctrl+z", *["enter"] * 4]
CONTROLS = {
    "Rules": ["Ice", "Left", "Stay", "Step reward", "Bumps pay differently", "Start", "Exits pay"],
    "Maze": ["Rows", "Columns", "Scattered", "Rooms"],
}


def act(player, rng):
    rows, columns = player.live.level.shape
    if (draw := rng.random()) < 0.5:
        player.press(rng.choice(KEYS))
    elif draw < 0.8:
        cells = [player.cell(rng.randrange(rows), rng.randrange(columns)) for _ in range(2)]
        player.drag(*cells, button=rng.choice([1, 1, 1, 3]))
    else:
        player.scene.editor.page = page = rng.choice(list(CONTROLS))
        rect = player.control(rng.choice(CONTROLS[page])).rect
        player.drag(*[(rect.x + rect.w * rng.uniform(0.08, 0.3), rect.centery) for _ in range(2)])
        player.drag(player.cell(0, 0), button=2)  # off the slider, or it would take the digits
    while player.app.errands:
        player.frames()


@pytest.mark.parametrize("seed", range(2))
def test_any_actions_undo_to_the_original_and_redo_again(player, seed):
    original, rng = new_level(5, 7), random.Random(seed)
    live = player.open(original).live
    player.press("e")
    for _ in range(40):
        act(player, rng)
        live.run.advance(50)
        assert parse_level(level_text(live.level)) == live.level
    levels = []
    while live.undo.past:
        levels.append(live.level)
        player.press("ctrl+z")
    assert len(levels) > 5 and live.level == original
    for level in reversed(levels):
        player.press("ctrl+y")
        assert live.level == level


def keeps_learning(player):
    live = player.live
    steps, live.pacer.paused = live.run.steps, False
    for rate in (100.0, 1e5):  # step by step, and in the compiled loop
        live.pacer.chosen = rate
        player.until(lambda: live.run.steps > steps + 2)  # noqa: B023
        steps = live.run.steps
    player.press("space")
    player.until(lambda: not player.scene.busy)
    return bool(np.isfinite(live.run.estimates().q).all()) and not live.fault


def test_a_wall_on_the_agent_moves_it_off(player):
    live = player.open("grid-world").live
    player.press("e", ".", ".", ".")
    cell = live.run.driver.pose
    player.drag(player.cell(*cell))
    assert live.level.symbol(cell) == "#" and live.run.driver.pose != cell
    assert keeps_learning(player)


@pytest.mark.parametrize("start", ["S..\n..G\n", "S\n"])
@pytest.mark.parametrize(("brush", "symbol"), [("1", "#"), ("2", "."), ("4", "G")])
def test_a_maze_of_one_symbol_and_no_start_does_not_stop_the_learner(player, start, brush, symbol):
    live = player.open(MazeLevel(map=start)).live
    player.press("e", brush, "s", "s", "enter", "end", "pagedown", "enter")
    assert set(live.level.map) == {symbol, "\n"}
    assert keeps_learning(player)
    assert "There is no start." in player.scene.editor.remark().text
