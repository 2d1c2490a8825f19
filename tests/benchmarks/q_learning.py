"""Q-learning's steps a second beside mdplib's C++ loop. Needs the `peers` dependency group."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from game.play.training.run import Run
from tests.random_mazes import scattered_maze

STEPS, TARGET = 10_000_000, 2
SEEDS = (101, 102, 103)


def peer_of(rows, states, actions):
    """From rows of state, action, next state, probability and reward."""
    from mdp import MDP

    lines = ["sn,a,sn1,prob,reward", *(",".join(map(str, row)) for row in rows)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "transitions.csv"
        path.write_text("\n".join(lines) + "\n")
        return MDP(list(range(states)), list(range(actions)), None, None, False, str(path))


def peer_problem(maze):
    """mdplib has no episodes, so an ending leads back to the start. Walls are left out."""
    model, cells = maze.moves, np.flatnonzero(maze.grid.standing)
    landing = np.searchsorted(cells, np.where(model.ended, maze.grid.starts[0], model.next_state))
    rows = (
        (state, action, landing[cell, move], chances[move], model.reward[cell, move])
        for state, cell in enumerate(cells)
        for action, chances in enumerate(model.probability)
        # Likeliest first, which suits its linear search.
        for move in np.argsort(-chances)[: np.count_nonzero(chances)]
    )
    return peer_of(rows, len(cells), 4)


def rate(work):
    start = time.process_time()
    work()
    return STEPS / (time.process_time() - start) / 1e6


def best_rates(level, problem):
    """The best of a few turns each. Both start from an empty table and lower ε from 1 to 0.1."""
    ours = theirs = 0
    for turn in range(3):
        run = Run(level, turn)
        run.prepare()
        ours = max(ours, rate(partial(run.advance, STEPS)))
        peer = partial(problem.QLearning, run.gamma, 0.1, 0.1, s0=0, max_iter=STEPS, verbose=False, seed=turn)
        theirs = max(theirs, rate(peer))
    return ours, theirs


def main():
    print("maze      seed  ours M/s  mdplib M/s  ratio  target")
    for side in (8, 100):
        for seed in SEEDS:
            level = scattered_maze(side, seed)
            ours, theirs = best_rates(level, peer_problem(Run(level).world))
            print(f"{f'{side}×{side}':8} {seed:5} {ours:9.1f} {theirs:11.1f} {ours / theirs:6.2f} {TARGET:7}")


if __name__ == "__main__":
    main()
