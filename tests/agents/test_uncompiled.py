"""Until its machine code is there, a kernel runs as plain Python, and must give the same bits."""

import math
import pickle
import sys
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest

from agents.catalogue import METHODS, PREDICTORS
from agents.exact.solution import solve
from agents.support import jit
from agents.support.jit import compiling_in_background, kernel, seconds_uncompiled, uncompiled_for
from agents.support.signatures import kind_of
from game.files.campaign import built_in_puzzle
from game.files.levels import built_in
from game.files.own_agent import load_method, template
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.showing import Showing
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from tests.method_tools import NOISY, run_of

ROBOT = {
    "world": "mdp",
    "transitions": [
        ["high", "search", "high", 0.7, 2],
        ["high", "search", "low", 0.3, 2],
        ["high", "wait", "high", 1, 1],
        ["low", "recharge", "high", 1, 0],
        ["low", "give up", "off", 1, -3],
    ],
}
EVERY_RULE = [
    *({"name": name} for name in METHODS),
    *({"name": name, "policy": "random"} for name in PREDICTORS),
    {"name": "q-learning", "replay": 2},
    {"name": "dyna-q", "bonus": 0.01},
]


@contextmanager
def uncompiled():
    """As if nothing had been loaded yet, though this process may have."""
    real, before = kernel._code, seconds_uncompiled()

    @cache
    def unloaded(code):
        fresh = jit._Code(code._kernel, code._kind)
        fresh._compile = code.load
        return fresh

    with pytest.MonkeyPatch.context() as patch, uncompiled_for(math.inf):
        patch.setattr(kernel, "_code", lambda self, args: unloaded(real(self, args)))
        yield
    assert seconds_uncompiled() > before


def bits(run):
    arrays = {name: array.tobytes() for name, array in run.checkpoint().arrays.items()}
    return arrays, run.steps, run.episodes, float(run.settings.epsilon), list(run.recent), run.driver.pose


def check_switch(new_run, steps):
    compiled, switched = new_run(), new_run()
    compiled.advance(steps)
    compiled.step()
    with uncompiled():
        switched.advance(steps)
        switched.step()
    assert (bits(switched), switched.last[0]) == (bits(compiled), compiled.last[0])
    for run in (compiled, switched):
        run.advance(20 * steps)
    assert bits(switched) == bits(compiled)


@pytest.mark.parametrize("settings", EVERY_RULE, ids=lambda settings: " ".join(map(str, settings.values())))
@pytest.mark.parametrize("world", [NOISY, ROBOT], ids=["maze", "mdp"])
def test_a_method_learns_the_same_before_and_after_its_machine_code_arrives(world, settings):
    check_switch(lambda: run_of(world, episode_limit=20, **settings), 100)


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
