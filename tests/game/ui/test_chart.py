import math

import numpy as np
import pytest
from pygame import FRect, Surface

from game.play.demos.bounds import check_chart
from game.play.move_log import MoveLog
from game.play.session.charts import chart_of
from game.play.session.evaluator import Evaluator
from game.play.session.presenter import Presenter
from game.play.session.trainer import Trainer
from game.play.snapshot import Chart, Counters, Series
from game.play.training.run import Run
from game.ui.canvas import Canvas
from game.ui.panels.chart import chart_panel, chart_range
from game.ui.picture import rgb
from game.ui.theme import THEMES
from game.worlds.catalogue import level_from
from tests.on_screen import read, writing

DARK = THEMES["dark"]


def drawn(exploring, greedy, best, counters=None):
    series = (
        Series("exploring", tuple(enumerate(exploring, 1))),
        Series("greedy", tuple(enumerate(greedy, 1)), greedy=True),
    )
    chart, canvas = Chart("Return", series, best), Canvas(Surface((600, 340), depth=32), DARK, 2.0)
    check_chart(chart)
    with writing() as lines:
        chart_panel(canvas, FRect(0, 0, 300, 170), chart, counters)
    return rgb(canvas.surface), dict(lines)


@pytest.mark.parametrize(("value", "words"), [(-500, "greedy −500 ↓"), (-math.inf, "greedy −∞ ↓")])
def test_a_greedy_return_below_the_range_is_named_and_drawn_only_under_the_floor(value, words):
    picture, lines = drawn([-13, -14, -15, -13], [value] * 4, -13)
    assert words in lines
    floor = 2 * lines["−16.2"].centery
    rows = np.flatnonzero((picture[100:, : int(2 * lines[words].left)] == DARK.good).all(axis=2).any(axis=1))
    assert len(rows) and rows.min() + 100 > floor + 2


def test_the_best_possible_line_is_never_the_floor():
    lucky = Series("exploring", ((1, 5.0), (2, 4.0)))
    assert chart_range([lucky], 1.0)[0] < 1.0


def test_the_latest_greedy_return_is_in_range_when_that_costs_little():
    series = [Series("exploring", ((1, 8.0), (2, 10.0))), Series("greedy", ((2, 5.0),), greedy=True)]
    assert chart_range(series, 10.0) == (5.0, 10.0)


@pytest.mark.parametrize("scale", [1e-12, 1e-8, 1, 1e6, 1e9])
def test_the_axis_is_labelled_at_any_scale(scale):
    _, lines = drawn([-scale, -scale, scale], [], 2 * scale)
    labels = [text for text, place in lines.items() if place.right < 62 and 40 < place.centery < 146]
    assert [read(text) / scale for text in labels] == pytest.approx([2, -1])


def test_a_split_view_gives_both_agents_episodes():
    assert "1,200 and 950 episodes" in drawn([1], [], 1, Counters(9, 1200, partner_episodes=950))[1]


def test_the_key_gives_where_each_line_stands_now():
    lines = list(drawn([-90, -48], [-17, -13], -13)[1])
    assert [lines[lines.index(name) + 1] for name in ("exploring", "greedy")] == [" −48.0", " −13.0"]


def test_rewards_that_cancel_read_as_zero_and_small_returns_do_not():
    run = Run(level_from({"map": "SG"}))
    run.curve.add(np.array([0.1 + 0.2 - 0.3]), np.array([1.0]))
    assert run.curve.points()[0, 1] != 0
    assert [each.points for each in chart_of([run], [(1, 1e-6)], 0.7).series] == [((1, 0),), ((1, 1e-6),)]


@pytest.mark.parametrize(("mass", "shown"), [({}, True), ({"mass": 1.5}, False)])
def test_a_physical_worlds_line_is_a_bound_and_absent_where_it_cannot_fly(mass, shown):
    trainer = Trainer([Run(level_from({"world": "helicopter"} | mass))], MoveLog())
    chart = Presenter(trainer, Evaluator()).snapshot(None, True).chart
    with writing() as lines:
        chart_panel(Canvas(Surface((400, 170), depth=32), DARK, 1.0), FRect(0, 0, 400, 170), chart)
    assert ("upper bound" in dict(lines)) == shown == (chart.best is not None)
    assert "best possible" not in dict(lines)
