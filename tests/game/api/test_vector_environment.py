import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import qarcade
from agents.support.errors import InputError
from game.worlds.catalogue import WORLDS
from qarcade.gym import QarcadeVectorEnv

_ID = "qarcade.gym:Qarcade-v0"
_LEVELS = "noisy-maze recycling-robot gambler blackjack chess traffic-lights cart-pole ball helicopter"
_LADDER = [["low", "up", "mid", 1, 1], ["mid", "up", "top", 1, 2], ["mid", "down", "low", 1, -1]]


def both(level, copies, mode=AutoresetMode.NEXT_STEP, **keywords):
    """Ours, and Gymnasium's own way of stepping single environments in turn."""
    in_turn = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    return (
        gymnasium.make_vec(_ID, copies, level=level, autoreset_mode=mode, **keywords),
        gymnasium.make_vec(_ID, copies, level=level, **in_turn, **keywords),
    )


def test_every_world_is_tried_here():
    assert {type(qarcade.load(name)._world) for name in _LEVELS.split()} == set(WORLDS.values())


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("level", _LEVELS.split())
def test_each_copy_has_the_first_episode_of_a_single_environment_with_its_seed(level):
    envs, singles = both(level, 3)
    assert isinstance(envs, QarcadeVectorEnv)
    assert (envs.observation_space, envs.action_space) == (singles.observation_space, singles.action_space)
    assert envs.metadata == singles.metadata
    assert data_equivalence(envs.reset(seed=5), singles.reset(seed=5))
    rng, first = np.random.default_rng(0), np.ones(3, bool)
    for _ in range(25):
        feasible = np.where(first[:, None], envs.action_masks(), True)
        actions = (feasible + rng.random(feasible.shape)).argmax(axis=1)
        ours, theirs = envs.step(actions), singles.step(actions)
        assert ours[0] in envs.observation_space
        assert data_equivalence(*(tuple(part[first] for part in each[:4]) for each in (ours, theirs)))
        first &= ~(ours[2] | ours[3])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_restarts_time_limits_and_infos_are_those_of_gymnasiums_own_vector(mode):
    """The ladder leaves nothing to chance: at `low`, only up can replace down."""
    ladder = qarcade.load(qarcade.mdp(_LADDER), start="low", episode_limit=3)
    pair = [RecordEpisodeStatistics(envs) for envs in both(ladder, 4, mode)]
    assert data_equivalence(*(envs.reset(seed=[1, None, 2, 3]) for envs in pair))
    seen = set()
    for actions in np.random.default_rng(0).integers(2, size=(40, 4)):
        ours, theirs = (envs.step(actions) for envs in pair)
        for infos in ours[4], theirs[4]:
            infos.get("episode", {}).pop("t", None)
            infos["final_obs"] = list(map(str, infos.get("final_obs", ())))
        assert data_equivalence(ours, theirs, exact=True)
        seen |= {*ours[4], *(name for name, at in (("terminated", 2), ("truncated", 3)) if ours[at].any())}
        if mode is AutoresetMode.DISABLED and (over := ours[2] | ours[3]).any():
            with pytest.raises(ResetNeeded):
                pair[0].step(actions)
            assert data_equivalence(*(envs.unwrapped.reset(options={"reset_mask": over}) for envs in pair))
    assert seen >= {"terminated", "truncated", "action_taken", "action_mask", "episode"}


@pytest.mark.parametrize("level", ["frozen-lake", "recycling-robot"])
def test_outcomes_come_with_the_chances_in_the_table(level):
    envs = gymnasium.make_vec(_ID, 256, level=level)
    states, over, rows = envs.reset(seed=0)[0], np.zeros(256, bool), []
    for asked in np.random.default_rng(0).integers(envs.single_action_space.n, size=(200, 256)):
        reached, reward, terminated, truncated, infos = envs.step(asked)
        taken = np.where(infos.get("_action_taken", False), infos.get("action_taken", 0), asked)
        rows.append(np.column_stack([states, taken, reached, reward, terminated])[~over])
        states, over = reached, terminated | truncated
    rows = np.concatenate(rows)
    for state, action in {*map(tuple, rows[:, :2].astype(int).tolist())}:
        results, outcomes = rows[(rows[:, :2] == (state, action)).all(axis=1), 2:], envs.P[state][action]
        shares = {tuple(result): (results == result).all(axis=1).mean() for _, *result in outcomes}
        assert sum(shares.values()) == pytest.approx(1)
        for result, share in shares.items():
            chance = sum(each[0] for each in outcomes if each[1:] == result)
            assert abs(share - chance) <= 4.5 * np.sqrt(chance * (1 - chance) / len(results)) + 1e-9


def test_a_seed_repeats_a_run_and_a_masked_reset_leaves_the_other_copies_alone():
    envs, runs = gymnasium.make_vec(_ID, 3, level="cart-pole", gusts=0.1, max_episode_steps=7), []
    for interrupted in (False, False, True):
        envs.reset(seed=1)
        steps = [envs.step([0, 1, 1]) for _ in range(4)]
        if interrupted:
            envs.reset(seed=9, options={"reset_mask": np.array([True, False, False])})
        steps += [envs.step([0, 1, 1]) for _ in range(12)]
        runs.append(np.array([step[0] for step in steps]))
        assert [count for count, step in enumerate(steps, 1) if step[3][1]] == [7, 15]
    assert (runs[0] == runs[1]).all()
    assert (runs[0] == runs[2]).all(axis=(0, 2)).tolist() == [False, True, True]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("level", ["cart-pole", "helicopter", "noisy-maze"])
def test_a_copy_steps_exactly_as_the_original_does(level, duplicate):
    original, copies = gymnasium.make_vec(_ID, 8, level=level), []
    original.reset(seed=0)
    for count, actions in enumerate(np.random.default_rng(0).integers(2, size=(100, 8))):
        if count in (0, 5, 70):
            copies.append(duplicate(original))
        expected = original.step(actions)
        assert all(data_equivalence(envs.step(actions), expected, exact=True) for envs in copies)


@pytest.mark.parametrize("level", ["chess", "cart-pole"])
def test_each_copy_is_drawn_as_a_single_environment_is(level):
    pair = both(level, 2, render_mode="rgb_array", size=(320, 240))
    for envs in pair:
        envs.reset(seed=2)
        first, second = envs.render()
        assert (first != second).any()
        envs.step([0, 1])
    ours, theirs = (envs.render() for envs in pair)
    assert data_equivalence(ours, theirs, exact=True)
    assert (theirs[0] != first).any()


def test_bad_input_is_refused_before_anything_moves():
    envs = gymnasium.make_vec(_ID, 2, level="cliff")
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for actions, words in [([0, 4], "not 4"), ([-1, 0], "not -1"), (0, r"shape \(2,\)"), ([0.5, 1], "whole")]:
        with pytest.raises(InputError, match=words):
            envs.step(actions)
    with pytest.raises(InputError, match="a list of 2"):
        envs.reset(seed=[1])
    with pytest.raises(InputError, match="2 booleans"):
        envs.reset(options={"reset_mask": np.array([0, 1])})
    assert envs.step([0, 0])[0].tolist() == [24, 24]
    with pytest.raises(InputError, match="from 1 to 16,384"):
        gymnasium.make_vec(_ID, 10**9)
