import numpy as np
import pytest

from game.files.levels import built_in
from game.play.training.run import Run
from game.worlds.catalogue import data_of, level_from, world_of
from tests.physical_checks import greedy_return, world_named
from tests.scripted_players import late_player, seconds_lasted

NAMES = ["cart-pole", "ball", "helicopter"]


def duel(name, difficulty="Easy"):
    return world_of(world_named(name).duels()[difficulty])


def idle_seconds(world, seeds):
    return [seconds_lasted(world, seed, lambda env: world.steer(0, 0)) for seed in range(seeds)]


def test_the_duel_level_is_the_easiest_duel():
    assert built_in("cart-pole-duel").level.same_world(duel("cart-pole").level)


def test_on_the_easiest_cart_pole_a_late_player_lasts_ten_seconds_and_an_idle_one_does_not():
    world = duel("cart-pole")
    assert min(seconds_lasted(world, seed, late_player(world)) for seed in range(20)) > 10
    assert max(idle_seconds(world, 50)) < 10


@pytest.mark.parametrize("name", NAMES)
def test_playing_beats_idling_and_the_storm_wins_in_the_end(name):
    world = duel(name)
    played = [seconds_lasted(world, seed, late_player(world)) for seed in range(7)]
    assert 2 * np.median(idle_seconds(world, 7)) < np.median(played)
    assert 10 < min(played) <= max(played) < 120


@pytest.mark.parametrize("name", NAMES)
def test_both_sides_get_the_same_gusts_and_noise_whatever_they_do(name):
    world = duel(name)
    gusts = [column for column, field in enumerate(world.pose_type._fields) if field.startswith("gust")]
    sides = world.env(7), world.env(7)
    assert sides[0].pose == sides[1].pose
    for _ in range(8):
        rng = []
        for action, env in enumerate(sides):
            env.storm = 0.5
            told = env.step(action).next_state
            rng.append([*np.take(env.pose, gusts), *np.subtract(told, env.pose[: len(told)])])
        assert rng[0] == pytest.approx(rng[1])
        assert rng[0][0] != 0
    assert sides[0].pose != sides[1].pose


def test_a_storm_lifts_the_time_limit():
    env = duel("cart-pole").env()
    env.storm = 0.01
    assert not any(env.step(2).truncated for _ in range(600))


@pytest.mark.parametrize("difficulty", ["Easy", "Medium", "Hard"])
@pytest.mark.parametrize("name", NAMES)
def test_defaults_learn_every_duel(name, difficulty):
    """On a part of the budget. tests/benchmarks/physical_learning.py gives ten seeds all of it."""
    runs = [Run(level_from(data_of(duel(name, difficulty).level)), seed) for seed in range(3)]
    helicopter = 500_000 if difficulty == "Hard" else 250_000
    for run in runs:
        run.advance(helicopter if name == "helicopter" else 150_000)
    assert np.median([greedy_return(run, 10) for run in runs]) >= 0.85 * run.world.best_return
