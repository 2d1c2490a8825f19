import math

import pytest

from game.files.own_agent import load_method, template
from game.play.coach.advice import Trouble, figure
from game.play.coach.assessment import assess
from game.play.coach.impossible import possible_returns
from game.play.training.run import Run
from game.worlds.catalogue import level_from, world_of

LOOP = {"world": "mdp", "transitions": [["a", "on", "a", 1, 2], ["a", "off", "b", 1, -3]]}


@pytest.mark.parametrize(
    ("level", "gamma", "returns"),
    [
        ({"map": "HS.G"}, 0.9, (-1, 1)),  # steps of −0.04 for ever cost only 0.4
        ({"map": "HS.G"}, 0.99, (-4, 1)),
        ({"map": "S.G"}, 1.0, (-math.inf, 1)),
        (LOOP, 0.5, (-3, 4)),
    ],
)
def test_the_range_of_returns(level, gamma, returns):
    assert possible_returns(world_of(level_from(level)), gamma, (0, 0)) == pytest.approx(returns)


@pytest.mark.parametrize(
    ("old", "new", "impossible"),
    [
        ("", "", False),
        ("self.q = q", "q[:] = 50; self.q = q", False),  # optimism is no mistake
        (
            "0 if terminated else max(self.q[next_state])",
            "max(self.q[state if terminated else next_state])",
            True,
        ),
    ],
)
def test_the_coach_says_when_a_students_values_are_impossible(tmp_path, old, new, impossible):
    (tmp_path / "mine.py").write_text(template().decode().replace(old, new), "utf-8")
    run = Run(level_from({"map": "S..G"}), method=load_method(tmp_path / "mine.py"))
    run.advance(2000)
    advice = assess(run, (0, 0, 0)).advice
    assert bool(advice and advice.trouble is Trouble.IMPOSSIBLE_VALUES) == impossible
    assert not impossible or "no return here is more than 1:" in advice.sentence


def test_a_value_that_has_run_away_is_written_short():
    assert [figure(each) for each in (-1.0086e72, 247.3, 0)] == ["−1.01e+72", "247", "0"]
