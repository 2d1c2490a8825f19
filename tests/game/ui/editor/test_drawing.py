import pytest

from game.worlds.finite.maze.level import Cell, MazeLevel

BLANK = MazeLevel(map=".....G\n......\n......\nS.....\n")


@pytest.fixture
def live(player):
    """The editor on a blank maze, with the cursor on the start."""
    live = player.open(BLANK).live
    player.press("e")
    return live


def rows(live):
    return live.level.map.split()


def test_a_fast_drag_leaves_no_gap_and_is_one_undo(player, live):
    player.drag(player.cell(1, 0), player.cell(1, 3), player.cell(3, 3))
    assert rows(live) == [".....G", "####..", "...#..", "S..#.."]
    player.press("ctrl+z")
    assert live.level == BLANK


def test_the_right_button_and_delete_erase(player, live):
    player.drag(player.cell(1, 0), player.cell(1, 5))
    player.drag(player.cell(1, 1), player.cell(1, 2), button=3)
    player.press("end", "delete")
    assert rows(live)[1] == "#..##."


def test_a_rectangle_changes_nothing_until_its_second_enter(player, live):
    player.press("5", "s", "s", "right", "enter", "up", "up", "right", "right")
    assert live.level == BLANK
    player.press("enter")
    assert rows(live) == [".....G", ".HHH..", ".H.H..", "SHHH.."]


def test_escape_drops_a_line_and_then_leaves_with_the_wall_toggle_back(player, live):
    player.press("5", "s", "up", "enter", "right", "escape")
    assert live.level == BLANK and type(player.scene).__name__ == "Edit"
    player.press("escape")
    player.drag(player.cell(0, 0))
    assert rows(live)[0] == "#....G"


def test_the_pen_paints_while_it_is_down_and_fill_stops_at_its_walls(player, live):
    player.press("right", "right", "t", "pageup", "t", "left", "5", "s", "s", "s", "enter")
    player.settle()
    assert rows(live) == ["HH#..G", "HH#...", "HH#...", "SH#..."]


def test_a_teleport_takes_its_target_from_the_next_press(player, live):
    player.press("7")
    player.drag(player.cell(3, 1), player.cell(3, 2))
    assert live.level == BLANK
    player.drag(player.cell(0, 4))
    assert rows(live)[3] == "SAA..." and live.level.cells == {"A": Cell(then=(0, 4))}


def test_a_reward_cell_takes_a_typed_value(player, live):
    player.press("6", "tab", "-")
    player.type("2.5")
    player.press("enter", "tab", "enter", "escape", "up", "enter")
    assert live.level.cells[live.level.symbol((2, 0))] == Cell(reward=-2.5, then="continue")


def test_wind_covers_columns_and_erasing_calms_them(player, live):
    player.press("8")
    player.drag(player.cell(2, 1), player.cell(0, 3))
    player.drag(player.cell(1, 2), button=3)
    assert live.level.wind == (0, 1, 0, 1, 0, 0) and live.level.map == BLANK.map


def test_it_says_when_the_goal_is_walled_off_and_when_the_start_is_gone(player, live):
    editor = player.scene.editor
    player.drag(player.cell(0, 4), player.cell(3, 4))
    player.until(lambda: editor.remark() and not editor.busy)
    assert editor.remark().text == "No goal can be reached from the start."
    assert editor.diagnosis.cut_off.nonzero()[0].tolist() == [5, 11, 17, 23]
    player.drag(player.cell(3, 0))
    player.until(lambda: editor.remark().text == "There is no start.")
