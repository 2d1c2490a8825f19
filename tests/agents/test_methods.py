"""What every method owes the game."""

import numpy as np
import pytest
from pytest import approx

from agents.catalogue import METHODS
from agents.support.errors import InputError
from game.files.saved_agents import load_agent, save_agent
from game.play.evaluation.measures import greedy_return, optimum
from game.play.training.run import Run
from game.worlds.finite.maze.generators import generate
from tests.method_tools import CLIFF, NOISY, greedy_steps, run_of, tables_of_returns

each_method = pytest.mark.parametrize("name", METHODS)


def same_arrays(one, other):
    ours, theirs = one.checkpoint().arrays, other.checkpoint().arrays
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[key], theirs[key]) for key in ours)


@each_method
def test_the_update_on_show_is_the_change_in_the_table(name):
    run = run_of(NOISY, name, planning_steps=0, horizon=1, n_steps=1)
    tables, checked = tables_of_returns(run), 0
    for _ in range(400):
        earlier, policy = [table.copy() for table in tables], run.estimates().q.copy()
        move = run.step()
        moved = [(now != was).any(axis=1) for now, was in zip(tables, earlier, strict=True)]
        changed = np.flatnonzero(np.any(moved, axis=0) | (run.estimates().q != policy).any(axis=1))
        assert set(changed) <= set(run.touched_rows())
        if not (shown := run.last[1].update):
            assert not len(changed)
            continue
        entry = run.world.grid.number(move.state), 0 if run.method.stochastic else move.action
        assert shown.before in [table[entry] for table in earlier]
        target = shown.reward + shown.gamma * shown.future
        assert shown.after == approx(shown.before + shown.alpha * (target - shown.before))
        # Simulated again after a bump, or visited earlier in the episode: a visit sets V and 4 preferences.
        again = name == "reinforce" and np.count_nonzero(run.touched_rows() == entry[0]) > 5
        if not (again or any(path[0] == entry[0] for path in run.last[1].paths)):
            pairs = zip(earlier, tables, strict=True)
            assert (shown.before, shown.after) in [(was[entry], now[entry]) for was, now in pairs]
            checked += 1
    assert checked > 10


@each_method
def test_the_result_does_not_depend_on_splitting(name):
    whole, split = run_of(NOISY, name), run_of(NOISY, name)
    whole.advance(500)
    for steps in (1, 7, 190, 298):
        split.advance(steps)
        split.step()
    assert same_arrays(whole, split)


@each_method
def test_a_saved_agent_keeps_all_that_it_learned(name, tmp_path):
    run = run_of(NOISY, name)
    run.advance(2000)
    save_agent(tmp_path / "a.agent", run.checkpoint())
    loaded = load_agent(tmp_path / "a.agent")
    assert loaded.method.name == name and same_arrays(run, loaded)
    loaded.advance(100)
    assert not same_arrays(run, loaded)


@each_method
def test_defaults_cross_the_cliff(name):
    run = run_of(CLIFF, name, gamma=1)
    run.advance(run.tuning.budget)
    assert greedy_steps(run) in (13, 15, 17)  # along the edge, or one or two rows clear of it


@each_method
def test_defaults_learn_a_slippery_maze(name):
    level = generate("scattered", 14, 14, seed=1)
    run = Run(level, method=METHODS[name])
    run.advance(run.tuning.budget)
    best = optimum(run.world, run.gamma).start_value
    assert greedy_return(run.world, run.estimates(), run.gamma, 0) > best - 0.03


@pytest.mark.parametrize("name", [name for name in METHODS if not METHODS[name].needs_finite])
def test_defaults_balance_the_pole(name):
    run = run_of({"world": "cart-pole"}, name)
    run.advance(run.tuning.budget)
    assert greedy_return(run.world, run.estimates(), run.gamma, 0, episodes=20) >= 475


@pytest.mark.parametrize("name", ["dyna-q", "lookahead"])
def test_planning_declines_continuous_states_with_the_reason(name):
    with pytest.raises(InputError, match="cannot run on ball: its model counts"):
        run_of({"world": "ball"}, name)


def test_monte_carlo_learns_from_an_episode_longer_than_its_memory():
    run = run_of({"map": "S.#G"}, "monte-carlo", episode_limit=10**8, gamma=0.5, alpha=1.0)
    run.advance(70_000)
    assert run.episodes == 0 and run.estimates().q[0] == approx([-0.08] * 4)  # −0.04 / (1 − 0.5)


@pytest.mark.parametrize("name", ["q-lambda", "dyna-q", "lookahead"])
def test_updates_in_a_step_are_bounded_in_a_big_maze(name):
    run = Run(generate("scattered", 120, 120, seed=0), method=METHODS[name])
    run.settings.epsilon = 0.0
    run.advance(20_000)
    run.step()
    assert 1 <= len(run.touched_rows()) <= 42  # 0.8 ** 42 is under the faintest trace
