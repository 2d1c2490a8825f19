import re

import numpy as np
import pytest

from agents.exact.solution import solve
from game.cli import main
from game.files.solutions import stub_of
from game.play.exercises.catalogue import EXERCISES
from game.play.exercises.watching import PLANNERS
from tests.commands import refusal
from tests.on_screen import written
from tests.solutions import RIGHT, spoilt


@pytest.fixture
def opened(player, tmp_path, monkeypatch):
    """Runs the command, in the window that is being played."""
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: None)

    def open_with(level, name, code):
        (tmp_path / "mine.py").write_text(f'EXERCISE = "{name}"\n{code}', "utf-8")
        assert main([*level.split(), "--agent", str(tmp_path / "mine.py")]) == 0
        return player.live

    return open_with


def test_saving_a_mended_planner_replays_it_and_changes_its_feedback(opened, player, tmp_path):
    live = opened("grid-world", "value-iteration", spoilt("value-iteration", ("", "values.copy()", "values")))
    player.until(lambda: live.feedback[0] is not None)
    assert live.feedback[0] is False and "You sweep in place" in live.feedback[1]
    (tmp_path / "mine.py").write_text(RIGHT["value-iteration"][0] + "\n# mended", "utf-8")
    live.pacer.chosen = 1000
    player.until(lambda: live.feedback[0] and live.planning.sweep.converged)
    sweep = live.planning.sweep
    standing = sweep.problem.standing
    assert sweep.title.startswith("Your value iteration")
    assert sweep.values[standing] == pytest.approx(solve(sweep.problem.mdp, sweep.gamma).values[standing])


@pytest.mark.parametrize("name", PLANNERS)
def test_a_planner_can_be_watched_as_its_stub_says(opened, name):
    words = re.search("Watch it:  qarcade (.*) --agent", stub_of(EXERCISES[name]).decode())[1]
    assert opened(words, name, RIGHT[name][0]).planning.sweep.following().sweeps == 1


def test_a_planner_that_fails_pauses_and_shows_its_line(opened, player):
    live = opened("grid-world", "policy-evaluation", "def sweep(*_):\n    return 1 / 0")
    player.until(lambda: live.fault)
    assert "line 3: ZeroDivisionError" in live.fault and live.pacer.paused


def test_the_plan_menu_leads_back_to_their_planner(opened, player):
    live = opened("grid-world", "value-iteration", RIGHT["value-iteration"][0])
    player.press("i")
    assert [option.label for option in player.scene.options if option.current] == ["Your value iteration"]
    player.press("down", "enter")
    assert not live.planning.own
    player.press("i")
    player.click("option 1")
    assert live.planning.sweep.title.startswith("Your value iteration")


def test_a_mended_agent_is_told_that_its_table_is_the_old_one(opened, player, tmp_path):
    live = opened("cliff", "q-learning", spoilt("q-learning", ("", "0 if terminated else ", "")))
    player.until(lambda: live.feedback[0] is False and live.run.steps)
    (tmp_path / "mine.py").write_text(RIGHT["q-learning"][0] + "\n# mended", "utf-8")
    player.until(lambda: live.feedback[0])
    assert "earlier code learned; R forgets it" in live.feedback[1]


def test_an_agent_that_only_chooses_is_given_the_learning(opened, player):
    live = opened("cliff", "epsilon-greedy", RIGHT["epsilon-greedy"][0])
    live.run.advance(200)
    assert np.count_nonzero(live.run.estimates().q) > 4


def test_a_planner_needs_a_finite_world(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(RIGHT["value-iteration"][0], "utf-8")
    words = "cart-pole", "--agent", tmp_path / "mine.py", "--exercise", "value-iteration"
    assert "needs a maze or another finite MDP" in refusal(capsys, *words)


def test_the_panel_grows_to_show_long_feedback_whole(player):
    player.open("grid-world").live.feedback = False, "\n".join(f"Mistake {n}" for n in range(8))
    player.app.draw()
    assert player.control("page Check").rect.contains(dict(written(player))["Mistake 7"].inflate(-2, -4))
