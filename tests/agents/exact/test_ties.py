"""Values and best actions at any scale of reward and distance."""

from fractions import Fraction

import numpy as np
import pytest

from agents.exact.solution import solve
from game.worlds.catalogue import level_from, world_of

RIGHT_ONLY = [False, True, False, False]
SLIPS = [{}, {"left": 0.1, "right": 0.1}, {"left": 1 / 3, "right": 1 / 3}, {"back": 0.2, "stay": 0.1}]


def maze_of(map, **rules):
    return world_of(level_from({"map": map, "slip": {}, "step_reward": 0} | rules))


def best_of(solution):
    return solution.q == solution.q.max(axis=1, keepdims=True)


def random_rows(seed, rows, columns):
    cells = np.random.default_rng(seed).choice(list("......#H"), (rows, columns))
    return ["".join(row) for row in cells]


@pytest.mark.parametrize("step_reward", [0, -0.04, -1e6])
@pytest.mark.parametrize(("length", "gamma"), [(31, 0.5), (400, 0.9), (1023, 0.5), (1023, 0.01)])
def test_only_the_way_to_a_far_goal_is_best(length, gamma, step_reward):
    solution = solve(maze_of("S" + "." * (length - 1) + "G", step_reward=step_reward).mdp, gamma)
    assert best_of(solution)[:length].tolist() == [RIGHT_ONLY] * length
    kept = gamma ** np.arange(length)[::-1]
    expected = kept + step_reward * (1 - kept) / (1 - gamma)
    assert solution.values[:length] == pytest.approx(expected, rel=1e-11, abs=1e-300)


def test_a_far_goal_is_worth_twice_as_much_by_going_than_by_waiting():
    q = solve(maze_of("S" + "." * 30 + "G").mdp, 0.5).q
    assert q[0].tolist() == [2.0**-31, 2.0**-30, 2.0**-31, 2.0**-31]


def test_a_pit_next_door_does_not_drown_a_faint_goal():
    solution = solve(maze_of("S" + "." * 699 + "G\n" + "H" * 701).mdp, 0.1)
    assert best_of(solution)[:700].tolist() == [RIGHT_ONLY] * 700


def test_the_random_policy_is_also_improved_toward_a_far_goal():
    mdp = maze_of("S" + "." * 999 + "G", step_reward=-0.04).mdp
    solution = solve(mdp, 0.5, np.full((1001, 4), 0.25))
    assert best_of(solution)[:1000].tolist() == [RIGHT_ONLY] * 1000


@pytest.mark.parametrize("gamma", [0.3, 0.99, 1])
@pytest.mark.parametrize("slip", SLIPS)
def test_scaling_every_reward_scales_the_values_and_keeps_the_best_actions(slip, gamma):
    rows = random_rows(3, 9, 9)
    text = "\n".join(["S" + rows[0][1:], *rows[1:-1], rows[-1][:-1] + "G"])

    def scaled(by):
        cells = {"G": {"reward": by}, "H": {"reward": -by}}
        return solve(maze_of(text, slip=slip, step_reward=-0.04 * by, cells=cells).mdp, gamma)

    plain = scaled(1.0)
    for by in (1e-200, 1e-8, 1e9):
        assert scaled(by).values / by == pytest.approx(plain.values, rel=1e-10, abs=1e-12)
        assert (best_of(scaled(by)) == best_of(plain)).all()


@pytest.mark.parametrize("gamma", [0.2, 0.9, 0.999, 1])
@pytest.mark.parametrize("step_reward", [0, -0.04])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_mirrored_maze_has_mirrored_ties(slip, step_reward, gamma):
    for seed in range(3):
        halves = random_rows(seed, 40, 7)
        text = "\n".join(half + ("." if row else "G") + half[::-1] for row, half in enumerate(halves))
        solution = solve(maze_of(text, slip=slip, step_reward=step_reward).mdp, gamma)
        best = best_of(solution).reshape(40, 15, 4)
        assert (best == best[:, ::-1, [0, 3, 2, 1]]).all()


@pytest.mark.parametrize("seed", range(4))
def test_best_actions_are_those_of_exact_fractions(seed):
    rows = random_rows(seed, 3, 60)
    text = "\n".join([rows[0], "." * 59 + "G", rows[2]])
    maze, gamma = maze_of(text, step_reward=-1 / 32), Fraction(1, 4)
    moves = [
        list(zip(map(Fraction, rewards[:4]), landings, endings, strict=False))
        for rewards, landings, endings in zip(
            maze.moves.reward.tolist(), maze.moves.next_state.tolist(), maze.moves.ended.tolist(), strict=True
        )
    ]
    values, earlier = [Fraction(-1, 32) / (1 - gamma)] * len(moves), None
    while values != earlier:
        q = [[reward + (0 if ended else gamma * values[to]) for reward, to, ended in row] for row in moves]
        earlier, values = values, list(map(max, q))
    assert best_of(solve(maze.mdp, 0.25)).tolist() == [[each == max(row) for each in row] for row in q]


@pytest.mark.parametrize("random", [False, True])
@pytest.mark.parametrize(("gamma", "step_reward"), [(0.01, -0.04), (0.5, 0.04), (0.9, -0.04), (0.9, -1e6)])
def test_a_vast_map_solved_from_afar_gives_the_same_values_and_ties(gamma, step_reward, random, monkeypatch):
    text = "\n".join(
        half + ("." if row else "G") + half[::-1] for row, half in enumerate(random_rows(0, 9, 7))
    )
    mdp = maze_of(text + "\n..............." * 80, slip=SLIPS[1], step_reward=step_reward).mdp
    policy = mdp.random_policy() if random else None
    twice = solve(mdp, gamma, policy)
    monkeypatch.setattr("agents.exact.solution._is_vast", lambda *_: True)
    once = solve(mdp, gamma, policy)
    assert once.values == pytest.approx(twice.values, rel=1e-12, abs=0)
    assert np.allclose(once.q, twice.q, rtol=1e-12, atol=0)
    assert (best_of(once) == best_of(twice)).all()
