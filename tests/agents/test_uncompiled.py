"""Until its machine code is there, a kernel runs as plain Python, and must give the same bits."""

import pickle
import sys

import numpy as np
import pytest

from agents.exact.solution import solve
from agents.support import jit
from agents.support.jit import compiling_in_background, kernel, seconds_uncompiled
from agents.support.signatures import kind_of
from game.files.campaign import built_in_puzzle
from game.files.levels import built_in
from game.files.own_agent import load_method, template
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.showing import Showing
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from tests.method_tools import NOISY, run_of
from tests.uncompiled import EVERY_RULE, ROBOT, bits, check_switch, uncompiled


@pytest.mark.parametrize("settings", EVERY_RULE, ids=lambda settings: " ".join(map(str, settings.values())))
def test_a_method_learns_the_same_before_and_after_its_machine_code_arrives(settings):
    check_switch(lambda: run_of(NOISY, episode_limit=20, **settings), 150)


@pytest.mark.parametrize("name", ["q-learning", "dyna-q"])
def test_so_does_one_with_feasible_actions(name):
    check_switch(lambda: run_of(ROBOT, name, episode_limit=20), 150)


@pytest.mark.parametrize("name", ["cart-pole", "ball", "helicopter"])
def test_so_does_one_in_a_world_with_physics(name):
    check_switch(lambda: Run(built_in(name).level), 130)


def test_machine_code_takes_over_in_the_middle_of_a_call(monkeypatch):
    compiled, switched, episodes = run_of(NOISY), run_of(NOISY), []
    compiled.advance(5000)

    def arriving():
        episodes.append(jit._thread.code)
        if len(episodes) == 3:
            episodes[-1].load()
        jit.switch_point()

    monkeypatch.setattr("game.worlds.finite.driver.switch_point", arriving)
    with uncompiled():
        switched.advance(5000)
    assert len(episodes) == 3
    assert bits(switched) == bits(compiled)


@pytest.mark.parametrize("gamma", [0.9, 1.0])
@pytest.mark.parametrize("name", ["noisy-maze", "recycling-robot"])
def test_the_solver_gives_the_same_digits(name, gamma):
    mdp = world_of(built_in(name).level).problem.mdp

    def solutions():
        return [
            each.tobytes() for policy in (None, mdp.random_policy()) for each in solve(mdp, gamma, policy)
        ]

    with uncompiled():
        plain = solutions()
    assert plain == solutions()


def test_a_puzzle_is_judged_and_shown_with_no_machine_code(monkeypatch):
    attempt = Attempt.begin(built_in_puzzle("spare-the-vase"))
    share = Showing(attempt).verdict.share
    monkeypatch.setattr("game.play.puzzles.showing._UNCOMPILED_SECONDS", 0.01)
    monkeypatch.setattr(jit._Code, "load", None)
    with uncompiled():
        showing = Showing(attempt)
    assert (showing.verdict.share, showing.now().kind) == (share, "practice")


def test_a_students_agent_learns_the_same_and_can_be_ordered_from_another_process(tmp_path):
    (path := tmp_path / "mine.py").write_bytes(template())
    check_switch(lambda: run_of(NOISY, method=load_method(path)), 100)
    kind = kind_of(run_of(NOISY, method=load_method(path)).learner.stepper)
    assert pickle.loads(pickle.dumps(kind)) == kind


@kernel
def total(numbers):
    summed = 0.0
    for number in numbers:
        summed += number
    return summed


def test_another_process_compiles_while_small_jobs_go_on_and_a_large_one_waits(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with compiling_in_background():
        assert total(np.ones(3)) == 3
        before = seconds_uncompiled()
        assert total(np.ones(100_000)) == 100_000
        assert total(np.ones(3)) == 3
        assert seconds_uncompiled() == before > 0
    assert total.prepare(np.ones(3)).stats.cache_hits


def test_it_is_compiled_here_if_no_process_can_be_started(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with compiling_in_background():
        assert total(np.ones(100_000, np.int8)) == 100_000


def test_a_saved_preference_that_would_overflow_is_simply_certain():
    run = run_of(NOISY, "actor-critic")
    run.estimates().q[:, 1] = 1e300
    with uncompiled():
        assert run.step().action == 1
