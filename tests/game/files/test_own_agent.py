import re
import sys
from pathlib import Path

import numpy as np
import pytest

from agents.catalogue import METHODS
from agents.support.errors import InputError
from game.api.settings import with_method
from game.cli import main
from game.files.own_agent import AgentError, load_method, reload, template, watcher_for
from game.files.saved_agents import load_agent, save_agent
from game.play.evaluation.measures import greedy_return
from game.play.training.run import Run
from tests.method_tools import CLIFF, NOISY, RIGHT, greedy_steps, level_of, run_of

TUTORIAL = (Path(__file__).parents[3] / "docs" / "your-own-agent.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)
POLE = {"world": "cart-pole"}
SKELETON = """import random, sys, numpy as np
class Mine:
    def __init__(self, q, settings):
        self.q = q; {init}
    def act(self, state):
        return {act}
    def learn(self, state, action, reward, next_state, terminated, truncated):
        {learn}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.py"


def write(path, init="pass", act="0", learn="pass"):
    path.write_text(SKELETON.format(init=init, act=act, learn=learn))
    return path


def test_the_tutorial_shows_the_template():
    assert EXAMPLES[0].splitlines() == template().decode().splitlines()


@pytest.mark.parametrize(("example", "routes"), [(0, (13,)), (1, (15, 17))])
def test_the_tutorials_agents_learn_the_cliff(path, example, routes):
    path.write_text(EXAMPLES[example], "utf-8")
    run = run_of(CLIFF, method=load_method(path), gamma=1, epsilon=0.1)
    run.advance(25_000)
    assert greedy_steps(run) in routes


def test_the_template_learns_to_balance_the_pole(path):
    path.write_bytes(template())
    run = run_of(POLE, method=load_method(path))
    run.advance(25_000)
    assert greedy_return(run.world, run.estimates(), run.gamma, 0, episodes=20) > 100  # 22 at random


@pytest.mark.parametrize("world", [NOISY, POLE])
def test_a_write_reaches_the_table_and_is_listed_as_touched(path, world):
    once = "if not hasattr(Mine, 'done'): self.q[next_state][1] = Mine.done = 7.0"
    run = run_of(world, method=load_method(write(path, learn=once)))
    before = run.estimates().q.copy()
    move = run.step()
    assert set(np.flatnonzero((run.estimates().q != before).any(axis=1))) == set(run.touched_rows())
    assert run.estimates().at(run.world.encode(np.array([move.next_state]))).q[0, 1] == pytest.approx(7)


def test_tiles_are_read_afresh_after_a_write_and_a_slice_is_a_copy(path):
    learn = "q = self.q; q[state, :][0] = 9; assert q[state, 0] != 9; q[state, 1] = 3; q[next_state][1] = 4"
    run = run_of(POLE, method=load_method(write(path, learn=f"{learn}; assert q[next_state, 1] > 3.99")))
    run.advance(128)


@pytest.mark.parametrize("world", [NOISY, POLE])
def test_a_copy_of_the_table_is_the_students_own(path, world):
    init = "self.settings = settings; import pickle; assert pickle.loads(pickle.dumps(settings)).gamma == 0.5"
    learn = "self.q[state, 0] = 1; twin = __import__('copy').deepcopy(self).q; twin[state, 0] = 2"
    checks = "assert self.q[state, 0] < 1.01 and twin[state, 0] > 1.99"
    run_of(world, method=load_method(write(path, init=init, learn=f"{learn}; {checks}")), gamma=0.5).advance(
        2
    )


def test_numpy_habits_work_on_a_maze_table(path):
    learn = "row = self.q[state].copy(); row[0] = -np.inf; assert type(row.max()) is np.float64; self.q += 1"
    run = run_of(NOISY, method=load_method(write(path, learn=learn)))
    run.advance(3)
    assert (run.estimates().q == 3).all()


@pytest.mark.parametrize("act", ["random.randrange(4)", "np.random.randint(4)", "self.dice.integers(4)"])
def test_runs_that_take_turns_are_repeatable(path, act):
    method = load_method(write(path, init="self.dice = np.random.default_rng()", act=act))
    runs = [run_of(CLIFF, seed=seed, method=method) for seed in (1, 1, 2)]
    first, again, other = zip(*([run.step().action for run in runs] for _ in range(30)), strict=True)
    assert first == again != other


@pytest.mark.parametrize("world", [NOISY, POLE])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"learn": "1 / 0"}, "line 8: ZeroDivisionError"),
        ({"learn": "sys.exit()"}, "line 8: SystemExit"),
        ({"learn": "self.q[state][action] += float('nan')"}, "line 8: .*finite"),
        ({"learn": "self.q[state, action] = np.inf"}, "line 8: .*finite"),
        ({"learn": "self.q = {}"}, "line 7: self.q must stay"),
        ({"act": "np.argmax([])"}, "line 6: ValueError"),
        ({"act": "4"}, "line 5: act must return .* not 4"),
        ({"act": "-1"}, "line 5: act must return"),
        ({"act": "None"}, "line 5: act must return"),
    ],
)
def test_a_fault_names_its_line_and_a_reload_mends_it(path, world, fault, message):
    run = run_of(world, method=load_method(write(path, **fault)))
    with pytest.raises(AgentError, match=f"mine.py: {message}"):
        run.advance(10)
    write(path)
    reload(run)
    run.advance(10)
    run.step()
    assert run.steps >= 11 and np.isfinite(run.estimates().q).all()


def test_an_agent_gets_plain_numbers_and_keeps_a_setting_that_it_assigns(path):
    init = "self.settings = settings; settings.epsilon = 0.75; self.seen = Mine.seen = []"
    facts = "state, action, reward, terminated, (s := self.settings).epsilon, s.alpha, s.gamma, s.n_steps"
    write(path, init=init, learn=f"self.seen.append(({facts}))")
    run = run_of(CLIFF, method=load_method(path), gamma=0.5, alpha=0.25, epsilon=0.1, n_steps=3)
    run.advance(1)
    (seen,) = sys.modules["own_agent_file"].Mine.seen
    assert repr(seen) == "(36, 0, -1.0, False, 0.75, 0.25, 0.5, 3)" and run.settings.epsilon == 0.1


@pytest.mark.parametrize("world", [NOISY, POLE])
def test_the_template_learns_the_same_before_its_loop_is_compiled(path, world, monkeypatch):
    path.write_bytes(template())
    runs = [run_of(world, method=load_method(path)) for _ in range(2)]
    for run in runs:
        run.advance(192)
        run.step()
        monkeypatch.setattr("agents.support.jit._Code.postponed", lambda code: True)
    assert np.array_equal(*(run.estimates().q for run in runs)) and runs[0].estimates().q.any()
    assert np.array_equal(*(run.touched_rows() for run in runs))


def test_nan_from_whole_table_arithmetic_is_caught(path):
    run = run_of(NOISY, method=load_method(write(path, learn="self.q += np.nan")))
    with pytest.raises(AgentError, match="line 7: Q must stay a finite"):
        run.step()
    assert np.isfinite(run.estimates().q).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [("\ndef (:", "line 2: SyntaxError"), ("\n\nimport nowhere", "line 3: ModuleNotFound"),
     ("x = 1", "needs a class"), ("raise SystemExit(3)", "line 1: SystemExit"), ("\0", ".*null bytes")],
)  # fmt: skip
def test_a_file_that_cannot_start_is_refused(path, text, message):
    path.write_text(text)
    with pytest.raises(AgentError, match=f"mine.py: {message}"):
        run_of(NOISY, method=load_method(path))


def test_saving_reloads_the_code_and_keeps_the_table(path):
    method = load_method(write(path, learn="self.q[state, action] = 5"))
    run, watcher = run_of(NOISY, method=method), watcher_for(method)
    run.advance(5)
    learned = run.estimates().q.copy()
    assert not watcher.changed() and watcher_for(METHODS["sarsa"]) is None
    path.unlink()
    assert not watcher.changed()
    write(path, init="q[:] = 9", act="1")
    assert watcher.changed() and not watcher.changed()
    reload(run)
    assert run.step().action == RIGHT and np.array_equal(run.estimates().q, learned)
    write(path, act="(")
    with pytest.raises(AgentError):
        reload(run)
    assert run.step().action == run_of(NOISY, method=method).step().action == RIGHT


def test_a_saved_own_agent_names_no_code(path, tmp_path):
    path.write_bytes(template())
    level, method = with_method(level_of(NOISY, name="dyna-q"), str(path), print)
    run = Run(level, method=method)
    run.advance(300)
    save_agent(saved := tmp_path / "a.agent", run.checkpoint())
    assert b"mine" not in saved.read_bytes()
    for loaded in (load_agent(saved), load_agent(saved, method=method)):
        assert np.array_equal(loaded.estimates().q, run.estimates().q) and run.estimates().q.any()
    with pytest.raises(InputError, match="no agent called"):
        level_of(NOISY, name=str(path))


def test_the_template_command_never_replaces_a_file(path, capsys):
    assert main(["template", str(path)]) == 0 and path.read_bytes() == template()
    path.write_text("my work")
    assert main(["template", str(path)]) == 2 and path.read_text() == "my work"
    assert "already exists" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["helper", "game", "agents", "tools.deep"])
def test_a_file_beside_the_agent_is_imported_watched_and_hides_nothing_of_ours(path, name):
    helper = path.parent / f"{name.replace('.', '/')}.py"
    helper.parent.mkdir(exist_ok=True)
    helper.write_text("from moves import FIRST\nMOVE = FIRST + 0")
    (path.parent / "moves.py").write_text("FIRST = 1")
    (path.parent / "random.py").write_text("1 / 0")
    ours = sys.modules["game"], sys.modules["agents"], list(sys.path)
    method = load_method(write(path, init=f"import {name}; self.move = {name}.MOVE", act="self.move"))
    run, watcher = run_of(CLIFF, method=method), watcher_for(method)
    assert run.step().action == 1 and not watcher.changed()
    helper.write_text("from moves import FIRST\nMOVE = FIRST + 1 ")
    assert watcher.changed()
    reload(run)
    assert run.step().action == 2
    helper.write_text("\n1 / 0")
    with pytest.raises(AgentError, match=f"{helper.name}: line 2: ZeroDivision"):
        reload(run)
    assert run_of(CLIFF, method=method).step().action == 2
    assert (sys.modules["game"], sys.modules["agents"], sys.path) == ours


def test_two_students_have_their_own_helpers_and_base_classes(tmp_path):
    runs = []
    for move in (1, 2):
        (folder := tmp_path / str(move)).mkdir()
        write(folder / "base.py", act="__import__('moves').MOVE")
        (folder / "moves.py").write_text(f"MOVE = {move}")
        (folder / "mine.py").write_text("from base import Mine\nclass Better(Mine): pass")
        runs.append(run_of(CLIFF, method=load_method(folder / "mine.py")))
    assert [run.step().action for run in runs] == [1, 2]
