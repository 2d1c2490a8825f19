"""How quickly and how surely default Q-learning masters each physical world. It takes a few minutes.

Name worlds to run only those: `python -m tests.benchmarks.physical_learning ball`.
"""

import sys
import time

import numpy as np

from game.play.training.run import Run
from tests.physical_checks import (
    greedy,
    greedy_return,
    hover_radii,
    hover_radius,
    trained,
    value_extremes,
    value_over_return,
    world_named,
)


def train_until(name, seed, reached, check_every, give_up):
    """The run, and the seconds of training alone that it took; infinite if it never got there."""
    run, seconds = trained(name, 0, seed), 0.0
    run.prepare()
    while run.steps < give_up:
        began = time.process_time()
        run.advance(check_every)
        seconds += time.process_time() - began
        if reached(run):
            return run, seconds
    return run, np.inf


def cart_pole_to_475(seed):
    return train_until("cart-pole", seed, lambda run: greedy_return(run) >= 475, 5000, 300_000)


def _row(what, figure, target):
    print(f"  {what:<52}{figure:>24}   {target}", flush=True)


def _arrival(runs, seconds, goal, seeds_target, seconds_target):
    _row(f"seeds that reach {goal}", f"{np.isfinite(seconds).sum()} of {len(runs)}", seeds_target)
    steps = [run.steps for run in runs]
    _row("steps to get there: median, most", f"{np.median(steps):,.0f}, {max(steps):,}", "")
    _row(
        "seconds to get there: median, most", f"{np.median(seconds):.3f}, {max(seconds):.3f}", seconds_target
    )


def _scores_after(runs, steps, score):
    for run in runs:
        run.advance(max(steps - run.steps, 0))
    return np.array([score(run) for run in runs])


def cart_pole():
    runs, seconds = zip(*map(cart_pole_to_475, range(20)), strict=True)
    _arrival(runs, seconds, "475 within 300,000 steps", "19", "about 0.1")
    for steps in (runs[0].tuning.budget, 3_000_000):
        scores = _scores_after(runs, steps, greedy_return)
        _row(
            f"seeds at 475 after {steps:,} steps; lowest",
            f"{(scores >= 475).sum()}; {scores.min():.0f}",
            "19",
        )


def ball():
    arrivals = [
        train_until("ball", seed, lambda run: greedy_return(run) >= 95, 25_000, 3e6) for seed in range(10)
    ]
    runs, seconds = zip(*arrivals, strict=True)
    _arrival(runs, seconds, "a mean of 95", "9", "15")
    scores = _scores_after(runs, runs[0].tuning.budget, greedy_return)
    _row("seeds at 95 after the default budget; lowest", f"{(scores >= 95).sum()}; {scores.min():.1f}", "9")


def helicopter():
    arrivals = [
        train_until("helicopter", seed, lambda run: hover_radius(run) <= 2, 50_000, 5e6) for seed in range(10)
    ]
    runs, seconds = zip(*arrivals, strict=True)
    _arrival(runs, seconds, "2 m in 95% of episodes", "9", "15")
    radii = _scores_after(runs, runs[0].tuning.budget, hover_radius)
    _row("metres after the default budget: median, most", f"{np.median(radii):.2f}, {radii.max():.2f}", "2")
    sliders = {knob.name: knob.slider for knob in runs[0].level.knobs()}
    hardest = {name: sliders[name][1] for name in ("rotor_lag", "gusts", "noise")}
    for mass in sliders["mass"]:
        run = Run(runs[0].level.replace(mass=mass, **hardest))
        run.advance(run.tuning.budget)
        flying = np.isfinite(hover_radii(run.world, greedy(run.estimates().q))).mean()
        _row(f"still flying at {mass} kg, with most lag, gusts and noise", f"{flying:.0%}", "")


def values(name):
    ratios, extremes = [], []
    for seed in range(10):
        run = trained(name, 0, seed)
        for _ in range(30):
            run.advance(run.tuning.budget // 30)
            extremes += value_extremes(run)
        ratios.append(value_over_return(run, 100))
    _row("V over the return earned: least, most", f"{min(ratios):.3f}, {max(ratios):.3f}", "0.95 to 1.05")
    possible = "{:.3g} to {:.3g}".format(*run.tuning.possible_values)
    _row("V anywhere on the way: least, most", f"{min(extremes):.3g}, {max(extremes):.3g}", possible)


def duels(name):
    for difficulty, level in world_named(name).duels().items():
        runs = [Run(level, seed) for seed in range(10)]
        shares = _scores_after(runs, runs[0].tuning.budget, greedy_return) / runs[0].world.best_return
        figure = f"{np.median(shares):.2f}, {shares.min():.2f}"
        _row(f"{difficulty} duel, share of the best: median, least", figure, "0.85")


def main(names=()):
    for name, measure in {"cart-pole": cart_pole, "ball": ball, "helicopter": helicopter}.items():
        if name in names or not names:
            print(f"{name:<81}target")
            measure()
            values(name)
            duels(name)


if __name__ == "__main__":
    main(sys.argv[1:])
