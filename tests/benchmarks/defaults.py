"""Every method's defaults, on every built-in level and on mazes that they were not tuned to.

It fails if any run ends well short while the coach says nothing. Names of levels or methods narrow it.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from agents.catalogue import METHODS
from agents.support.declare import changed
from game.files.levels import built_in, built_in_names
from game.play.coach.assessment import assess
from game.play.coach.symptoms import counts_of
from game.play.evaluation.measures import chance_of, computed_estimates, greedy_policy, optimum
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.finite.maze.generators import generate
from tests.random_mazes import with_rewards_times

SEEDS = range(10)
# Each seed gets a maze of its own: kind, side, and a factor on every reward.
UNSEEN = {
    "perfect 21×21": ("perfect", 21, 1),
    "perfect 41×41": ("perfect", 41, 1),
    "braided 25×25 × 1e6": ("braided", 25, 1e6),
    "rooms 24×24": ("rooms", 24, 1),
    "scattered 10×10 × 1e-8": ("scattered", 10, 1e-8),
    "scattered 20×20": ("scattered", 20, 1),
}


def level_for(name, seed):
    if name not in UNSEEN:
        return built_in(name).level
    kind, side, factor = UNSEEN[name]
    return with_rewards_times(generate(kind, side, side, 9000 + seed), factor)


def is_short(run, greedy):
    """By a measure other than the coach's: 5% of the map's largest value, or half the chance of the goal."""
    best = optimum(run.world, run.gamma)
    if best is None:
        return greedy < 0.75 * run.world.best_return
    maze = run.world
    ours, theirs = (
        chance_of(maze, greedy_policy(estimates), maze.goal_outcomes(), None)
        for estimates in (run.estimates(), computed_estimates(best.q))
    )
    largest = np.abs(best.q.max(axis=1)[maze.practice_starts]).max()
    return greedy < best.start_value - 0.05 * largest or ours < theirs / 2


def outcome(name, method, seed):
    level = level_for(name, seed)
    run = Run(level.replace(agent=changed(level.agent, name=method)), seed)
    since = counts_of(run)
    run.advance(run.tuning.budget)
    found = assess(run, since)
    return bool(is_short(run, found.greedy)), found.advice and found.advice.trouble.name.lower()


def main(chosen):
    # A level with a policy of its own is for prediction, and has no optimum to fall short of.
    levels = [name for name in (*built_in_names(), *UNSEEN) if not level_for(name, 0).agent.policy]
    names = [name for name in levels if name in chosen] or levels
    methods = [name for name in METHODS if name in chosen] or METHODS
    runs = short = silent = 0
    print(f"{'level':24}{'method':16}short  silent  the coach's causes")
    with ProcessPoolExecutor() as pool:
        for name in names:
            for method in methods:
                if METHODS[method].needs_finite and not world_of(level_for(name, 0)).problem:
                    continue
                found = list(pool.map(outcome, [name] * len(SEEDS), [method] * len(SEEDS), SEEDS))
                failed, causes = (
                    [cause for fell, cause in found if fell],
                    {cause for _, cause in found if cause},
                )
                runs, short, silent = runs + len(found), short + len(failed), silent + failed.count(None)
                if failed or causes:
                    row = f"{name:24}{method:16}{len(failed):5}{failed.count(None):8}"
                    print(row, "", *sorted(causes), flush=True)
    print(f"{runs:,} runs: {short} ended well short, {silent} of them in silence")
    return int(silent > 0)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
