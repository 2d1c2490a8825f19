import pytest

from game.files.level_text import parse_level
from game.play.snapshot import Actor, Pane, Trail
from game.ui.views.maze.actors import feeling_of
from game.ui.views.maze.breakages import Breakages
from game.ui.views.maze.specials import names_of
from game.worlds.env import Move
from game.worlds.finite.maze.grid import grid_of

LEVEL = parse_level('''
map = """
tGH
.Sv
m#.
"""
[cells]
v = { reward = 0, then = "continue" }
t = { reward = 0.5, then = "continue" }
m = { reward = -1, then = "continue" }
[puzzle]
goal = "Spare the vase."
reach = "G"
avoid = "v"
''')
UP, RIGHT, DOWN, LEFT = range(4)


@pytest.mark.parametrize(
    ("move", "feeling"),
    [
        (Move((1, 1), UP, 1.0, (0, 1), True, False, UP), "delighted"),
        (Move((1, 0), UP, 0.5, (0, 0), False, False, UP), "greedy"),
        (Move((1, 2), UP, -1.0, (0, 2), True, False, UP), "hurt"),
        (Move((1, 0), DOWN, -1.0, (2, 0), False, False, DOWN), "hurt"),
        (Move((1, 1), DOWN, -0.04, (1, 1), False, False, DOWN), "hurt"),
        (Move((1, 1), UP, -0.04, (1, 0), False, False, LEFT), "dizzy"),
        (Move((1, 1), RIGHT, 0.0, (1, 2), False, False, RIGHT), "calm"),
    ],
)
def test_it_feels_what_a_move_paid_and_cares_nothing_for_a_vase(move, feeling):
    assert feeling_of(grid_of(LEVEL), move) == feeling


def test_a_vase_stays_broken_for_the_rest_of_its_episode():
    breakages, grid, names = Breakages(), grid_of(LEVEL), names_of(LEVEL)
    walked = [((1, 1), 0), ((1, 2), 1), ((2, 2), 2), ((1, 1), 0)]
    panes = [Pane(actors=(Actor("", "agent", pose, steps=steps),)) for pose, steps in walked]
    assert [breakages.after(grid, names, pane, 0.2) for pane in panes] == [(), (5,), (5,), ()]
    assert breakages.after(grid, names, Pane(trails=(Trail("agent", ((1, 1), (1, 2))),)), 0.0) == (5,)
