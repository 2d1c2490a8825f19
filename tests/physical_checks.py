"""Measures of a physical world's learning, shared by the tests and the benchmarks."""

import gymnasium
import numpy as np

from agents.support.random_streams import Purpose, stream
from game.files.levels import built_in
from game.play.evaluation.measures import greedy_returns
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.physical.fleet import Fleet


def world_named(name, **changes):
    return world_of(built_in(name).level.replace(**changes))


def trained(name, steps, seed=0):
    run = Run(built_in(name).level, seed)
    run.advance(steps)
    return run


def greedy_return(run, episodes=100):
    return greedy_returns(run.world, run.estimates(), episodes, run.seed).mean()


def value_over_return(run, episodes=16):
    """Mean V along greedy episodes, over the mean discounted return that followed those states.

    A time limit is not an ending, so the episodes run on until the rest is worth under 1%.
    """
    world, estimates = run.world, run.estimates()
    fleet, policy = Fleet(world, episodes, stream(run.seed, Purpose.EVALUATION)), greedy(run.estimates().q)
    running, values, rewards, counted = np.ones(episodes, bool), [], [], []
    for step in range(world.episode_limit + round(5 / (1 - run.gamma))):
        counted.append(running & (step < world.episode_limit))
        values.append(estimates.at(fleet.tick.upcoming).values())
        fleet.copies.action[:] = policy(fleet.tick.upcoming)
        fleet.step(limit=10**9)
        rewards.append(fleet.copies.reward * running)
        running &= ~fleet.copies.terminated
    returns = np.array(rewards)
    for step in reversed(range(len(returns) - 1)):
        returns[step] += run.gamma * returns[step + 1]
    return np.mean(values, where=counted) / np.mean(returns, where=counted)


def value_extremes(run):
    """The lowest and highest V among states drawn from everywhere that a value map can show."""
    low, high = np.transpose(run.world.ranges)
    states = np.random.default_rng(0).uniform(low, high, (1000, len(low)))
    values = run.estimates().at(run.world.encode(states)).values()
    return values.min(), values.max()


def greedy(q):
    return lambda rows: q[rows].sum(axis=1).argmax(axis=1)


def hover_radii(world, policy, episodes=200, start_world=None):
    """How far each helicopter strays from its target between seconds 5 and 20: infinite after a crash."""
    fleet = Fleet(start_world or world, episodes, stream(0, Purpose.EVALUATION))
    fleet.change_world(world)
    target, radii = (world.level.target_x, world.level.target_y), np.zeros(episodes)
    for step in range(1, 201):
        fleet.copies.action[:] = policy(fleet.tick.upcoming)
        fleet.step(limit=1000)
        if step >= 50:
            radii = np.maximum(radii, np.hypot(*(fleet.copies.pose[:, :2] - target).T))
        radii[fleet.copies.terminated] = np.inf
    return radii


def hover_radius(run):
    """The radius that 95% of greedy episodes keep within."""
    return np.quantile(hover_radii(run.world, greedy(run.estimates().q)), 0.95, method="higher")


def gymnasium_return(act, episodes):
    """The mean return of a policy in Gymnasium's own CartPole-v1."""
    env, total = gymnasium.make("CartPole-v1"), 0.0
    for seed in range(episodes):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(act(observation))
            total, over = total + reward, terminated or truncated
    return total / episodes
