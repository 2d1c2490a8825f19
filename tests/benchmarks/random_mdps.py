"""The exact solver beside quantecon on random MDPs, in CPU time. Needs the `peers` dependency group."""

from functools import partial

import numpy as np

from agents.exact.optimal import optimal_values
from agents.exact.solution import solve
from tests.benchmarks.solver import timed
from tests.random_mdps import random_mdp

GAMMA, TOLERANCE, TARGET = 0.99, 1e-6, 2
SIZES = (1000, 20, 10), (5000, 200, 2), (100_000, 8, 5)  # states, actions, outcomes
SEEDS = (101, 102, 103)


def peer_problem(mdp):
    """Building it, with its expected rewards, is not timed."""
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    first = np.append(mdp.layout.start, len(mdp.reward))
    transitions = csr_matrix((mdp.probability, mdp.next_state, first), (len(first) - 1, mdp.states))
    return DiscreteDP(mdp.expected(mdp.reward).ravel(), transitions, GAMMA, *np.nonzero(mdp.feasible))


def compare(size, seed):
    """The best times of ours to the peer's tolerance, ours with every digit and Q, and the peer's."""
    mdp = random_mdp(seed, *size)
    works = (
        partial(optimal_values, mdp, GAMMA, TOLERANCE),
        partial(solve, mdp, GAMMA),
        partial(peer_problem(mdp).solve, "mpi", epsilon=TOLERANCE, k=20),
    )
    rounds = [[timed(work) for work in works] for _ in range(5)]
    (_, values), (_, exact), (_, theirs) = rounds[-1]
    gap = max(np.abs(exact.values - other).max() for other in (values, theirs.v))
    assert gap < TOLERANCE, f"the values differ by {gap}"
    return [1e3 * min(each[index][0] for each in rounds) for index in range(len(works))]


def main():
    print("states × actions × outcomes  seed  quantecon ms  ours ms  ratio  target  exact with Q, ms  ratio")
    for size in SIZES:
        for seed in SEEDS:
            ours, exact, theirs = compare(size, seed)
            near = f"{theirs:13.1f} {ours:8.1f} {theirs / ours:6.1f} {TARGET:7}"
            print(f"{' × '.join(map(str, size)):27} {seed:5} {near} {exact:17.1f} {theirs / exact:6.1f}")


if __name__ == "__main__":
    main()
