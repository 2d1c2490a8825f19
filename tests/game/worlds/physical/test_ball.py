import math

import numpy as np
import pytest

from game.play.evaluation.measures import computed_estimates, greedy_returns
from game.worlds.physical.ball import BallPose
from tests.physical_checks import greedy_return, trained, world_named

WORLD = world_named("ball")
HOLD = WORLD.actions.index("hold")


def env_at(**values):
    env = WORLD.env()
    env.copies.pose[0] = BallPose(*[0.0] * 8)._replace(**values)
    return env


def test_the_ball_accelerates_as_a_rolling_sphere():
    env = env_at(tilt_x=0.2, tilt_y=-0.1)
    for _ in range(10):
        env.step(HOLD)
    pose, acceleration = BallPose(*env.pose), 5 / 7 * 9.8 * np.sin([0.2, -0.1])
    assert (pose.velocity_x, pose.velocity_y) == pytest.approx(acceleration)
    assert (pose.x, pose.y) == pytest.approx(acceleration / 2, rel=0.04)


def test_an_action_tilts_two_degrees_up_to_the_limit():
    env, action = env_at(), WORLD.actions.index("down-right")
    tilts = [np.degrees(env.step(action).next_state[:2]) for _ in range(12)]
    assert tilts[0] == pytest.approx([2, -2])
    assert tilts[-1] == pytest.approx([20, -20])


def test_staying_on_pays_a_tenth_and_dropping_costs_one():
    env = env_at(y=2.35, velocity_y=1)
    moves = env.step(HOLD), env.step(HOLD)
    assert [(move.reward, move.terminated) for move in moves] == [(0.1, False), (-1, True)]
    assert (WORLD.episode_limit, WORLD.best_return) == (1000, 100)


def test_it_starts_at_rest_with_a_random_tilt_and_place():
    reach = np.abs([WORLD.env(seed).observation for seed in range(200)]).max(axis=0)
    assert reach == pytest.approx([math.radians(10)] * 2 + [1.5] * 2 + [0] * 2, rel=0.05)


def test_random_and_idle_policies_drop_it():
    q = np.zeros((WORLD.shape.rows, 9))
    assert greedy_returns(WORLD, computed_estimates(q)).mean() < 5  # every action ties
    q[:, HOLD] = 1
    assert greedy_returns(WORLD, computed_estimates(q)).mean() < 5


def test_defaults_reach_95():
    assert greedy_return(trained("ball", 200_000)) >= 95
