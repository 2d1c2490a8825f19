import subprocess
import sys

import numpy as np
import pytest

from agents.support.declare import changed
from game.files.levels import built_in
from game.play.evaluation.measures import greedy_returns
from game.play.training.run import Run
from game.worlds.episodes import LENGTH, RETURN
from tests.physical_checks import trained

CART_POLE = built_in("cart-pole").level


def with_agent(**settings):
    return CART_POLE.replace(agent=changed(CART_POLE.agent, **settings))


def test_building_a_run_and_playing_an_env_compile_nothing():
    script = (
        "import sys; from game.files.levels import built_in; from game.play.training.run import Run;"
        "run = Run(built_in('helicopter').level); run.actor(); run.world.env().step(0);"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-W", "error", "-c", script]).returncode == 0


def test_a_watched_step_is_one_tick_and_reports_the_shown_lane():
    run = trained("cart-pole", 640)
    state, before = run.driver.observation, run.estimates().q.copy()
    move = run.step()
    rows = run.world.encode(np.array([state]))[0]
    assert run.steps == 640 + run.world.lanes
    assert (move.state, move.next_state) == (state, run.driver.pose[:4])
    assert run.last[1].update.before == pytest.approx(before[rows, move.action].mean())


def test_the_shown_cart_is_seen_fallen_and_restarts_by_the_levels_rule():
    run, falls = Run(with_agent(random_starts=1)), 0
    while falls < 5:
        if run.step(1).terminated:
            falls += 1
            assert abs(run.driver.pose[2]) > CART_POLE.angle_limit
            assert np.abs(run.step(1).state).max() <= 0.05


@pytest.mark.parametrize(("share", "low", "high"), [(0, 1, 1), (0.5, 0.35, 0.65), (1, 0, 0.03)])
def test_only_episodes_begun_by_the_levels_rule_reach_the_curve(share, low, high):
    run, logged = Run(with_agent(random_starts=share, epsilon=1)), []
    run.on_episodes = logged.extend
    run.advance(episodes=1000)
    assert low <= len(logged) / 1000 <= high
    assert all(episode[RETURN] == episode[LENGTH] for episode in logged)


def test_an_edit_changes_the_physics_without_restarting_the_episode():
    plain, edited = trained("cart-pole", 192), trained("cart-pole", 192)
    edited.edit(CART_POLE.with_setting("force", 20))
    old, new = plain.step(1), edited.step(1)
    assert new.state == old.state
    assert edited.actor().steps == 4
    assert new.next_state[1] - new.state[1] == pytest.approx(2 * (old.next_state[1] - old.state[1]), rel=0.03)


@pytest.mark.parametrize(("name", "speed"), [("cart-pole", 3), ("ball", 4), ("helicopter", 3)])
def test_a_shove_moves_the_shown_lane_alone(name, speed):
    plain, shoved = trained(name, 0), trained(name, 0)
    shoved.driver.shove(1, 0)
    assert shoved.step(0).next_state[speed] > plain.step(0).next_state[speed] + 0.5
    assert len(plain.driver.ghosts) == 8
    assert shoved.driver.ghosts[:, :2] == pytest.approx(plain.driver.ghosts[:, :2], abs=0.1)


def test_an_edit_that_leaves_the_physics_alone_leaves_the_run_alone():
    run = trained("cart-pole", 3000)
    run.edit(CART_POLE.replace(title="Mine"))
    run.advance(3000)
    plain = trained("cart-pole", 6000)
    assert run.driver.pose == plain.driver.pose
    assert np.array_equal(run.estimates().q, plain.estimates().q)


def test_evaluation_leaves_training_alone():
    run = trained("cart-pole", 3000)
    returns = greedy_returns(run.world, run.estimates(), 10, seed=1)
    assert np.array_equal(returns, greedy_returns(run.world, run.estimates(), 10, seed=1))
    run.advance(3000)
    assert np.array_equal(run.estimates().q, trained("cart-pole", 6000).estimates().q)
