import numpy as np
import pytest
from pytest import approx

from agents.memory.learned_model import draw_outcome
from agents.support.errors import InputError
from game.play.training.run import Run
from tests.method_tools import NOISY, RIGHT, UP, level_of, run_of

START = 8


def chances(model, state, action):
    found, counts = {}, model.saved()["counts"][state, action]
    for outcome, count in enumerate(counts / counts.sum()):
        landing = int(model.saved()["next_state"][state, outcome])
        found[landing] = found.get(landing, 0) + count
    return {landing: chance for landing, chance in found.items() if chance}


def test_the_model_learns_and_draws_the_chances_of_slipping():
    run = run_of(NOISY, "dyna-q", epsilon=1.0, episode_limit=1, random_starts=0.0, planning_steps=0)
    run.advance(400_000)  # enough to overflow a count
    model = run.learner.agent.model
    assert chances(model, START, UP) == approx({4: 0.8, 9: 0.1, 8: 0.1}, abs=0.01)
    plain = model._replace(rng=type("Plain", (), {"position": 1})())
    drawn = [model.next_state[draw_outcome(plain, START, UP)] for _ in range(3000)]
    assert np.bincount(drawn)[[4, 8, 9]] / 3000 == approx([0.8, 0.1, 0.1], abs=0.025)


def test_an_edit_drops_only_the_states_that_it_made_false():
    run = run_of({"map": "S...G", "slip": {}}, "dyna-q")
    run.advance(2000)
    run.edit(level_of({"map": "S..#G", "slip": {}}, name="dyna-q"))
    model = run.learner.agent.model
    assert model.seen[: model.totals.states].tolist() == [0, 1]
    assert chances(model, 1, RIGHT) == {2: 1.0}
    run.advance(2000)
    assert chances(model, 2, RIGHT) == {2: 1.0}


def test_a_model_that_is_never_revised_makes_room_for_new_outcomes():
    run = run_of(NOISY, "lookahead", adapt=False)
    for reward in (-0.1, -0.2, -0.3, -0.4):
        run.edit(level_of(NOISY | {"step_reward": reward}, name="lookahead", adapt=False))
        run.advance(2000)
    model = Run.resume(run.checkpoint()).learner.agent.model
    rewards = model.saved()["reward"][START]
    assert -0.4 in rewards and -0.1 not in rewards


@pytest.mark.parametrize(
    ("name", "value"),
    [("next_state", 12), ("next_state", -1), ("outcomes", 6), ("outcomes", 0), ("counts", 0), ("counts", -1),
     ("tried_at", -1), ("reward", 1e300)],
)  # fmt: skip
def test_a_damaged_model_is_refused(name, value):
    run = run_of(NOISY, "dyna-q")
    run.advance(500)
    trained = run.checkpoint()
    trained.arrays[f"model.{name}"][START] = value
    with pytest.raises(InputError, match="learned model"):
        Run.resume(trained)


def test_a_saved_model_takes_under_64_bytes_a_pair_with_its_tables():
    run = run_of(NOISY, "dyna-q")
    assert sum(array.nbytes for array in run.checkpoint().arrays.values()) < 64 * run.estimates().q.size
