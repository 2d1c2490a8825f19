import gymnasium
import numpy as np
import pytest

from agents.catalogue import Settings
from game.play.training.run import Run
from tests.physical_checks import greedy_return, trained, world_named


def gaps_to_gymnasium(seed, pushes, **changes):
    """The largest difference in each variable, over random pushes from one start."""
    world, theirs = world_named("cart-pole", **changes), gymnasium.make("CartPole-v1").unwrapped
    level, ours = world.level, world.env(seed)
    theirs.reset()
    theirs.state = np.array(ours.observation)
    if changes:
        theirs.masspole, theirs.length = level.pole_mass, level.pole_length / 2
        theirs.total_mass = level.cart_mass + level.pole_mass
        theirs.polemass_length = theirs.masspole * theirs.length
        theirs.gravity, theirs.force_mag = level.gravity, level.force
    gaps = np.zeros(4)
    for action in np.random.default_rng(seed).integers(2, size=pushes).tolist():
        move, (_, reward, terminated, _, _) = ours.step(action), theirs.step(action)
        gaps = np.maximum(gaps, np.abs(move.next_state - theirs.state))
        assert move.reward == reward
        if terminated or move.terminated:
            break
    return gaps


@pytest.mark.parametrize(
    "changes", [{}, {"pole_mass": 1.0, "cart_mass": 0.7, "pole_length": 2.0, "gravity": 5.0, "force": 4.0}]
)
def test_motion_agrees_with_gymnasiums(changes):
    gaps = np.max([gaps_to_gymnasium(seed, 20, **changes) for seed in range(100)], axis=0)
    assert (gaps < [0.002, 0.02, 0.02, 0.1]).all()


def test_starts_and_limits_are_cartpole_v1s():
    world, theirs = world_named("cart-pole"), gymnasium.make("CartPole-v1")
    starts = np.array([world.env(seed).observation for seed in range(300)])
    assert starts.min(axis=0) == pytest.approx([-0.05] * 4, abs=0.002)
    assert starts.max(axis=0) == pytest.approx([0.05] * 4, abs=0.002)
    assert world.episode_limit == world.best_return == theirs.spec.max_episode_steps
    assert world.level.position_limit == theirs.unwrapped.x_threshold
    assert world.level.angle_limit == pytest.approx(theirs.unwrapped.theta_threshold_radians)


@pytest.mark.parametrize(
    ("state", "ends"), [((2.39, 1, 0, 0), True), ((2.3, 1, 0.19, 0), False), ((0, 0, -0.2, -1), True)]
)
def test_passing_either_limit_ends_the_episode(state, ends):
    env = world_named("cart-pole").env()
    env.copies.pose[0, :4] = state
    assert env.step(0).terminated == ends


def test_with_no_key_the_cart_coasts_only_if_it_can():
    world = world_named("cart-pole", coast=True)
    env = world.env()
    env.copies.pose[0, :4] = 0, 1, 0, 0
    assert env.step(world.steer(0, 0)).next_state == pytest.approx((0.02, 1, 0, 0))
    assert world_named("cart-pole").steer(0, 0) is None


@pytest.mark.parametrize("seed", range(2))
def test_defaults_reach_475_and_keep_it(seed):
    run = trained("cart-pole", 0, seed)
    assert greedy_return(run) < 40
    for _ in range(2):
        run.advance(150_000)
        assert greedy_return(run) >= 475


def test_defaults_learn_the_longest_pole():
    """About one seed in five ends below 425, so a median needs this many."""
    runs = [Run(world_named("cart-pole", pole_length=6.0).level, seed) for seed in range(9)]
    for run in runs:
        run.advance(run.tuning.budget)
    assert np.median([greedy_return(run, 20) for run in runs]) >= 425


def test_in_real_time_the_shown_cart_falls_at_first_and_balances_after_twenty_seconds():
    runs = [Run(world_named("cart-pole").level, seed) for seed in range(5)]
    falls = np.array([[run.step().terminated for _ in range(30 * 50)] for run in runs])
    early = falls[:, : 5 * 50].sum(axis=1)
    assert early.all()
    assert np.median(early) >= 3
    assert np.median(falls[:, 20 * 50 :].sum(axis=1)) == 0


@pytest.mark.parametrize(("gamma", "hope"), [(None, 50), (0.9, 5)])
def test_q_starts_at_half_the_worth_of_never_falling(gamma, hope):
    assert (Run(world_named("cart-pole", agent=Settings(gamma=gamma)).level).estimates().q == hope).all()
