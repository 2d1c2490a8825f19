"""The exact solver beside quantecon's modified policy iteration. Needs the `peers` dependency group."""

import time
from functools import partial

import numpy as np

from agents.exact.optimal import optimal_values
from game.worlds.catalogue import world_of
from tests.random_mazes import scattered_maze

GAMMA, TOLERANCE, TARGET = 0.99, 1e-6, 4
SEEDS = (101, 102, 103)


def peer_problem(maze):
    """Walls are left out, one absorbing state is the end, and building it is not timed."""
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    model, cells = maze.moves, np.flatnonzero(maze.grid.standing)
    end = len(cells)
    landing = np.where(model.ended[cells], end, np.searchsorted(cells, model.next_state[cells]))
    chances = np.append(np.tile(model.probability.ravel(), end), 1)
    pairs = np.append(np.arange(4 * end).repeat(5), 4 * end)
    transitions = csr_matrix((chances, (pairs, np.append(landing.repeat(4, axis=0), end))))
    transitions.eliminate_zeros()
    rewards = np.append(model.reward[cells] @ model.probability.T, 0)
    return DiscreteDP(rewards, transitions, GAMMA, *np.divmod(np.arange(4 * end + 1), 4)), cells


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def compare(side, seed):
    maze = world_of(scattered_maze(side, seed))
    problem, cells = peer_problem(maze)
    ours = partial(optimal_values, maze.mdp, GAMMA, TOLERANCE)
    theirs = partial(problem.solve, "mpi", epsilon=TOLERANCE, k=20, max_iter=10_000)
    our_best = their_best = np.inf
    for _ in range(4):
        (our_time, values), (their_time, result) = timed(ours), timed(theirs)
        our_best, their_best = min(our_best, our_time), min(their_best, their_time)
    gap = np.abs(values[cells] - result.v[:-1]).max()
    assert gap < 2 * TOLERANCE, f"the values differ by {gap}"
    return our_best, their_best, gap


def main():
    print("maze      seed  ours ms  quantecon ms  ratio  target  largest gap")
    for side in (100, 300):
        for seed in SEEDS:
            ours, theirs, gap = compare(side, seed)
            figures = f"{1e3 * ours:8.1f} {1e3 * theirs:13.1f} {theirs / ours:6.1f} {TARGET:7} {gap:12.1e}"
            print(f"{side}×{side} {seed:6} {figures}")


if __name__ == "__main__":
    main()
