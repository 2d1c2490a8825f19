import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.support.declare import changed
from agents.support.records import record
from agents.values.step_log import new_step_log
from agents.values.tiles import Bounds, Tiles
from game.files.levels import built_in
from game.files.own_agent import load_method, template
from game.play.training.run import Run
from tests.physical_checks import greedy, greedy_return, trained, value_extremes, value_over_return

# The worst ending, and the best reward ÷ (1 − γ).
POSSIBLE = {"cart-pole": (0, 100), "ball": (-1, 0.1 / 0.03), "helicopter": (0, 20)}


def cart_pole(**settings):
    level = built_in("cart-pole").level
    return level.replace(agent=changed(level.agent, **settings))


def tiles(values):
    bounds, weights = record(Bounds, compiled=False), np.array(values, float)[:, None]
    bounds.lowest, bounds.highest = 0, 10
    return Tiles(weights, np.zeros_like(weights, int), np.arange(1), new_step_log(False), bounds), np.arange(
        len(values)
    )


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ([1, 2, 3], 2, [3, 4, 5]),
        ([10, 9, 2], 2, [10, 10, 7]),
        ([0, 1, 8], -2, [0, 0, 3]),
        ([10, 9, 8], 3, [12, 12, 12]),  # a student may write any number, and reads it back
    ],
)
def test_a_change_goes_to_the_tiles_that_have_room(before, change, after):
    table, state = tiles(before)
    table[state, 0] += change
    assert table.weights[:, 0] == pytest.approx(after)


@given(st.lists(st.floats(-5, 15), min_size=2, max_size=8), st.floats(-20, 20))
def test_q_changes_by_just_what_was_asked(before, change):
    table, state = tiles(before)
    table[state, 0] += change
    assert table[state, 0] == pytest.approx(np.mean(before) + change, abs=1e-7)


@pytest.mark.parametrize(("name", "seeds"), [("cart-pole", 3), ("ball", 2), ("helicopter", 1)])
def test_values_stay_possible_and_end_within_five_percent_of_the_return(name, seeds):
    lowest, highest = POSSIBLE[name]
    for seed in range(seeds):
        run = trained(name, 0, seed)
        for _ in range(20):
            run.advance(run.tuning.budget // 20)
            least, most = value_extremes(run)
            assert lowest - 0.1 * highest <= least <= most <= highest + 1e-6
        assert value_over_return(run) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("method", ["sarsa", "expected-sarsa", "q-lambda", "monte-carlo", "actor-critic"])
def test_no_method_overshoots(method):
    run = Run(cart_pole(name=method))
    for _ in range(5):
        run.advance(20_000)
        least, most = value_extremes(run)
        assert -1e-6 <= least <= most <= 100 + 1e-6


def test_the_template_agent_does_not_overshoot(tmp_path):
    (tmp_path / "mine.py").write_bytes(template())
    run = Run(cart_pole(initial_q=100.0), method=load_method(tmp_path / "mine.py"))
    run.advance(6000)
    least, most = value_extremes(run)
    assert least < 90
    assert most <= 100 + 1e-6


def test_the_update_on_show_adds_up_where_tiles_are_full():
    run = trained("cart-pole", 60_000)
    assert run.estimates().q.max() == pytest.approx(100)
    for _ in range(100):
        run.step()
        shown = run.last[1].update
        error = shown.reward + shown.gamma * shown.future - shown.before
        assert shown.after == pytest.approx(shown.before + shown.alpha * error)


def test_a_new_discount_rescales_the_values_and_keeps_the_policy():
    run = trained("cart-pole", 60_000)
    learned, states = run.estimates().q.copy(), run.world.encode(run.driver.ghosts[:, :4])
    run.edit(cart_pole(gamma=0.9))
    assert run.estimates().q == pytest.approx(learned / 10)
    assert np.array_equal(greedy(run.estimates().q)(states), greedy(learned)(states))
    run.edit(cart_pole())
    assert run.estimates().q == pytest.approx(learned)


def test_with_no_discount_it_still_learns_and_a_discount_brings_the_values_back():
    runs = [Run(cart_pole(gamma=1.0), seed) for seed in range(3)]
    for run in runs:
        run.advance(150_000)
    assert np.median([greedy_return(run, 10) for run in runs]) >= 475
    run.edit(cart_pole(gamma=0.9))
    assert 0 <= run.estimates().q.min() + 1e-6 < run.estimates().q.max() <= 10 + 1e-6


def test_a_table_of_impossible_values_is_mended_by_more_training():
    run = trained("cart-pole", 60_000)
    run.estimates().q[:] *= 1.3
    run.advance(300_000)
    assert value_over_return(run) == pytest.approx(1, abs=0.05)
