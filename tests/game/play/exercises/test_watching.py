import pytest

from agents.exact.solution import solve
from agents.support.errors import InputError
from game.files.levels import built_in
from game.files.own_code import OwnCode
from game.files.solutions import solution_in
from game.play.evaluation.measures import greedy_policy, start_value
from game.play.exercises.watching import PLANNERS
from game.play.planning.player import Planning
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from tests.solutions import RIGHT


def swept(tmp_path, name, level, count):
    (tmp_path / "mine.py").write_text(RIGHT[name][0], "utf-8")
    own = PLANNERS[name](solution_in(OwnCode(tmp_path / "mine.py")))
    sweep = Planning(own.plan, Run(level), own).sweep
    while sweep.sweeps < count and not sweep.converged:
        sweep = sweep.following()
    return sweep


def test_their_evaluation_gives_the_books_figure(tmp_path):
    """Sutton & Barto's figure 4.1, after two sweeps."""
    rules = {"step_reward": -1, "slip": {}, "cells": {"G": {"reward": -1}}, "agent": {"gamma": 1}}
    level = level_from({"map": "GS..\n....\n....\n...G"} | rules)
    values = swept(tmp_path, "policy-evaluation", level, 2).values
    assert values[:4] == pytest.approx([0, -1.75, -2, -2])


@pytest.mark.parametrize("level", ["discount", "recycling-robot"])
def test_their_policy_iteration_ends_on_the_best_values(tmp_path, level):
    sweep = swept(tmp_path, "policy-iteration", built_in(level).level, 60)
    standing = sweep.problem.standing
    assert sweep.converged
    assert sweep.values[standing] == pytest.approx(
        solve(sweep.problem.mdp, sweep.gamma).values[standing], abs=0.01
    )


def test_policy_iteration_is_not_started_without_a_discount(tmp_path):
    with pytest.raises(InputError, match="γ below 1"):
        swept(tmp_path, "policy-iteration", built_in("grid-world").level, 1)


def test_their_linear_weights_find_the_way(tmp_path):
    """Three steps at −0.04, and then the goal."""
    level = level_from({"map": "S.H\n...\n#.G", "slip": {}})
    sweep = swept(tmp_path, "linear-q-learning", level, 40)
    assert start_value(sweep.problem, 1.0, greedy_policy(sweep.estimates)) == pytest.approx(0.88)
