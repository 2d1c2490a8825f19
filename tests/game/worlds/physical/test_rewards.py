import gymnasium
import numpy as np
import pytest
from pytest import approx

from agents.support.errors import InputError
from agents.support.random_streams import Purpose, stream
from game.play.coach.coach import advice_on
from game.play.training.run import Run
from game.worlds.physical.fleet import Fleet
from tests.physical_checks import greedy, greedy_return, world_named


def rewards_until_the_end(world, action):
    env, moves = world.env(0), []
    while not (moves and moves[-1][0].terminated):
        moves.append((env.step(action), env.pose))
    return [move.reward for move, _ in moves], [pose for _, pose in moves]


def trained(world, steps, seed=0):
    run = Run(world.level, seed)
    run.advance(steps)
    return run


def test_gymnasium_keywords_give_a_cart_pole_that_pays_only_for_falling():
    env = gymnasium.make("qarcade.gym:Qarcade-v0", level="cart-pole", step_reward=0, fall_reward=np.int64(-1))
    env.reset(seed=0)
    steps = [env.step(0)]
    while not steps[-1][2]:
        steps.append(env.step(0))
    assert [step[1] for step in steps] == [0] * (len(steps) - 1) + [-1]
    with pytest.raises(InputError, match="did you mean fall_reward"):
        gymnasium.make("qarcade.gym:Qarcade-v0", level="ball", fall_rewards=-1)


@pytest.mark.parametrize(
    ("name", "far"),
    [
        ("cart-pole", lambda pose: abs(pose[0]) / 2.4),
        ("ball", lambda pose: np.hypot(pose[2], pose[3]) / 2.5),
        ("helicopter", lambda pose: (pose[0] ** 2 + pose[1] ** 2 + pose[2] ** 2) / 3),
    ],
)
def test_each_term_is_paid_as_documented(name, far):
    rewards, poses = rewards_until_the_end(
        world_named(name, step_reward=3, distance_cost=2, fall_reward=-7), 0
    )
    steps = [3 - 2 * min(far(pose), 1) for pose in poses]
    assert rewards == approx([*steps[:-1], -7 + steps[-1] * (name == "cart-pole")])


@pytest.mark.parametrize(
    ("name", "terms", "possible", "best"),
    [
        ("cart-pole", {}, (0, 100), 500),
        ("cart-pole", {"step_reward": 0, "fall_reward": -1}, (-1, 0), 0),
        ("ball", {"step_reward": -0.3, "fall_reward": 5}, (-10, 5), 5),
        ("ball", {"step_reward": 0.3, "fall_reward": 5}, (5, 10), 999 * 0.3 + 5),
    ],
)
def test_the_bounds_follow_the_terms(name, terms, possible, best):
    world = world_named(name, **terms)
    assert (world.tuning.possible_values, world.best_return) == (approx(possible), approx(best))
    assert possible[0] < world.tuning.initial_q < possible[1]


def test_scaling_every_reward_scales_what_is_learned():
    usual, scaled = (trained(world_named("ball", step_reward=0.1 * k, fall_reward=-k), 300) for k in (1, 64))
    assert scaled.estimates().q == approx(64 * usual.estimates().q)


def test_a_run_survives_terms_that_pay_nothing_at_all():
    run = trained(world := world_named("ball"), 1000)
    for level in (world.level.replace(step_reward=0, fall_reward=0), world.level):
        run.edit(level)
        assert np.isfinite(run.estimates().q).all()


def test_defaults_balance_when_only_falling_is_paid():
    world = world_named("cart-pole", step_reward=0, fall_reward=-1)
    assert np.median([greedy_return(trained(world, 200_000, seed), 10) for seed in range(3)]) >= -0.1


def test_defaults_park_at_the_flag():
    world, places = world_named("cart-pole", target_x=-1.2, distance_cost=1), []
    for seed in range(3):
        run = trained(world, 200_000, seed)
        fleet, policy = Fleet(world, 8, stream(seed, Purpose.EVALUATION)), greedy(run.estimates().q)
        for _ in range(400):
            fleet.copies.action[:] = policy(fleet.tick.upcoming)
            fleet.step(500)
        places += fleet.copies.pose[:, 0].tolist()
    assert np.median(places) == approx(-1.2, abs=0.55)


def test_the_coach_says_when_crashing_pays():
    run = trained(world_named("helicopter", step_reward=-1), 64)
    assert advice_on(run, None, -20, (0, 0, 0)).facts == (
        "Crashing on purpose pays: it is worth 0, but staying up even at best is worth −20"
    )
    assert world_named("helicopter", step_reward=-1, fall_reward=-60).flaw() is None


def test_the_coach_says_when_a_dear_crash_drowns_the_other_rewards():
    run = trained(world_named("helicopter", fall_reward=-1000), 64)
    run.driver.log.totals.steps = run.tuning.budget
    assert advice_on(run, None, 60, (0, 0, 0)).sentence == (
        "Crashing costs 1,000, which drowns the 20 that its steps are worth: raise Fall reward to −100."
    )
    assert advice_on(run, None, 180, (0, 0, 0)) is None
    assert world_named("helicopter", fall_reward=-100).obstacle() is None
