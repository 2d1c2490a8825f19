"""Each method's speed beside Q-learning's, its cost in a larger maze, and `compare` as a whole command."""

import subprocess
import sys
import time
from pathlib import Path

from agents.support.declare import changed
from game.play.training.run import Run
from game.worlds.finite.maze.generators import generate

ONE_STEP = ("sarsa", "expected-sarsa", "double-q", "actor-critic")
MANY_UPDATES = ("q-lambda", "monte-carlo", "dyna-q", "lookahead")
SIDES = (10, 30, 100, 300)
COMPARE = "compare cliff --agents q-learning sarsa --seeds 100 --episodes 500"


def nanoseconds(names, side, steps):
    """The cost of a step for each method: the best of five turns, after one to warm up."""
    level = generate("scattered", side, side, seed=0)
    runs = {name: Run(level.replace(agent=changed(level.agent, name=name, epsilon=0.1))) for name in names}
    times = {name: [] for name in names}
    for _ in range(6):
        for name, run in runs.items():
            began = time.process_time()
            run.advance(steps)
            times[name].append((time.process_time() - began) / steps * 1e9)
    return {name: min(taken[1:]) for name, taken in times.items()}


def compare_seconds():
    command = [sys.executable, str(Path(__file__).parents[2] / "main.py"), *COMPARE.split()]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    print("One-step methods, 30×30   ns a step   speed against Q-learning")
    costs = nanoseconds(("q-learning", *ONE_STEP), 30, 3_000_000)
    for name, cost in costs.items():
        print(f"{name:24} {cost:10.1f}   {costs['q-learning'] / cost:.2f}")

    print(f"\n{'ns a step, by side':18}", *(f"{side:7}" for side in SIDES), "  (target: no growth)")
    by_side = [nanoseconds(("q-learning", *MANY_UPDATES), side, 300_000) for side in SIDES]
    for name in by_side[0]:
        print(f"{name:18}", *(f"{costs[name]:7.0f}" for costs in by_side))

    print(f"\nqarcade {COMPARE}\n{min(compare_seconds() for _ in range(3)):.2f} s (target: under 3 s)")


if __name__ == "__main__":
    main()
