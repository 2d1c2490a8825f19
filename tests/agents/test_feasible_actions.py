"""Agents in MDPs whose states offer different actions. Rules run uncompiled, which is quicker here."""

import numpy as np
import pytest
from pytest import approx

from agents.catalogue import METHODS
from game.files.levels import open_level
from game.files.own_agent import AgentError, load_method, template
from game.files.saved_agents import load_agent, save_agent
from game.play.evaluation.measures import greedy_return, optimum
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from qarcade.gym import load_policy
from tests.method_tools import level_of, run_of
from tests.uncompiled import uncompiled

# Everything costs, so an infeasible action's first value of 0 would beat all the others.
TOLLS = [
    ["home", "road", "town", 1, -1],
    ["home", "boat", "end", 0.5, -2],
    ["home", "boat", "end", 0.5, -6],
    ["town", "walk", "end", 1, -1],
    ["town", "taxi", "end", 1, -5],
    ["town", "back", "home", 1, -1],
]


def table(rows):
    return {"world": "mdp", "transitions": rows}


def entry(run, state, action):
    return run.world.state_numbers[state], run.world.actions.index(action)


@pytest.mark.parametrize("name", METHODS)
@uncompiled()
def test_every_method_learns_with_feasible_actions_alone_and_keeps_them_when_saved(name, tmp_path):
    run = run_of(table(TOLLS), name, gamma=1)
    run.advance(1500)
    learned, feasible = run.estimates(), run.world.mdp.feasible
    assert np.array_equal(learned.visits > 0, feasible) and np.array_equal(np.isfinite(learned.q), feasible)
    assert greedy_return(run.world, learned, 1, 0) == approx(-1.5)  # −2 from home, and −1 from town
    assert learned.values()[run.world.state_numbers["end"]] == 0
    save_agent(path := tmp_path / "a.agent", run.checkpoint())
    assert np.array_equal(load_agent(path).estimates().q, learned.q)
    state, action = entry(run, "town", "walk")
    assert load_policy(path)(state) == action


@uncompiled()
def test_expected_sarsa_averages_over_the_feasible_actions():
    run = run_of(table(TOLLS) | {"start": "home"}, "expected-sarsa", gamma=1, alpha=1, epsilon=0.3)
    for action, value in (("walk", -1), ("taxi", -5), ("back", -3)):
        run.estimates().q[entry(run, "town", action)] = value
    run.step(entry(run, "home", "road")[1])
    assert run.estimates().q[entry(run, "home", "road")] == approx(-1 + 0.7 * -1 + 0.3 * -3)


def test_among_hundreds_of_actions_remembering_the_best_changes_no_result():
    """Each call of `advance` forgets the best actions, so single steps search every row anew."""
    random = np.random.default_rng(0)
    rows = [
        [state, int(action), int(random.integers(4)), 0.5, int(random.integers(-2, 2))]
        for state in range(4)
        for action in random.permutation(300)[: 300 >> 2 * state]
        for _ in range(2)
    ]
    whole, split = (run_of(table(rows), gamma=0.5, alpha=0.5, epsilon=0.2) for _ in range(2))
    whole.advance(5000)
    for _ in range(5000):
        split.advance(1)
    assert np.array_equal(whole.estimates().q, split.estimates().q)
    assert not whole.estimates().visits[~whole.world.mdp.feasible].any()


@pytest.mark.parametrize(("name", "settings"), [("q-learning", {"replay": 4}), ("sarsa", {}), ("dyna-q", {})])
@uncompiled()
def test_an_edit_moves_an_action_from_one_state_to_another(name, settings):
    run = run_of(table(TOLLS), name, gamma=1, adapt=False, epsilon=0.3, **settings)
    run.advance(300)
    moved = [["home", *row[1:]] if row[1] == "walk" else row for row in TOLLS]
    run.edit(level_of(table(moved) | {"states": ["home", "town", "end"]}).replace(agent=run.level.agent))
    assert run.estimates().q[entry(run, "home", "walk")] == 0
    run.advance(600)
    assert run.estimates().q[entry(run, "town", "walk")] == -np.inf
    assert run.estimates().q[entry(run, "home", "walk")] == approx(-1, abs=0.01)


def test_a_students_agent_is_told_the_feasible_actions_and_held_to_them(tmp_path):
    source = template().decode().replace("self.q = q ", "q[:] = 5; self.q = q ")
    (path := tmp_path / "mine.py").write_text(source, "utf-8")
    run = run_of(table(TOLLS), method=load_method(path), gamma=1)
    run.advance(1000)
    assert greedy_return(run.world, run.estimates(), 1, 0) == approx(-1.5)
    path.write_text(source.replace("self.q.actions(state)", "range(5)"), "utf-8")
    with pytest.raises(AgentError, match=r"not feasible in state \d; choose from self.q.actions"):
        Run(run.level, method=load_method(path)).advance(100)


def test_default_q_learning_comes_within_two_percent_on_taxi():
    level = open_level("gym:Taxi-v4").level
    best = optimum(world_of(level), 0.99).start_value
    for seed in range(3):
        run = Run(level, seed)
        run.advance(run.tuning.budget)
        assert greedy_return(run.world, run.estimates(), run.gamma, 0) == approx(best, rel=0.02)
