import os
import sys
from argparse import ArgumentParser

import numpy as np
import pytest

from game.cli import main, train
from game.cli.starting import starting_run
from game.files.own_agent import template
from game.files.saved_agents import load_agent
from tests.commands import answer, refusal, start, strict_json


def test_defaults_reach_the_grid_world_table(capsys):
    found = answer(capsys, "train", "grid-world")
    expected = [[None, -1, -2, -1], [-1, -2, -1, None], [-2, -3, -2, -1]]
    assert np.allclose(np.array(found["values"], float), np.array(expected, float), atol=0.01, equal_nan=True)
    assert found["greedy_return"] == pytest.approx(found["optimal_return"]) == -1.6


def test_counts_are_exact_and_a_seed_repeats(capsys):
    runs = [answer(capsys, "train", "noisy-maze", "--steps", "1e4", "--seed", seed) for seed in (1, 1, 2)]
    assert [run["steps"] for run in runs] == [10_000] * 3
    assert runs[0]["values"] == runs[1]["values"] != runs[2]["values"]
    assert answer(capsys, "train", "cliff", "--episodes", 37)["episodes"] == 37
    assert answer(capsys, "train", "cliff", "--steps", 0)["recent_return"] is None


def test_a_given_epsilon_is_constant_unless_its_decay_is_given(tmp_path, capsys):
    def final(*flags):
        answer(capsys, "train", "cliff", "--episodes", 10, "--save", tmp_path / "a.agent", *flags)
        return load_agent(tmp_path / "a.agent").settings.epsilon

    assert final("--epsilon", 0.3) == 0.3
    assert final("--epsilon", 0.3, "--epsilon-decay", 0.5) == pytest.approx(0.3 / 1024)


@pytest.mark.parametrize("level", ["windy", "cart-pole"])
def test_a_saved_agent_loads_whole_and_goes_on(level, tmp_path, capsys):
    path = tmp_path / "my agent.agent"
    saved = answer(capsys, "train", level, "--steps", 50_000, "--save", path)
    loaded = answer(capsys, "train", "--load", path, "--steps", 0)
    assert (loaded["greedy_return"], loaded.get("values")) == (saved["greedy_return"], saved.get("values"))
    assert answer(capsys, "train", level, "--load", path, "--steps", 10)["steps"] == 50_010


def test_each_sitting_of_a_saved_agent_has_new_luck(tmp_path, capsys):
    path, tries = tmp_path / "a.agent", []
    answer(capsys, "train", "noisy-maze", "--epsilon", 1, "--steps", 1, "--save", path)
    for _ in range(2):
        answer(capsys, "train", "--load", path, "--steps", 300, "--save", path)
        tries.append(load_agent(path).estimates().visits)
    assert np.abs(tries[1] - 2 * tries[0]).sum() > 10  # the same walk twice would leave 1


def test_flags_change_a_loaded_agent_only_as_far_as_they_say(tmp_path, capsys):
    path = tmp_path / "a.agent"
    answer(capsys, "train", "cliff", "--epsilon-decay", 0.5, "--episodes", 2, "--save", path)
    answer(capsys, "train", "--load", path, "--epsilon-decay", 0.1, "--episodes", 1, "--save", path)
    assert load_agent(path).settings.epsilon == pytest.approx(0.025)
    parser = ArgumentParser()
    train.add_arguments(parser)
    _, run = starting_run(parser.parse_args(["--load", str(path), "--replay-size", "7"]))
    assert (len(run.learner.agent.buffer.action), run.episodes) == (7, 3)


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        ("train cliff --planning-steps 5", "--planning-steps"),
        ("train cliff --agent actor-critic --epsilon 0.1", "--epsilon"),
        ("compare cliff --jobs 1 --vary planning-steps 0 5", "--planning-steps"),
    ],
)
def test_a_setting_that_does_nothing_is_pointed_out(words, flag, capsys):
    assert main([*words.split(), "--steps", "1"]) == 0
    assert f"{flag} has no effect here" in capsys.readouterr().err


def test_bad_input_gets_one_message_and_loses_nothing(tmp_path, capsys):
    agent, level = tmp_path / "a.agent", tmp_path / "mine.toml"
    level.write_text('map = "..G"')
    answer(capsys, "train", "cliff", "--steps", 10, "--save", agent)
    cases = {
        "--alpha must be a number from 0 to 1, not 7": ["cliff", "--alpha", 7],
        "no agent called 'dqn'": ["cliff", "--agent", "dqn"],
        "not allowed with": ["cliff", "--steps", 1, "--episodes", 1],
        "replay_only needs replay": ["cliff", "--replay-only"],
        "cannot run on cart-pole": ["cart-pole", "--agent", "dyna-q"],
        "map has no start": [level],
        "was trained on a 4×12 maze, but windy is a 7×10 maze": ["windy", "--load", agent],
        "holds a q-learning agent, not sarsa": ["cliff", "--load", agent, "--agent", "sarsa"],
        "is not a saved Qarcade agent": ["cliff", "--load", level],
        "already exists and is not a saved agent": ["cliff", "--save", level],
        "needs a LEVEL": [],
    }
    for cause, words in cases.items():
        assert cause in refusal(capsys, "train", *words)
    assert level.read_text() == 'map = "..G"'


def test_ctrl_c_still_reports_and_saves(tmp_path):
    agent = tmp_path / "signals.py"
    interrupt = (
        "\n        if not self.q.any():\n            import signal; signal.raise_signal(signal.SIGINT)"
    )
    agent.write_text(template().decode().replace("terminated):", f"terminated):{interrupt}"), "utf-8")
    process = start(
        "train", "cliff", "--agent", agent, "--steps", "1e12", "--json", "--save", tmp_path / "a.agent"
    )
    out, err = process.communicate(timeout=100)
    assert "Traceback" not in err
    found = strict_json(out)
    assert (process.returncode, found["interrupted"]) == (0, True)
    assert load_agent(tmp_path / "a.agent").steps == found["steps"] > 0


def stuck_agent(folder, code, seconds=10):
    """It runs `code`, on line 7, in place of its 100th step."""
    (path := folder / "stuck.py").write_text(
        f"import signal, time; QARCADE_SECONDS = {seconds}\nclass Agent:\n"
        "    def __init__(self, q, settings): self.steps = 0\n"
        "    def act(self, state):\n        self.steps += 1\n        while self.steps == 100:\n"
        f"            {code}\n        return 0\n    def learn(self, *step): pass\n"
    )
    return path


def test_an_endless_agent_is_stopped_at_its_line_and_what_it_learned_is_saved(tmp_path, capsys):
    agent, saved = stuck_agent(tmp_path, "time.sleep(0.01)", 0.1), tmp_path / "a.agent"
    assert main(["train", "cliff", "--agent", str(agent), "--save", str(saved)]) == 2
    assert "stuck.py: line 7: EndlessLoop" in capsys.readouterr().err
    assert load_agent(saved).steps == 99


@pytest.mark.parametrize("wait", ["time.sleep(1000)", "[0 for _ in iter(int, 1) if _]"])
def test_one_request_to_end_is_enough_for_an_endless_agent(wait, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("game.cli.endings._GRACE", 0.05)
    agent = stuck_agent(tmp_path, f"signal.raise_signal(signal.SIGTERM); {wait}", 1000)
    assert main(["train", "cliff", "--agent", str(agent), "--save", str(tmp_path / "a.agent")]) == 2
    assert "stuck.py: line 7: was still running" in capsys.readouterr().err
    assert load_agent(tmp_path / "a.agent").steps == 99


def test_a_level_beyond_the_solver_still_gets_its_report(capsys, monkeypatch):
    monkeypatch.setattr("agents.exact.elimination._MOST_TERMS", 1)
    words = ["train", "noisy-maze", "--steps", "5000"]
    found = answer(capsys, *words)
    assert (found["steps"], found["optimal_return"]) == (5000, None) and found["recent_return"] is not None
    assert main(words) == 0
    out, err = capsys.readouterr()
    assert ["Best", "possible", "not", "known"] in [line.split() for line in out.splitlines()]
    assert "could not be worked out" in err and "tangled" in err


def test_a_greedy_return_that_takes_too_long_to_solve_is_estimated(capsys, monkeypatch):
    words = ["train", "noisy-maze", "--steps", "50000", "--gamma", "0.9"]
    exact = answer(capsys, *words)
    monkeypatch.setattr("game.play.coach.assessment._PATIENCE", -1)
    monkeypatch.setattr("game.play.coach.assessment.SAMPLED_EPISODES", 2500)  # a standard error of 0.006
    found = answer(capsys, *words)
    assert (found["greedy_return"], found["optimal_return"]) == (None, exact["optimal_return"])
    assert found["greedy_estimate"] == pytest.approx(exact["greedy_return"], abs=0.02)


def test_episodes_from_random_starts_are_told_apart(capsys):
    from_start = answer(capsys, "train", "cliff", "--episodes", 1000)["episodes_from_start"]
    assert from_start == pytest.approx(200, abs=50)
    assert main(["train", "cliff", "--episodes", "1000"]) == 0
    out = capsys.readouterr().out
    assert f"{from_start} from the start" in out and f"{1000 - from_start} from random starts" in out


def test_force_is_the_cart_poles_push_only_with_a_number(tmp_path, capsys):
    (path := tmp_path / "a.agent").write_text("notes")
    words = ["cart-pole", "--steps", 0, "--save", path, "--coast", "--pole-length", 2, "--force", 5]
    assert "add --force" in refusal(capsys, "train", *words)
    answer(capsys, "train", "--force", *words)
    level = load_agent(path).level
    assert (level.force, level.pole_length, level.coast) == (5, 2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_game_points_to_the_commands():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    process = start(env={name: value for name, value in os.environ.items() if name not in hidden})
    _, err = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "no display" in err
    assert "qarcade train LEVEL" in err


def test_levels_lists_built_in_and_own_levels_past_a_broken_one(home, capsys):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "mine.toml").write_text('title = "Mine"\nmap = "SG"')
    (home / "levels" / "broken.toml").write_text("map = ")
    levels = {level["name"]: level for level in answer(capsys, "levels")["levels"]}
    assert {"grid-world", "noisy-maze", "cliff", "windy", "frozen-lake", "cart-pole"} < levels.keys()
    assert (levels["mine"]["title"], levels["ball"]["world"]) == ("Mine", "ball")


def test_an_interruption_names_the_line_of_an_agent_that_is_still_being_built(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("import time\nraise KeyboardInterrupt\n")
    assert main(["train", "cliff", "--agent", str(path)]) == 130
    assert "mine.py: line 2: was still running" in capsys.readouterr().err
