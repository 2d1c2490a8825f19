import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.support.errors import InputError
from game.worlds.catalogue import data_of, level_from
from game.worlds.finite.maze.brushes import Brush, pay_of
from game.worlds.finite.maze.edits import new_level, paint, resize, set_pay, toggle_walls
from game.worlds.finite.maze.level import Cell
from game.worlds.finite.maze.strokes import flood, line, rectangle
from tests.any_level import edits, mazes, positions

TEXTBOOK = level_from(
    {
        "map": "...+\n.#.-\nS...",
        "cells": {"+": {"reward": 1, "on": "leave"}, "-": {"reward": -1, "on": "leave"}},
    }
)
CLIFF = level_from(
    {
        "map": "....\nSCCG",
        "step_reward": -1,
        "cells": {"C": {"reward": -100, "then": [1, 0]}, "G": {"reward": -1}},
    }
)


@given(mazes(), st.lists(edits, max_size=10))
def test_any_edits_give_valid_levels_and_leave_the_earlier_ones_for_undo(level, sequence):
    for edit, *arguments in sequence:
        before, earlier = data_of(level), level
        level = edit(level, *arguments)
        assert level_from(data_of(level)) == level
        assert data_of(earlier) == before


def test_goal_and_pit_brushes_paint_the_exits_that_the_level_has():
    level = paint(paint(TEXTBOOK, [(0, 0)], Brush("goal")), [(0, 1)], Brush("pit"))
    assert level.map.startswith("+-.+")
    assert paint(CLIFF, [(0, 0)], Brush("pit")).map.startswith("C")


def test_a_pit_is_no_shortcut_where_the_goal_only_ends_the_cost():
    windy = level_from({"map": "S..G", "step_reward": -1, "cells": {"G": {"reward": -1}}})
    level = paint(windy, [(0, 1)], Brush("pit"))
    assert level.map == "SH.G\n"
    assert level.legend["H"].reward < -3


def test_equal_reward_cells_share_a_symbol_that_goes_with_the_last_of_them():
    berries = Brush("reward", reward=2.5, on="leave", then="continue")
    level = paint(paint(new_level(2, 3), [(0, 0)], berries), [(0, 1)], berries)
    assert (level.map, level.cells) == ("AAG\nS..\n", {"A": Cell(reward=2.5, then="continue")})
    assert paint(level, [(0, 0), (0, 1)], Brush("floor")) == new_level(2, 3)


def test_symbols_do_not_run_out_with_the_alphabet():
    level = new_level(12, 12)
    for index in range(100):
        level = paint(level, [divmod(index + 12, 12)], Brush("reward", reward=index + 2))
    assert len(level_from(data_of(level)).cells) == 100


@pytest.mark.parametrize(
    "brush", [Brush("reward", reward=float("nan")), Brush("reward", 1e10), Brush("teleport")]
)
def test_an_impossible_brush_is_refused(brush):
    with pytest.raises(InputError):
        paint(TEXTBOOK, [(0, 0)], brush)


def test_a_covered_target_moves_next_door_and_a_moved_start_takes_the_cliff_with_it():
    assert paint(CLIFF, [(1, 0)], Brush("wall")).cells["C"].then == (0, 0)
    moved = paint(CLIFF, [(0, 2)], Brush("start"))
    assert (moved.map, moved.cells["C"].then) == ("..S.\n.CCG\n", (0, 2))
    assert paint(CLIFF, [(0, 2)], Brush("start", several=True)).map == "..S.\nSCCG\n"


def test_wind_is_painted_by_column():
    level = paint(TEXTBOOK, [(0, 1), (2, 2)], Brush("wind", strength=2))
    assert level.wind == (0, 2, 2, 0)
    assert paint(level, line((0, 0), (0, 3)), Brush("wind", strength=0)) == TEXTBOOK


def test_toggling_spares_starts_special_cells_and_targets():
    level = level_from({"map": "..ST#G", "cells": {"T": {"then": [0, 1]}}})
    assert toggle_walls(level, line((0, 0), (0, 5))).map == "#.ST#G\n"
    assert toggle_walls(level, [(0, 4)]).map == "..ST.G\n"


def test_pay_changes_for_exits_alone_and_comes_back():
    leaving = set_pay(CLIFF, "leave")
    assert (pay_of(leaving), leaving.legend["H"].on, leaving.cells["C"].on) == ("leave", "leave", "enter")
    assert set_pay(leaving, "enter") == CLIFF


def test_resizing_keeps_the_top_left_a_start_and_the_wind():
    windy = TEXTBOOK.replace(wind=(0, 1, 0, 2))
    small, large = resize(windy, 2, 2), resize(windy, 4, 5)
    assert (small.map, small.wind, small.cells) == ("..\nS#\n", (0, 1), {})
    assert (large.map, large.wind) == ("...+.\n.#.-.\nS....\n.....\n", (0, 1, 0, 2, 0))


@pytest.mark.parametrize("size", [(0, 3), (3, 1025)])
def test_sizes_past_the_limits_are_refused(size):
    with pytest.raises(InputError):
        resize(TEXTBOOK, *size)


def test_only_big_new_levels_get_scaled_rules():
    assert (new_level(12, 12).step_reward, new_level(12, 12).agent.gamma) == (-0.04, None)
    assert (new_level(51, 51).step_reward, new_level(51, 51).agent.gamma) == (-0.5 / 100, 1 - 1 / 400)


@given(positions, positions)
def test_a_line_has_no_gaps_even_at_corners(start, end):
    cells = line(start, end)
    assert (tuple(cells[0]), tuple(cells[-1])) == (start, end)
    assert (abs(cells[1:] - cells[:-1]).sum(axis=1) == 1).all()


def test_rectangles_and_fills_cover_what_they_should():
    blank = level_from({"map": "....\n" * 4})
    ring = paint(blank, rectangle((3, 2), (0, 0)), Brush("wall"))
    assert ring.map == "###.\n#.#.\n#.#.\n###.\n"
    assert len(rectangle((3, 2), (0, 0), filled=True)) == 12
    assert flood(ring, (1, 1)).tolist() == [[1, 1], [2, 1]]
    assert len(flood(ring, (0, 0))) == 10
    assert len(flood(ring, (-1, 0))) == 0
