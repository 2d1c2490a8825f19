import numpy as np
import pytest
from pygame import FRect, Surface

from agents.values.estimates import Estimates
from game.play.evaluation.measures import computed_estimates, optimum
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.overlays import toggled
from game.ui.stage import Stage
from game.ui.theme import THEMES
from game.worlds.catalogue import level_from, world_of
from tests.on_screen import read

DARK = THEMES["dark"]
LOWEST, HIGHEST = (68, 1, 84), (253, 231, 37)  # the ends of viridis
LEVEL = level_from({"map": "S..G#.", "slip": {}, "step_reward": -1, "agent": {"gamma": 1}})


class Drawn:
    def __init__(self, estimates, overlays, exact=None, level=LEVEL):
        canvas, gui, stage = Canvas(Surface((1280, 720)), DARK), Gui(), Stage()
        gui.still = True
        gui.begin(canvas, 0)
        stage.draw(
            gui, FRect(0, 0, 1280, 720), Snapshot(level, (Pane(estimates=estimates),), overlays, exact)
        )
        self.surface, self.frame = canvas.surface, stage.view(level).handling.frame
        self.view = stage.view(level)

    def at(self, column, x=0.1, y=0.55, row=0):
        rect = self.frame.rect((row, column))
        return tuple(self.surface.get_at((int(rect.x + x * rect.w), int(rect.y + y * rect.h))))[:3]


def exact():
    return optimum(world_of(LEVEL), 1.0).q


def test_minus_infinity_does_not_spoil_the_colour_scale():
    drawn = Drawn(computed_estimates(exact()), ("values",))
    assert (drawn.at(0), drawn.at(2), drawn.at(5), drawn.at(4)) == (LOWEST, HIGHEST, LOWEST, DARK.wall)
    assert drawn.at(1) not in (LOWEST, HIGHEST)


def test_a_cell_never_visited_is_unknown_and_not_zero():
    q, visits = np.zeros((6, 4)), np.zeros((6, 4), np.int64)
    q[0], visits[:2] = -1, 1
    drawn = Drawn(Estimates(q, visits), ("values", "policy"))
    assert (drawn.at(0), drawn.at(1), drawn.at(2)) == (LOWEST, HIGHEST, DARK.floor)


def test_every_tied_arrow_is_drawn():
    q = np.zeros((6, 4))
    q[1] = [1, 0, 1, 1]
    drawn = Drawn(Estimates(q, np.ones((6, 4), np.int64)), ("policy",))
    tips = [drawn.at(1, 0.5 + x, 0.5 + y) for x, y in ((0, -0.25), (0.25, 0), (0, 0.25), (-0.25, 0))]
    assert [tip == (255, 255, 255) for tip in tips] == [True, False, True, True]


def test_each_triangle_takes_its_own_actions_colour():
    q = np.tile([0.0, 1.0, 0.0, 0.0], (6, 1))
    drawn = Drawn(Estimates(q, np.ones((6, 4), np.int64)), ("q",))
    assert drawn.at(1, 0.92, 0.3) == HIGHEST
    assert drawn.at(1, 0.08, 0.3) == drawn.at(1, 0.3, 0.07) != HIGHEST


def test_the_error_overlay_marks_only_cells_whose_greedy_move_is_wrong():
    q = np.nan_to_num(exact(), neginf=0)
    q[1, 3] = 5
    drawn = Drawn(Estimates(q, np.ones((6, 4), np.int64)), ("error",), exact())
    assert [drawn.at(column, 0.82, 0.09) == (214, 56, 42) for column in range(3)] == [False, True, False]


def test_a_big_maze_is_coloured_whole_in_a_picture():
    level = level_from({"map": ("S" + "." * 599 + "\n") * 400})
    q = np.repeat(np.arange(400.0), 600 * 4).reshape(-1, 4)
    drawn = Drawn(computed_estimates(q), ("values", "policy"), level=level)
    assert drawn.at(300, row=0) == pytest.approx(LOWEST, abs=4)
    assert drawn.at(300, row=399) == pytest.approx(HIGHEST, abs=4)


def test_one_fill_shows_at_a_time_and_the_value_map_comes_back():
    visits = toggled(("values", "policy"), "visits")
    assert set(toggled(visits, "visits")) == set(toggled(visits, "values")) == {"values", "policy"}
    assert set(toggled(visits, "error")) == {"values", "policy", "error"}


def test_random_initial_values_show_faintly_before_any_visit():
    q = np.repeat(np.linspace(0.1, 0.9, 6), 4).reshape(6, 4)
    for overlay in ("values", "q"):
        drawn = Drawn(Estimates(q, np.zeros((6, 4), np.int64)), (overlay,))
        colours = [drawn.at(column, y=0.3) for column in (0, 1, 2, 5)]
        assert len({*colours, DARK.floor, LOWEST, HIGHEST}) == 7
        assert len(drawn.view._figures) == 1 + (16 if overlay == "q" else 4)


@pytest.mark.parametrize("exits", [0, 1, 3])
def test_a_pit_whose_value_is_still_the_initial_guess_is_not_painted_as_the_best_cell(exits):
    level = level_from({"map": "S.-", "cells": {"-": {"reward": -1, "on": "leave"}}})
    q, visits = np.array([[-0.2] * 4, [-0.1] * 4, [0.0] * 4]), np.array([[1] * 4, [1] * 4, [0] * 4])
    q[2, :exits], visits[2, :exits] = -1, 1
    red, green, _ = Drawn(Estimates(q, visits), ("values",), level=level).at(2)
    assert green < red < 100
    q[2], visits[2] = -1, 1
    assert Drawn(Estimates(q, visits), ("values",), level=level).at(2) == LOWEST


@pytest.mark.parametrize("scale", [1e-14, 1e9])
def test_colours_and_numbers_follow_the_scale_of_the_values(scale):
    q = np.repeat([1.0, 2, 3, 0, 0, 1], 4).reshape(6, 4) * scale
    drawn = Drawn(computed_estimates(q), ("values",))
    assert (drawn.at(0), drawn.at(2)) == (LOWEST, HIGHEST)
    assert read(drawn.view._fill.texts(q[1])[0]) == pytest.approx(2 * scale, abs=0, rel=0.001)
