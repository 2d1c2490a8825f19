"""How soon default Q-learning comes within 2% of the fewest expected steps, on slippery mazes."""

import time

from game.play.training.run import Run
from tests.random_mazes import SHORTEST_PATH, perfect_maze, scattered_maze, shortfall

CHECKS, WITHIN = 24, 0.02
SEEDS = (101, 102, 103)
MAZES = ((scattered_maze, 30, 10_000_000), (scattered_maze, 100, 120_000_000), (perfect_maze, 51, None))


def learn(run, steps):
    """The steps and seconds after which every check passed, or None, and the last shortfall."""
    run.prepare()
    seconds, settled = 0.0, None
    for _ in range(CHECKS):
        start = time.process_time()
        run.advance(steps // CHECKS)
        seconds += time.process_time() - start
        short = shortfall(run)
        settled = (settled or (run.steps, seconds)) if short < WITHIN else None
    return settled, short


def main():
    print("maze                seed  M steps  target  seconds  short at target")
    for maze, side, target in MAZES:
        for seed in SEEDS:
            run = Run(maze(side, seed, **SHORTEST_PATH), seed)
            allowed = target or run.tuning.budget
            settled, short = learn(run, allowed)
            steps, seconds = settled or (float("inf"), float("inf"))
            name = f"{maze.__name__} {side}"
            print(f"{name:19} {seed:4} {steps / 1e6:8.1f} {allowed / 1e6:7.0f} {seconds:8.2f} {short:16.2%}")


if __name__ == "__main__":
    main()
