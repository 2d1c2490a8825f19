import math

import numpy as np
import pytest

from game.play.training.run import Run
from game.worlds.physical.helicopter import TARGET_REACH, HelicopterPose
from tests.physical_checks import greedy, hover_radii, hover_radius, trained, world_named

WORLD = world_named("helicopter")
HOLD, UP = WORLD.actions.index("hold"), WORLD.actions.index("up")


def calm(pose=None, **changes):
    world = world_named("helicopter", gusts=0.0, noise=0.0, **changes)
    env = world.env()
    env.copies.pose[0] = HelicopterPose(*[0.0] * 10)._replace(thrust=world.level.thrust, **pose or {})
    return env


def after(env, seconds, action=HOLD):
    for _ in range(round(10 * seconds)):
        env.step(action)
    return HelicopterPose(*env.pose)


@pytest.fixture(scope="module")
def pilot():
    return trained("helicopter", 1_000_000)


def test_a_thrust_of_its_weight_holds_it_still():
    assert after(calm(mass=2.0, thrust=2 * 9.8), 10)[:6] == pytest.approx([0] * 6, abs=1e-9)


def test_with_no_thrust_or_drag_it_falls_freely():
    pose = after(calm({"y": 3}, thrust=0.0, drag=0.0), 1)
    assert pose.velocity_y == pytest.approx(-9.8)
    assert 3 - pose.y == pytest.approx(9.8 / 2, rel=0.04)


def test_drag_limits_a_climb_to_boost_over_drag():
    assert after(calm(drag=3.0, boost=1.5), 4, UP).velocity_y == pytest.approx(0.5, rel=1e-3)


def test_the_rotor_makes_63_percent_of_a_change_in_its_lag():
    assert after(calm(rotor_lag=0.3), 0.3, UP).thrust == pytest.approx(9.8 + 3 * (1 - 1 / math.e))


def test_left_alone_a_small_tilt_grows_and_carries_it_off():
    pose = after(calm({"tilt": 0.01}), 4)
    assert pose.tilt > 0.03
    assert pose.x > 0.5


@pytest.mark.parametrize(
    ("pose", "reward", "crashed"),
    [
        ({"x": 1}, 1, False),
        ({"x": 2, "y": 0.5, "tilt": 0.5}, 1 - 1.5 / 3, False),
        ({"x": -1}, 0, False),
        ({"y": -3.99, "velocity_y": -1}, 0, True),
    ],
)
def test_the_reward_is_quadratic_in_the_error_and_never_negative(pose, reward, crashed):
    move = calm(pose, target_x=1.0, thrust=0.0, gravity=0.0, stability=0.0).step(HOLD)
    assert (move.reward, move.terminated) == (pytest.approx(reward), crashed)


def test_the_agent_is_told_noisy_estimates():
    envs = [world_named("helicopter", noise=0.2).env(seed) for seed in range(400)]
    errors = np.array([np.subtract(env.observation, env.pose[:6]) for env in envs])
    assert errors.std(axis=0) == pytest.approx([0.2, 0.2, 0.04, 0.2, 0.2, 0.1], rel=0.15)


def test_random_and_idle_policies_stray():
    rng = np.random.default_rng(0)
    for policy in (lambda rows: rng.integers(9, size=len(rows)), lambda rows: HOLD):
        assert (hover_radii(WORLD, policy) <= 2).mean() < 0.05


def test_defaults_hover_within_a_metre(pilot):
    assert hover_radius(pilot) < 1


@pytest.mark.parametrize("corner", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_trained_pilot_follows_its_target_to_a_corner(pilot, corner):
    moved = world_named("helicopter", target_x=corner[0] * TARGET_REACH, target_y=corner[1] * TARGET_REACH)
    assert (hover_radii(moved, greedy(pilot.estimates().q), start_world=WORLD) <= 2).mean() >= 0.95


def test_a_trained_pilot_stays_up_at_either_end_of_every_slider(pilot):
    for changes in [{knob.name: end} for knob in WORLD.level.knobs() for end in knob.slider]:
        world = world_named("helicopter", **changes)
        assert world.flaw() is None
        assert np.isfinite(hover_radii(world, greedy(pilot.estimates().q), 40)).mean() >= 0.75, changes


def test_dragging_the_target_does_not_raise_exploration_but_a_new_mass_does(pilot):
    run = Run.resume(pilot.checkpoint())
    settled = run.settings.epsilon
    run.edit(run.level.with_setting("target_x", 1.5))
    assert run.settings.epsilon == settled
    run.edit(run.level.with_setting("mass", 1.1))
    assert run.settings.epsilon > settled
