"""The commands and the Gymnasium bridge on MDPs that are no grid."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from assets import ASSETS
from game.api.environment import QarcadeEnv
from game.cli import main
from tests.commands import answer, refusal

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi"))
ROBOT = str(ASSETS / "levels" / "recycling-robot.toml")
HEAD = "state,action,next state,probability,reward\n"


def test_the_robots_values_are_those_of_its_equations(capsys):
    """Searching when high and recharging when low: V = 2 + 0.9 (0.7 V + 0.3 × 0.9 V)."""
    high = 2 / (1 - 0.63 - 0.243)
    found = answer(capsys, "solve", ROBOT, "--q", "--start", "{ high = 0.25, low = 0.75 }")
    assert found["values"] == pytest.approx({"high": high, "low": 0.9 * high})
    assert found["policy"] == {"high": ["search"], "low": ["recharge"]}
    assert found["q"]["high"] == pytest.approx({"search": high, "wait": 1 + 0.9 * high})
    assert found["start_value"] == pytest.approx(0.25 * high + 0.75 * 0.9 * high)
    assert answer(capsys, "train", ROBOT)["policy"] == found["policy"]
    assert main(["solve", ROBOT]) == 0
    assert ["low", "14.173", "recharge"] in [line.split() for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("name", [TAXI, "FrozenLake8x8-v1"])
def test_values_are_those_of_value_iteration_on_gymnasiums_table(capsys, name):
    env = gymnasium.make(name).unwrapped
    rows = [(s, a, *outcome) for s in env.P for a in env.P[s] for outcome in env.P[s][a]]
    state, action, chance, next_state, reward, ended = map(np.array, zip(*rows, strict=True))
    values, actions = np.zeros(len(env.P)), env.action_space.n
    for _ in range(400):
        terms = chance * (reward + 0.9 * values[next_state] * ~ended)
        values = np.bincount(state * actions + action, terms).reshape(-1, actions).max(axis=1)
    found = answer(capsys, "solve", f"gym:{name}", "--gamma", "0.9")
    assert found["values"] == pytest.approx({str(state): value for state, value in enumerate(values)})
    assert found["start_value"] == pytest.approx(env.initial_state_distrib @ values)


def test_states_with_actions_of_their_own_share_columns(capsys, tmp_path):
    rows = [
        f"{n},{verb} {n},{n + 1},1,{pay}\n" for n in range(500) for verb, pay in (("walk", -2), ("run", -1))
    ]
    (path := tmp_path / "own.csv").write_text(HEAD + "".join(rows))
    found = answer(capsys, "solve", str(path), "--gamma", "1", "--q", "--start", "498")
    assert found["q"]["498"] == {"walk 498": -3, "run 498": -2} and found["start_value"] == -2
    assert (found["policy"]["500"], found["q"]["500"], found["values"]["500"]) == ([], {}, 0)
    assert QarcadeEnv(path).action_space.n == 2


def test_a_bad_action_in_gymnasium_is_replaced_and_reported():
    env = gymnasium.make("qarcade.gym:Qarcade-v0", level=ROBOT).unwrapped
    check_env(env, skip_render_check=True)
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 0]
    assert env.P[0] == {0: [(0.7, 0, 2, False), (0.3, 1, 2, False)], 1: [(1, 0, 1, False)]}
    assert "action_taken" not in env.step(1)[4] and env.step(2)[4]["action_taken"] in (0, 1)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_one_state_with_thousands_of_actions_needs_no_table(capsys, tmp_path, monkeypatch, gamma):
    """From the hub, place n costs n and then pays 2n up to n = 700, which two actions lead to."""
    rows = [f"hub,to {n},{n},1,{-n}\n{n},on,end,1,{2 * min(n, 700)}\n" for n in range(2000)]
    (path := tmp_path / "hub.csv").write_text(HEAD + "".join(rows) + "hub,also,700,1,-700\n")
    monkeypatch.setattr("game.worlds.finite.table.world._MOST_EMPTY", 0)
    found = answer(capsys, "solve", str(path), "--gamma", gamma, "--q")
    assert found["values"]["hub"] == pytest.approx(gamma * 1400 - 700)
    assert found["policy"]["hub"] == ["to 700", "also"]
    assert found["q"]["hub"]["to 1999"] == pytest.approx(gamma * 1400 - 1999)
    assert main(["train", str(path)]) == 2 and '"hub" has 2,001 actions' in capsys.readouterr().err


def test_comparing_does_not_wait_for_an_episode_that_cannot_end(capsys):
    assert main(["compare", ROBOT, "--episodes", "5", "--seeds", "2"]) == 0
    assert "The limit of 200 steps cut off 10 of 10 episodes" in capsys.readouterr().out


def test_a_saved_agent_goes_by_names_when_the_rows_are_sorted(capsys, tmp_path):
    rows = ["a,x,b,1,0\n", "a,y,end,1,1\n", "b,y,end,1,4\n", "b,x,end,1,2\n"]
    first, second, agent = (tmp_path / name for name in ("1.csv", "2.csv", "a.agent"))
    first.write_text(HEAD + "".join(rows))
    second.write_text(HEAD + "".join(rows[::-1]))
    learned = answer(capsys, "train", first, "--gamma", 1, "--steps", 1000, "--q", "--save", agent)
    assert answer(capsys, "train", second, "--load", agent, "--steps", 0, "--q")["q"] == learned["q"]
    found = answer(capsys, "solve", second, "--gamma", 1, "--policy", agent)
    assert found["values"] == {"a": 4, "b": 4, "end": 0}
    assert "lacks one called 'a'" in refusal(capsys, "solve", ROBOT, "--policy", agent)


def test_an_absorbing_state_ends_the_episode(capsys, tmp_path):
    """In arrays every state has actions. Here 0 leads to 1, which pays on the way to 2, which loops."""
    np.savez(path := tmp_path / "chain.npz", P=np.eye(3)[None, [1, 2, 2]], R=np.array([0, 5, 0]))
    found = answer(capsys, "train", path, "--start", 0, "--random-starts", 0, "--steps", 100, "--gamma", 0.5)
    assert found["episodes"] == 50 and found["values"] == pytest.approx({"0": 2.5, "1": 5, "2": 0})
