"""MDPs that are no maze: ragged actions, many outcomes, and chances of their own in every state."""

import itertools

import numpy as np
import pytest

from agents.exact.backup import sweep
from agents.exact.evaluation import policy_values
from agents.exact.mdp import mdp_of
from agents.exact.optimal import optimal_values
from agents.exact.solution import solve
from agents.support.errors import InputError
from agents.support.random_streams import Purpose, stream
from game.worlds.catalogue import world_of
from tests.random_mazes import scattered_maze


def random_rows(seed, states, actions, most_outcomes):
    """The last state has no action. Every action may end, so γ = 1 has an answer too."""
    random, rows = np.random.default_rng(seed), []
    for state in range(states - 1):
        for action in random.permutation(actions)[: random.integers(1, actions + 1)]:
            for index, chance in enumerate(random.dirichlet(np.ones(random.integers(1, most_outcomes + 1)))):
                rows.append((state, action, random.integers(states), chance, random.normal(), index == 0))
    return [rows[index] for index in random.permutation(len(rows))]


def dense(rows, states, actions, gamma):
    """γP by state, action and next state, and R by state and action."""
    step, reward = np.zeros((states, actions, states)), np.zeros((states, actions))
    for state, action, landing, chance, paid, ended in rows:
        step[state, action, landing] += gamma * chance * (not ended)
        reward[state, action] += chance * paid
    return step, reward


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
@pytest.mark.parametrize("seed", range(8))
def test_the_optimum_is_the_best_of_all_policies(seed, gamma):
    rows, states = random_rows(seed, 5, 3, 12), np.arange(5)
    step, reward = dense(rows, 5, 3, gamma)
    choices = [sorted({row[1] for row in rows if row[0] == state}) or [0] for state in states]
    every = [
        np.linalg.solve(np.eye(5) - step[states, taken], reward[states, taken])
        for taken in itertools.product(*choices)
    ]
    solution = solve(mdp := mdp_of(rows, 5, 3), gamma)
    assert solution.values == pytest.approx(np.max(every, axis=0), abs=1e-10)
    assert sweep(mdp, gamma, solution.values) == pytest.approx(solution.values, abs=1e-10)
    assert (np.isfinite(solution.q) == mdp.feasible).all()


def test_hundreds_of_actions_and_the_random_policy_satisfy_their_equations():
    rows = random_rows(0, 12, 300, 4)
    mdp, (step, reward) = mdp_of(rows, 12, 300), dense(rows, 12, 300, 0.95)
    best, policy = optimal_values(mdp, 0.95), mdp.random_policy()
    assert best[:-1] == pytest.approx(np.where(mdp.feasible, reward + step @ best, -np.inf).max(axis=1)[:-1])
    values = policy_values(mdp, 0.95, policy)
    assert values == pytest.approx((policy * (reward + step @ values)).sum(axis=1))


def test_the_gamblers_chances_are_the_books():
    """Sutton & Barto, example 4.3: with heads at 0.4, staking everything from 50 wins 0.4 of the time."""
    rows = [
        (capital, stake, capital + sign * stake, chance, capital + sign * stake == 100, False)
        for capital in range(1, 100)
        for stake in range(1, min(capital, 100 - capital) + 1)
        for sign, chance in ((1, 0.4), (-1, 0.6))
    ]
    assert optimal_values(mdp_of(rows, 101, 51), 1)[[0, 25, 50, 75]] == pytest.approx([0, 0.16, 0.4, 0.64])


@pytest.mark.parametrize("gamma", [0.3, 0.99, 1])
def test_a_maze_written_out_row_by_row_has_the_same_solution(gamma):
    maze = world_of(scattered_maze(30, 1)).mdp
    rows = [
        (state, action, landing, chance, reward, ended)
        for state, action in np.ndindex(maze.feasible.shape)
        for chance, landing, reward, ended in maze.outcomes(state, action)
    ]
    ours, theirs = solve(maze, gamma), solve(mdp_of(rows, maze.states, 4), gamma)
    assert theirs.values == pytest.approx(ours.values, rel=1e-10)
    assert np.array_equal(*(each.q == each.q.max(axis=1, keepdims=True) for each in (ours, theirs)))


def test_outcomes_are_drawn_by_their_chances():
    mdp = mdp_of([(0, 0, 0, chance, 0, False) for chance in (0.2, 0, 0.7, 0.1, 0)], 1, 1)
    rng = stream(0, Purpose.WORLD, compiled=False)
    drawn = np.bincount([mdp.draw(0, 0, rng) for _ in range(5000)], minlength=5)
    assert drawn / 5000 == pytest.approx([0.2, 0, 0.7, 0.1, 0], abs=0.02) and not drawn[[1, 4]].any()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((0, 0, 0, 0.9, 0, 0), "add up to 0.9"),
        ((0, 0, 2, 1, 0, 0), "among 2 states"),
        ((0, 0, -1, 1, 0, 0), "from 0"),
    ],
)
def test_rows_that_are_no_mdp_are_refused(row, cause):
    with pytest.raises(InputError, match=cause):
        mdp_of([row], 2, 1)


def test_arrays_that_do_not_fit_never_reach_a_kernel():
    mdp = mdp_of([(0, 0, 1, 1, 0, False)], 2, 1)
    with pytest.raises(InputError, match="numbered from 0 to 1"):
        optimal_values(mdp._replace(next_state=mdp.next_state + 5), 0.9)
    with pytest.raises(InputError, match="each of its outcomes"):
        optimal_values(mdp._replace(reward=np.zeros(0)), 0.9)
    with pytest.raises(InputError, match="shape"):
        policy_values(mdp, 0.9, np.ones((9, 9)))
    for damaged in (
        {"probability": np.zeros(0)},
        {"layout": mdp.layout._replace(start=mdp.layout.start + 99)},
    ):
        with pytest.raises(InputError, match="layout does not fit"):
            optimal_values(mdp._replace(**damaged), 0.9)
    for gamma in (2, np.nan):
        with pytest.raises(InputError, match="γ must be from 0 to 1"):
            optimal_values(mdp, gamma)
