"""Q-learning's steps a second on random MDPs beside mdplib's C++ loop. Needs the `peers` dependency group."""

import numpy as np

from game.play.training.run import Run
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import Columns, transitions_of
from tests.benchmarks.q_learning import SEEDS, TARGET, best_rates, peer_of
from tests.random_mdps import random_columns

SIZES = (100, 4, 3), (1000, 20, 10), (100, 200, 5), (100_000, 8, 5)  # states, actions, outcomes


def compare(size, seed):
    columns = random_columns(seed, *size)
    state, action, _, probability, _ = columns
    names = [list(map(str, range(count))) for count in size[:2]]
    level = TableLevel(transitions=transitions_of(*names, Columns(*columns, np.zeros(len(state), bool))))
    # Likeliest first, which suits its linear search.
    order = np.lexsort((-probability, action, state))
    rows = zip(*(column[order].tolist() for column in columns), strict=True)
    return best_rates(level, peer_of(rows, *Run(level).world.mdp.feasible.shape))


def main():
    print("states × actions × outcomes  seed  ours M/s  mdplib M/s  ratio  target")
    for size in SIZES:
        for seed in SEEDS:
            ours, theirs = compare(size, seed)
            rates = f"{ours:9.1f} {theirs:11.1f} {ours / theirs:6.2f} {TARGET:7}"
            print(f"{' × '.join(map(str, size)):27} {seed:5} {rates}", flush=True)


if __name__ == "__main__":
    main()
