"""Evaluating a given policy, and the measures that go with it."""

import csv
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from agents.catalogue import PREDICTORS
from assets import ASSETS
from game.files.levels import open_level
from game.play.session.editing import Editing
from game.play.training.run import Run
from game.worlds.policies import given_policy
from tests.commands import answer, refusal
from tests.method_tools import level_of
from tests.uncompiled import uncompiled

WALK, BIAS, ROBOT = (
    str(ASSETS / "levels" / f"{name}.toml")
    for name in ("random-walk", "maximisation-bias", "recycling-robot")
)
SIXTHS = {name: number / 6 for number, name in enumerate("ABCDE", 1)}  # Sutton & Barto, example 6.2
CORRIDOR = 'map = "S..G"\nstep_reward = -1\nslip = {}\n[cells]\nG = { reward = 10 }\n[agent]\ngamma = 1\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corridor.toml").write_text(CORRIDOR, "utf-8")


@pytest.mark.parametrize(
    ("name", "expected"), [("td", [0.5, 0.5, 0.55]), ("monte-carlo", [0.595, 0.595, 0.55])]
)
@uncompiled()
def test_an_episode_changes_the_values_as_by_hand(name, expected):
    run = Run(open_level(WALK).level, method=PREDICTORS[name])
    for action in ("right", "left", "right", "right", "right"):  # C and D are visited twice
        run.step(run.world.actions.index(action))
    assert run.estimates().values().tolist() == approx([0, 0.5, 0.5, *expected, 0])


def test_the_random_walk_is_worth_sixths(capsys):
    assert answer(capsys, "solve", WALK)["values"] == approx(SIXTHS | {"left end": 0, "right end": 0})
    assert answer(capsys, "solve", WALK, "--policy", "optimal")["start_value"] == approx(1)


@pytest.mark.parametrize("agent", PREDICTORS)
def test_defaults_learn_a_mixed_policy(capsys, agent):
    Path("p.csv").write_text("state,action,probability\nhigh,wait,1\nlow,wait,0.5\nlow,recharge,0.5\n")
    found = answer(capsys, "train", ROBOT, "--policy", "p.csv", "--agent", agent)
    # high = 1 / (1 − 0.9), and low = 0.5 (1 + 0.9 low) + 0.5 × 0.9 high.
    assert found["values"] == approx({"high": 10, "low": 5 / 0.55}, rel=0.005)
    assert found["exact_start_value"] == approx(10) and found["rms_error"] < 0.05


@pytest.mark.parametrize(
    "text",
    [
        ">>>G\n",
        "\ufeff → → → *\r\n",
        ">,>,>,\n",
        '"0,0",right\n"(0, 1)",>\n2,1\n',
        "Action;Column;Row;Probability\r\nRight;0;0;100%\r\nright;1;0;1,0\r\nright;2;0;1\r\n;;;\r\n",
    ],
)
def test_a_policy_reads_the_same_however_it_was_written(capsys, text):
    Path("p.txt").write_bytes(text.encode())
    assert answer(capsys, "solve", "corridor.toml", "--policy", "p.txt")["values"][0][:3] == approx(
        [8, 9, 10]
    )


@pytest.mark.parametrize(
    "text", ["state,policy\ncasino,B\nwon,\nlost,A", "s,a,π(a|s)\ncasino,A,1/2\ncasino,C,1/2"]
)
def test_a_policy_may_have_the_books_headings_and_list_terminal_states(capsys, text):
    Path("p.csv").write_text(text, "utf-8")
    assert answer(capsys, "solve", "bandit", "--policy", "p.csv")["start_value"] == approx(0.5)


def test_a_saved_agent_gives_its_greedy_policy_and_is_never_replaced(capsys):
    answer(capsys, "train", "corridor.toml", "--steps", 2000, "--save", "a.agent")
    assert answer(capsys, "solve", "corridor.toml", "--policy", "a.agent")["start_value"] == approx(8)
    assert "a.agent" in refusal(capsys, "train", "corridor.toml", "--policy", "a.agent", "--save", "a.agent")
    assert "was trained on a 1×4 maze" in refusal(capsys, "solve", ROBOT, "--policy", "a.agent")


@pytest.mark.parametrize(
    ("level", "text", "cause"),
    [
        (ROBOT, "high,wait\nlwo,wait", 'line 2: there is no state "lwo"'),
        (ROBOT, "high,recharge", 'line 1: state "high" has no action "recharge"; it has search, wait'),
        (ROBOT, "high,wait", 'gives no action for state "low"'),
        (ROBOT, "low,wait\nhigh,wait,0.5\nhigh,search,0.4", 'state "high" add up to 0.9, not 1'),
        (ROBOT, "high,wait,-1", "line 1: the probability is -1"),
        (ROBOT, "state,move\nhigh,wait", "needs the columns state and action"),
        (ROBOT, "", "is empty"),
        ("corridor.toml", ">>G", "line 1: does not have the maze's 4 cells"),
        ("corridor.toml", "S>>G", 'gives no action for state "0,0"'),
    ],
)  # fmt: skip
def test_a_bad_policy_is_refused_with_the_place_and_the_cause(capsys, level, text, cause):
    Path("p.csv").write_text(text, "utf-8")
    assert cause in refusal(capsys, "solve", level, "--policy", "p.csv")


def test_a_policy_outlasts_an_edit_and_can_be_taken_away():
    level = level_of({"map": "S.G\n#.#"}, policy=">>G\n#^#", name="td")
    editing = Editing(Run(level))
    editing.edit(level.replace(map="S.G\n..#\n"))
    policy = given_policy(editing.run.world)
    assert policy[[0, 3, 4]].tolist() == [[0, 1, 0, 0], [0.25] * 4, [1, 0, 0, 0]]
    editing.give_policy("")
    assert editing.run.method.name == "q-learning"
    editing.travel(back=True)
    assert editing.run.method.name == "td"


def curves(capsys, measure, *words):
    """Each agent's mean over the seeds, by episode."""
    answer(capsys, "compare", *words, "--measure", measure, "--jobs", 1, "--csv", "curves.csv")
    by_agent = {}
    with Path("curves.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_agent.setdefault(row["agent"], {}).setdefault(row["seed"], []).append(float(row[measure]))
    return [np.mean(list(runs.values()), axis=0) for runs in by_agent.values()]


def test_td_beats_monte_carlo_on_the_random_walk_as_in_example_6_2(capsys):
    words = WALK, "--agents", "td", "monte-carlo", "--episodes", 100, "--seeds", 40
    td, monte_carlo = curves(capsys, "error", *words)
    slow_td, slow_monte_carlo = curves(capsys, "error", *words, "--alpha", 0.05)
    assert slow_td[0] == approx((1 / 18) ** 0.5, abs=0.01)  # that of guessing 0.5
    assert (slow_td[-1], td[-1]) == approx((0.035, 0.055), abs=0.012)  # read off the book's figure
    assert td[-1] < slow_monte_carlo[-1] < monte_carlo[-1]


def test_q_learning_goes_left_and_double_q_learning_does_not_as_in_figure_6_5(capsys):
    world = Run(open_level(BIAS).level).world
    for action in world.feasible_actions(state := world.state_numbers["B"]):
        chances, _, rewards, _ = np.array(world.mdp.outcomes(state, action)).T
        assert (chances @ rewards, chances @ (rewards + 0.1) ** 2) == approx((-0.1, 1))
    words = BIAS, "--agents", "q-learning", "double-q", "--of", "A", "left", "--episodes", 30, "--seeds", 60
    single, double = curves(capsys, "share", *words)
    assert single[15:30].mean() == approx(0.9, abs=0.07)
    assert double[0] == approx(0.5, abs=0.15) and double[15:30].mean() < 0.45


def test_the_window_measures_against_the_policy_as_soon_as_one_is_given(player):
    live = player.open(open_level(ROBOT).level).live
    player.until(lambda: live.evaluator.evaluation)
    player.scene.menus.policy()
    player.press("down", "enter")
    player.until(lambda: live.evaluator.evaluation)
    # high = 1.5 + 0.9 (0.85 high + 0.15 low), and low = 1/3 + 0.9 (7/15 high + 8/15 low).
    exact = np.linalg.solve([[0.235, -0.135], [-0.42, 0.52]], [1.5, 1 / 3])
    assert live.snapshot().counters.error == approx(np.sqrt(np.mean(exact**2)))
