"""Defaults come near the optimum, and a run that does not says so."""

from pathlib import Path

import numpy as np
import pytest

from agents.catalogue import METHODS
from game.files.levels import built_in, open_file
from game.files.own_agent import load_method, template
from game.play.coach.advice import Trouble
from game.play.coach.assessment import assess
from game.play.coach.symptoms import counts_of
from game.play.evaluation.measures import optimal_share, optimum
from game.play.planning.sweeps import first_sweep
from game.play.training.run import Run
from tests.course import dragged
from tests.random_mazes import with_rewards_times

LEVELS = Path(__file__).parents[3] / "fixtures" / "levels"


def level_named(name):
    return open_file(LEVELS / name).level if "." in name else built_in(name).level


def assessed(level, method=None, seed=0, **length):
    run = Run(level, seed, method and METHODS[method])
    since = counts_of(run)
    run.advance(**length or {"steps": run.tuning.budget})
    return assess(run, since)


@pytest.mark.parametrize(
    ("method", "name", "seeds", "allowed_loss"),
    [
        ("actor-critic", "two-ways-round", 10, 0.03),
        ("actor-critic", "huge-rewards.toml", 3, 3e4),
        ("monte-carlo", "discount", 5, 1e-9),
        ("monte-carlo", "perfect-21.txt", 3, 0.03),
        ("dyna-q", "shortcut", 10, 1e-9),
    ],
)
def test_defaults_come_near_the_optimum(method, name, seeds, allowed_loss):
    for seed in range(seeds):
        found = assessed(level_named(name), method, seed)
        assert found.greedy >= found.optimal - allowed_loss and found.advice is None


def test_sarsa_always_crosses_the_cliff_in_its_lesson():
    assert {assessed(level_named("cliff-sarsa"), seed=seed).greedy for seed in range(10)} <= {-15, -17}


def test_the_budget_of_a_students_agent_is_enough_for_the_templates_rule(tmp_path):
    (path := tmp_path / "mine.py").write_bytes(template())
    level = level_named("perfect-41.txt")
    steps = Run(level, method=load_method(path)).tuning.budget
    for seed in range(5):
        found = assessed(level, "q-learning", seed, steps=steps)
        assert found.greedy > found.optimal - 0.03


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("factor", [2.0**-30, 2.0**20])
def test_no_method_minds_the_scale_of_rewards(method, factor):
    found = assessed(with_rewards_times(level_named("noisy-maze"), factor), method)
    assert found.greedy / factor == pytest.approx(0.705, abs=0.02)  # Russell & Norvig's 4×3 world


@pytest.mark.parametrize(
    ("name", "method", "settings", "length", "trouble"),
    [
        (
            "far-goal.txt",
            None,
            {"random_starts": 0.0, "epsilon": 1.0},
            {"episodes": 5000},
            Trouble.NEVER_REACHED,
        ),
        ("two-ways-round", None, {}, {"steps": 500}, Trouble.TOO_FEW_STEPS),
        ("discount", None, {"alpha": 0.0, "initial_q": "random"}, {}, Trouble.UNEXPLAINED),
        ("shortcut", None, {"bonus": 0.05}, {}, Trouble.CURIOUS),
        ("cliff", "actor-critic", {}, {}, Trouble.CAUTIOUS),
        ("replay", "monte-carlo", {"alpha": 0.9}, {}, Trouble.ALPHA_TOO_HIGH),
        ("cart-pole", None, {}, {"steps": 640}, Trouble.TOO_FEW_STEPS),
        ("cart-pole", None, {"alpha": 0.0}, {}, Trouble.UNEXPLAINED),
        ("heavy-helicopter.toml", None, {}, {"steps": 640}, Trouble.IMPOSSIBLE),
    ],
)
def test_a_run_that_ends_well_short_is_told_so(name, method, settings, length, trouble):
    assert assessed(dragged(level_named(name), **settings), method, **length).advice.trouble is trouble


def test_a_greedy_policy_that_may_never_end_is_told_how_often():
    run = Run(level_named("cliff"))
    since = counts_of(run)
    run.advance(run.tuning.budget)
    run.estimates().q[run.world.grid.starts[0]] = [
        0,
        -1,
        -1,
        0,
    ]  # up and the wall tie, and up leads back down
    run.estimates().q[run.world.grid.number((2, 0))] = [-1, -1, 0, -1]
    assert "goes round in circles in 100% of episodes" in assess(run, since).advice.sentence


@pytest.mark.parametrize("name", ["corridor.toml", "tiny-reward.toml"])
def test_optimal_moves_count_only_the_way_to_a_faint_goal(name):
    run = Run(level_named(name))
    exact = optimum(run.world, run.gamma).q
    run.estimates().q[:, 3] = 1.0
    assert optimal_share(run.world, run.estimates(), exact) == 0
    run.estimates().q[:, 1] = 2.0
    assert optimal_share(run.world, run.estimates(), exact) == 1


@pytest.mark.parametrize("plan", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize(("name", "start_value"), [("corridor.toml", 0.5**30), ("tiny-reward.toml", 0.99e-8)])
def test_planning_converges_only_once_a_faint_goal_has_reached_the_start(plan, name, start_value):
    run = Run(level_named(name))
    sweep = first_sweep(plan, run.world.problem, run.gamma, run.estimates())
    while not sweep.converged:
        sweep = sweep.following()
    assert sweep.values[0] == pytest.approx(start_value, rel=1e-9, abs=0)
    assert np.flatnonzero(sweep.estimates.greedy(0)).tolist() == [1]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_losing_much_of_a_small_optimum_counts_though_the_rewards_are_huge(seed):
    found = assessed(level_named("huge-rewards.toml"), seed=seed, steps=15_000)
    assert (found.advice is not None) == (found.greedy < found.optimal - 1e4)


def test_an_agent_that_explores_all_it_can_is_not_told_to_explore_more():
    advice = assessed(dragged("cliff", epsilon=1.0), steps=100).advice
    assert (advice.trouble, advice.remedy) == (Trouble.NEVER_REACHED, "give it more steps")


def test_sarsa_that_has_stopped_exploring_is_told_so():
    run = Run(level_named("cliff-sarsa"))
    run.advance(run.tuning.budget)
    run.edit(dragged(run.level, epsilon=0.0))
    since = counts_of(run)
    run.advance(run.tuning.budget)
    assert "ε at 0" in assess(run, since).advice.sentence
