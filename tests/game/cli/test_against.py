from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

from game.api.comparison import experiment_of
from game.api.contenders import contenders_for
from game.cli import main
from game.files.curves import _leave_out_extremes
from game.files.levels import open_level
from game.play.experiments.experiment import conduct
from game.play.experiments.sensitivity import lines_against
from tests.commands import refusal


def test_the_cliff_has_the_shape_of_sutton_and_bartos_figure_6_3():
    """Its interim performance: Expected SARSA gains from a larger α all the way, and SARSA does not."""
    agents, vary = ["expected-sarsa", "sarsa", "q-learning"], [["alpha", 1.0, 0.1, 0.7]]
    level, given = open_level("cliff").level, {"epsilon": 0.1}
    contenders = contenders_for(level, "cliff", agents, vary, given, 20, print, "alpha")
    results = conduct(experiment_of(contenders, range(20), 100, None, "return", None))
    expected, sarsa, q = lines = lines_against(results, "return", "alpha")
    assert [(line.label, line.numbers.tolist()) for line in lines] == [
        (name, [0.1, 0.7, 1]) for name in agents
    ]
    assert expected.means[0] < expected.means[1] < expected.means[2]
    assert expected.means[2] - sarsa.means[2] > expected.means[0] - sarsa.means[0] + 10
    assert expected.means[1] > sarsa.means[1] > q.means[1]


def test_one_disaster_does_not_flatten_the_other_points():
    axes = Figure().subplots()
    _leave_out_extremes(axes, np.array([*range(-80, -20, 3), -1013.0]))
    assert -100 < axes.get_ylim()[0] < -80 and axes.texts[0].get_text() == "off the scale: −1,013"


def test_other_varied_settings_become_lines_and_points_do_not_count_as_curves(tmp_path):
    alphas = [str(step / 20) for step in range(1, 14)]
    words = [
        "compare",
        "cliff",
        "--vary",
        "alpha",
        *alphas,
        "--vary",
        "epsilon",
        "0.1",
        "0.2",
        "--seeds",
        "1",
    ]
    plot = ["--episodes", "2", "--against", "alpha", "--theme", "dark", "--plot", str(tmp_path / "a.svg")]
    assert main([*words, *plot]) == 0
    svg = Path(plot[-1]).read_text("utf-8")
    assert all(f">{text}<" in svg for text in ("q-learning epsilon=0.1", "q-learning epsilon=0.2", "α"))
    assert "#171a23" in svg


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--vary alpha 0.1 0.5 --against alpha", "needs --plot"),
        ("--vary alpha 0.1 0.5 --against gamma --plot a.svg", "a number that is varied"),
        ("--vary start marked random --against start --plot a.svg", "needs numbers"),
    ],
)
def test_what_cannot_be_plotted_is_refused_before_any_run(capsys, words, cause):
    assert cause in refusal(capsys, "compare", "cliff", *words.split())
