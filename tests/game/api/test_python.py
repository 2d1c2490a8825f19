import gc
import multiprocessing
import random
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import gymnasium
import numpy as np
import pygame
import pytest
from pytest import approx

import qarcade
from assets import ASSETS
from game.cli import main
from game.files.own_puzzles import own_puzzles
from game.play.processes import WORKERS
from game.play.student import watchdog
from game.ui.app import App
from qarcade import AgentError, InputError, QarcadeWarning
from tests.commands import answer, strict_json
from tests.on_screen import writing
from tests.puzzle_samples import MUDDY, VASE
from tests.real_window import MAIN
from tests.solutions import RIGHT

# pymdptoolbox's forest, and the values that its manual gives for γ = 0.9.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
FOREST = [26.244, 29.484, 33.484]
ROWS = [(s, a, t, P[a, s, t], R[s, a]) for a, s, t in np.argwhere(P)]
TABLE = {s: {a: [(P[a, s, t], t, R[s, a], False) for t in range(3)] for a in (0, 1)} for s in (2, 0, 1)}
CODE = RIGHT["q-learning"][0]


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("game.ui.library.warmer.Warmer.begin", lambda *_: None)


@pytest.fixture
def screens(monkeypatch):
    """Those that were played, each for one frame."""
    shown, frame = [], App.frame

    def last_frame(app):
        frame(app)
        paused = app.shown_document and app.shown_document.live.pacer.paused
        shown.append(type(app.screen).__name__ + ", paused" * bool(paused))
        pygame.event.post(pygame.Event(pygame.QUIT))
        app.quit()

    monkeypatch.setattr(App, "frame", last_frame)
    return shown


def cell(source):
    """As a notebook runs one: in a module that cannot be imported, from a file that does not exist."""
    module = ModuleType("__main__")
    exec(compile(source, "<cell 1>", "exec"), vars(module))
    return module


def test_the_manuals_code_runs(screens):
    page = (MAIN.parent / "docs" / "python.md").read_text("utf-8")
    ran = cell("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert ran.exact.values[36] == -25 and ran.action == 0
    assert ran.forest.values == approx(FOREST) and ran.marks.passed and screens == ["Watch"]
    assert ran.curves.curves.shape == (2, 3, 50) and "MyAgent" in repr(ran.curves)
    assert b"<svg" in Path("gap.svg").read_bytes() and Path("curves.pdf").read_bytes().startswith(b"%PDF")


def test_importing_is_silent_and_loads_nothing():
    script = "import sys, qarcade; sys.exit(bool({'numpy', 'pygame', 'game'} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", script], cwd=MAIN.parent, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "given",
    [
        (P, R),
        (P.tolist(), R.tolist()),
        (tuple(np.float32(P)), np.repeat(R.T[:, :, None], 3, axis=2)),
        (ROWS,),
        (np.array(ROWS),),
        (TABLE,),
        ([list(TABLE[state].values()) for state in range(3)],),
    ],
)
def test_every_form_of_an_mdp_has_the_published_values(given):
    exact = qarcade.solve(qarcade.mdp(*given, gamma=np.float64(0.9)))
    assert exact.values == approx(FOREST) and exact.policy.tolist() == [0, 0, 0]


def test_an_action_that_is_feasible_nowhere_keeps_its_number():
    exact = qarcade.solve(qarcade.mdp([P[0] * 0, *P], np.c_[np.zeros(3), R], 0.9))
    assert exact.policy.tolist() == [1, 1, 1] and np.isneginf(exact.q[:, 0]).all()


def test_a_policy_from_gymnasiums_table_walks_its_world():
    env = gymnasium.make("CliffWalking-v1")
    exact, (state, _) = qarcade.solve(qarcade.mdp(env, gamma=1)), env.reset(seed=0)
    for _ in range(13):
        state, _, ended, *_ = env.step(exact.policy[state])
    assert ended and exact.start_value == -13


def test_a_policy_is_evaluated_in_each_form():
    forest = qarcade.mdp(P, R, 0.9)
    assert qarcade.solve(forest, policy=[1, 1, 1]).values == approx([0, 1, 2])
    assert qarcade.solve(forest, policy=qarcade.solve(forest)).values == approx(FOREST)
    evenly = np.linalg.solve(np.eye(3) - 0.9 * P.mean(axis=0), R.mean(axis=1))
    for policy in ("random", np.full((3, 2), 0.5)):
        assert qarcade.solve(forest, policy=policy).values == approx(evenly)


def test_results_are_the_commands(capsys):
    agent = qarcade.train("cliff", "sarsa", steps=5e3, seed=np.int64(3), alpha=np.float32(0.5), slip=0.1)
    words = "train cliff --agent sarsa --steps 5000 --seed 3 --alpha 0.5 --slip 0.1 --csv told.csv"
    told = answer(capsys, *words.split())
    agent.save_values("ours.csv")
    assert Path("ours.csv").read_bytes() == Path("told.csv").read_bytes()
    assert agent.values[:36].tolist() == np.ravel(told["values"][:3]).tolist()
    assert (agent.episodes, agent.greedy_return) == (told["episodes"], told["greedy_return"])
    assert len(agent.returns) == told["episodes_from_start"]
    found = qarcade.compare("cliff", "sarsa", vary={"alpha": np.array([0.1, 0.5])}, seeds=2, episodes=10)
    words = "compare cliff --agents sarsa --vary alpha 0.1 0.5 --seeds 2 --episodes 10"
    told = answer(capsys, *words.split())
    assert [*zip(found.labels, found.final.mean, strict=True)] == [
        (each["agent"], each["final"]["mean"]) for each in told["agents"]
    ]


def test_inputs_stay_as_they_were_and_results_are_copies():
    chances, values = P.copy(), np.arange(48.0)
    forest = qarcade.mdp(chances, R, 0.9)
    assert (chances == P).all()
    chances[:] = 0
    assert qarcade.solve(forest).values == approx(FOREST)
    drawing = qarcade.draw("cliff", values=values.reshape(4, 12))
    picture = drawing._repr_png_()
    assert (values == np.arange(48)).all()
    values[:] = 0
    assert drawing._repr_png_() == picture != qarcade.draw("cliff", values=values)._repr_png_()
    agent = qarcade.train("cliff", steps=1000)
    learned = agent.q.copy()
    agent.q[:] = agent.action_values(36)[:] = 7
    assert qarcade.train("cliff", agent, steps=1000).steps == 2000
    agent.save("a.agent")
    assert (qarcade.load_agent("a.agent").q == learned).all()
    assert (agent.action_values(36) == learned[36]).all()


@pytest.mark.parametrize(
    ("name", "observations"),
    [("cliff", [36, np.uint8(36), (3, 0), "3,0"]), ("cart-pole", [[0, 0, 0, 0], np.zeros(4, np.float32)])],
)
def test_an_agent_answers_in_every_world_and_after_saving(name, observations):
    agent = qarcade.train(name, steps=2000)
    agent.save("a.agent")
    values = agent.action_values(observations[0])
    assert values.any() and values[agent.act(observations[0])] == values.max()
    for again in qarcade.load_agent("a.agent"), qarcade.train(name, "a.agent", steps=0):
        assert all((again.action_values(each) == values).all() for each in observations)
    for bad in (48, -1, 0.5, True, None, "x", [0], [4, 0], [0, 0, 0, np.nan], [[0], 0]):
        with pytest.raises(InputError, match="is not an observation"):
            agent.act(bad)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('load("cliff", step_rewrd=1)', "did you mean step_reward?"),
        ('load("cliff", slip=[1])', "slip [1]: must be a number from 0 to 1"),
        ('load("cliff", step_reward=np.nan)', "step_reward nan: must be a number"),
        ('load("cliff", step_reward=np.True_)', "step_reward True: must be a number"),
        ("load(3)", "level must be a level's name"),
        ('train("cliff", step=5)', "did you mean steps?"),
        ('train("cliff", alpha=np.float32(7))', "alpha must be a number from 0 to 1, not 7"),
        ('train("cliff", alpha=True)', "alpha must be a number from 0 to 1, not True"),
        ('train("cliff", gamma=np.nan)', "gamma must be a number from 0 to 1, not nan"),
        ('train("cliff", epsilon=print)', "epsilon must be a number, text"),
        ('train("cliff", steps=True)', "steps must be a whole number"),
        ('train("cliff", seed=0.5)', "seed must be a whole number"),
        ('train("cliff", steps=1, episodes=1)', "give steps or episodes"),
        ('train("cliff", "td")', "add policy='random'"),
        ('train("cliff", int)', "int: needs a class with act and learn"),
        ('train("cliff", cell(CODE).Agent(0, 0))', "give the class Agent itself"),
        ('train("cart-pole", steps=0).q', "use action_values"),
        ('solve("cart-pole")', "only mazes and other finite MDPs"),
        ('solve("cliff", alpha=1)', "solve takes no alpha"),
        ('solve("cliff", policy=[4] * 48)', "policy[0] is 4.0, but must be one of"),
        ('solve("cliff", policy=np.ones((48, 4)))', "add up to 1"),
        ("mdp(P)", "needs the rewards too"),
        ("mdp(ROWS, 0.9)", "give a discount as gamma="),
        ("mdp(P.transpose(1, 0, 2), R)", "P.transpose(1, 0, 2) would be"),
        ("mdp(P, R.T)", "R has shape (2, 3)"),
        ("mdp(P, R * np.nan)", "P[0, 0, 0]: the reward is nan"),
        ("mdp(P / 2, R)", "add up to 0.5"),
        ("mdp([P[0], P[1, :2]], R)", "P has parts of different sizes"),
        ("mdp([(0, 0, 1, True, 0)])", "the probability must be a number, not True"),
        ('draw("cliff", values=[1, 2])', "values has shape (2,), but must be (48,) or (4, 12)"),
        ('draw("cliff", q=np.full((48, 4), np.nan))', "q[0, 0] is NaN"),
        ('draw("cliff", theme="pink")', "theme must be one of dark, light"),
        ('draw("cliff").save("a.bmp")', "must end in"),
        ('compare("cliff", vary={"alpah": [1]})', "did you mean alpha?"),
        ('compare("cliff", vary={"alpha": 1})', "must be a list of values"),
        ('compare("cliff", against="alpha")', "against must be one of the names in vary"),
        ('compare("cliff", measure="retrun")', "measure must be one of"),
        ('check("q-learning", cell)', "needs a class"),
        ('check("q-learning", 3)', "must be a class, functions, a module"),
    ],
)
def test_bad_input_gets_its_cause(call, message):
    with pytest.raises(InputError, match=re.escape(message)):
        eval(f"qarcade.{call}")


def test_a_setting_with_no_effect_is_pointed_out_at_the_callers_line():
    with pytest.warns(QarcadeWarning, match="^planning_steps has no effect") as warned:
        qarcade.train("cliff", steps=0, planning_steps=5)
    assert warned[0].filename == __file__


def test_a_likely_typing_mistake_is_pointed_out_in_rows_and_in_a_file():
    with pytest.warns(QarcadeWarning, match="typing mistake"):
        qarcade.mdp([("high", "wait", "hihg", 1, 0)]).save("typo.toml")
    with pytest.warns(QarcadeWarning, match="^typo.toml: .* typing mistake"):
        qarcade.load("typo.toml")


def test_saving_replaces_no_other_work():
    Path("a.png").write_text("mine")
    with pytest.raises(InputError, match="add force=True"):
        qarcade.draw("cliff").save("a.png")
    qarcade.load("cliff", step_reward=-2).save("mine.toml")
    with pytest.raises(InputError, match="cannot be an output too"):
        qarcade.train("mine.toml", steps=0).save("mine.toml", force=True)
    assert Path("a.png").read_text() == "mine" and qarcade.solve("mine.toml").start_value == -25


def test_a_class_learns_as_its_file_does_and_leaves_the_callers_random_numbers():
    Path("mine.py").write_text(CODE)
    random.seed(1)
    np.random.seed(1)
    tables = [qarcade.train("cliff", agent, steps=300).q for agent in (cell(CODE).Agent, "mine.py")]
    assert np.array_equal(*tables)
    assert (random.random(), np.random.rand()) == (random.Random(1).random(), np.random.RandomState(1).rand())


def test_seeds_differ_for_a_class_with_a_generator_of_its_own():
    kind = cell(CODE.replace("import random", "import random; random = random.Random(0)")).Agent
    found = qarcade.compare("noisy-maze", [kind, cell(CODE).Agent], seeds=2, episodes=3)
    assert found.labels == ("Agent", "Agent (2)") and not multiprocessing.active_children()
    assert not np.array_equal(*found.curves[0])


@pytest.mark.parametrize("function", ["train", "compare"])
@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("1 / 0", AgentError, "<cell 1>: line 9: ZeroDivisionError"),
        ("while True: __import__('time').sleep(0.01)", AgentError, "<cell 1>: line 9: EndlessLoop"),
        ("[__import__('signal').raise_signal(2) for _ in 'ab']", KeyboardInterrupt, None),
    ],
)
def test_a_notebooks_class_is_stopped_at_its_line(request, function, line, error, message):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl+C
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    source = CODE.replace("row = list(self.q[state])", line) + "QARCADE_SECONDS = 0.02"
    before = random.getstate()
    with pytest.raises(error, match=message):
        getattr(qarcade, function)("cliff", cell(source).Agent)
    assert random.getstate() == before


def test_ctrl_c_ends_training_and_keeps_the_agent():
    class Interrupted(cell(CODE).Agent):
        steps = 0

        def learn(self, *step):
            super().learn(*step)
            self.steps += 1
            if self.steps == 50:
                signal.raise_signal(signal.SIGINT)

    handler = signal.getsignal(signal.SIGINT)
    with pytest.warns(QarcadeWarning, match="interrupted after"):
        agent = qarcade.train("cliff", Interrupted, steps=10**9)
    assert 50 <= agent.steps < 10**4 and signal.getsignal(signal.SIGINT) is handler
    np.testing.assert_array_equal(agent.q, qarcade.train("cliff", cell(CODE).Agent, steps=agent.steps).q)


def test_a_worker_does_not_run_an_unguarded_script_again(monkeypatch):
    script = ModuleType("__main__")
    script.__file__ = str(Path("script.py").absolute())
    Path("script.py").write_text("raise SystemExit(9)")
    monkeypatch.setitem(sys.modules, "__main__", script)
    (worker := WORKERS.Process(target=int)).start()
    worker.join()
    assert worker.exitcode == 0 and sys.modules["__main__"] is script


def test_code_in_memory_gets_the_mark_that_the_command_gives_its_file(capsys):
    source = RIGHT["value-iteration"][0].replace("gamma * ", "")
    Path("mine.py").write_text(source)
    assert main(["check", "value-iteration", "mine.py", "--seed", "5", "--json"]) == 3
    [told], module = strict_json(capsys.readouterr().out)["results"], cell(source)
    for submission in (module, module.sweep, [module.greedy, module.sweep]):
        marks = qarcade.check("value-iteration", submission, seed=5)
        assert (bool(marks), marks.score, list(marks.feedback)) == (False, told["score"], told["feedback"])


def test_a_puzzles_answer_is_a_level_a_file_or_a_folder():
    Path("class").mkdir()
    Path("class", "idle.toml").write_text(VASE)
    Path("class", "right.toml").write_text(MUDDY)
    puzzle = qarcade.load("class/idle.toml")
    assert qarcade.check(puzzle, qarcade.load("class/right.toml")) and not qarcade.check(puzzle, puzzle)
    assert qarcade.check("class/idle.toml", "class").feedback == ("It reached the star in 8 steps.",)


def test_results_show_in_a_notebook():
    forest = qarcade.mdp(P, R, 0.9, name="<forest>")
    assert repr(forest) == "<Level <forest>: 3 states, 2 actions>" and forest._repr_png_()[1:4] == b"PNG"
    page = qarcade.solve(forest)._repr_html_()
    assert "data:image/png" in page and "&lt;forest&gt;" in page and "29.7373" in page
    assert "Best possible: -13" in qarcade.train("cliff", steps=1000)._repr_html_()


def test_play_opens_what_the_command_does(screens, tmp_path):
    slide = min((Path(__file__).parents[2] / "fixtures" / "slides").glob("*.slide"))
    (puzzle := tmp_path / "mine.toml").write_text(
        'map = "S.G"\n[puzzle]\ngoal = "Go."\ndials = ["gamma"]\nreach = "G"'
    )
    for path in (slide, next((ASSETS / "demos").glob("*.demo")), puzzle):
        qarcade.play(path)
    assert screens[:2] == ["Watch, paused", "DemoPlayer"] and [each.title for each in own_puzzles()] == [
        "mine"
    ]
    with pytest.raises(qarcade.InputError, match="takes no settings"):
        qarcade.play(slide, gamma=0.5)


@pytest.mark.parametrize(("level", "shown"), [("gambler", "Feasible actions"), ("blackjack", "stick")])
def test_a_plotted_level_without_values_is_drawn_as_its_actions(level, shown):
    with writing() as lines:
        qarcade.draw(level)._repr_png_()
    assert shown in [text for text, _ in lines]


def test_the_window_opens_again_and_leaves_the_process_as_it_was(screens):
    def tuning():
        return sys.getswitchinterval(), bool(gc.get_freeze_count()), watchdog._patience_now[0]

    before = tuning()
    qarcade.play()
    qarcade.play(qarcade.train("cliff", steps=100))
    assert screens == ["Home", "Watch, paused"]
    assert tuning() == before and not pygame.display.get_init()
