import copy
import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from agents.support.errors import InputError
from game.files.saved_agents import save_agent
from qarcade.gym import load_policy
from tests.physical_checks import gymnasium_return, trained


def make(level, **options):
    return gymnasium.make("qarcade.gym:Qarcade-v0", level=level, **options)


def saved(tmp_path, name, steps):
    save_agent(tmp_path / "trained.agent", trained(name, steps).checkpoint())
    return tmp_path / "trained.agent"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("level", ["noisy-maze", "cart-pole", "ball", "helicopter"])
def test_every_world_passes_gymnasiums_checker(level):
    check_env(make(level).unwrapped)


def test_frozen_lakes_table_is_gymnasiums():
    def chances(outcomes):
        merged = {}
        for probability, *result in outcomes:
            merged[tuple(result)] = merged.get(tuple(result), 0) + probability
        return merged

    ours, theirs = make("frozen-lake").unwrapped, gymnasium.make("FrozenLake-v1").unwrapped
    assert list(ours.P) == list(theirs.P)
    for state in ours.P:
        for number, name in enumerate(["left", "down", "right", "up"]):
            outcomes = ours.P[state][ours.action_names.index(name)]
            assert chances(outcomes) == pytest.approx(chances(theirs.P[state][number]))


def test_a_level_file_is_an_environment(tmp_path):
    (tmp_path / "hall.toml").write_text('map = "S.G"\nslip = {}')
    env = make(tmp_path / "hall.toml")
    assert env.reset(seed=0) == (0, {})
    assert [env.step(1)[:3] for _ in range(2)] == [(1, -0.04, False), (2, 1, True)]


@pytest.mark.parametrize(
    ("level", "action"),
    [("cliff", 0), ("cart-pole", 1), ("ball", 0), ("helicopter", 0), ("chess", 0), ("traffic-lights", 0)],
)
def test_frames_show_the_world_move(level, action):
    env = make(level, render_mode="rgb_array", size=(320, 240))
    env.reset(seed=0)
    first = env.render()
    for _ in range(5):
        env.step(action)
    assert (first.shape, first.dtype) == ((240, 320, 3), np.uint8)
    assert (env.render() != first).any()


def test_a_policy_trained_here_scores_475_in_gymnasiums_own_cart_pole(tmp_path):
    assert gymnasium_return(load_policy(saved(tmp_path, "cart-pole", 600_000)), 20) >= 475


def test_a_maze_policy_walks_the_cliff_in_thirteen_steps(tmp_path):
    act, env = load_policy(saved(tmp_path, "cliff", 200_000)), make("cliff")
    observation = env.reset(seed=0)[0]
    for _ in range(13):
        observation, _, terminated, _, _ = env.step(act(observation))
    assert terminated


def test_bad_input_gets_a_clear_message(tmp_path):
    env = make("cart-pole")
    env.reset()
    with pytest.raises(InputError, match="action must be from 0 to 1, not 2"):
        env.step(2)
    with pytest.raises(InputError, match="did you mean cart-pole"):
        make("cartpole")
    for name, observation in [("cart-pole", [0, 0]), ("cliff", 48), ("cliff", -1)]:
        with pytest.raises(InputError, match="is not an observation"):
            load_policy(saved(tmp_path, name, 0))(observation)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[3] / "docs" / "gymnasium.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "cart-pole", 300_000)
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed == re.findall(r"^print\(.*  # (.*)$", page, re.MULTILINE)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("level", ["cart-pole", "ball", "helicopter", "windy"])
def test_a_copy_made_at_any_moment_steps_exactly_as_the_original_does(level, duplicate):
    def stepped(env, action):
        observation, *rest = env.step(action)
        return np.asarray(observation).tolist(), rest, env.unwrapped._env.pose

    untouched, original = (gymnasium.make("qarcade.gym:Qarcade-v0", level=level) for _ in range(2))
    untouched.reset(seed=3), original.reset(seed=3)
    copies = [duplicate(original)]
    for count, action in enumerate(np.random.default_rng(0).integers(2, size=40), 1):
        expected = stepped(untouched, action)
        assert all(stepped(env, action) == expected for env in (original, *copies))
        if expected[1][1]:
            start = untouched.reset()[0]
            assert all(np.array_equal(env.reset()[0], start) for env in (original, *copies))
        if count % 7 == 0:
            copies += [duplicate(original), duplicate(copies[-1])]


@pytest.mark.parametrize("level", ["cart-pole", "helicopter"])
def test_episodes_are_the_same_once_a_long_run_has_compiled_its_rules(level, monkeypatch):
    def played(plain_steps):
        monkeypatch.setattr("game.worlds.physical.env.PLAIN_STEPS", plain_steps)
        env, seen = make(level, gusts=0.1).unwrapped, []
        for seed in (3, None, None):
            seen.append(env.reset(seed=seed)[0].tolist())
            for step in range(8):
                env = pickle.loads(pickle.dumps(env)) if step == 4 else env
                seen.append((env.step(step % 2)[1:], env._env.pose, env._env.observation))
        return seen, env._env._compiled

    plain, compiled = played(100)
    assert not compiled and played(5) == (plain, True)
