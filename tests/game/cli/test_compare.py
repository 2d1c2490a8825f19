import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from game.cli import main
from game.files.own_agent import template
from game.play.experiments import experiment
from game.play.experiments.experiment import Contender, Experiment, conduct
from game.play.experiments.intervals import interval, student_t
from game.play.training.run import Run
from game.worlds.episodes import RETURN
from tests.commands import answer
from tests.method_tools import NOISY, level_of


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])  # for workers, which start in the new folder
    monkeypatch.chdir(tmp_path)


def compare(words):
    return main(["compare", *words.split()])


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_intervals_match_tables_of_students_t():
    assert student_t(np.array([1, 4, 8, 9, 29, 1000])) == approx(
        [12.706, 2.776, 2.306, 2.262, 2.045, 1.962], abs=6e-4
    )
    mean, reach = interval(np.array([[1, 2, 3, np.nan], [5, np.nan, np.nan, np.nan]]))
    assert mean.tolist() == [2, 5] and reach[0] == approx(4.303 / 3**0.5, abs=1e-3) and np.isnan(reach[1])


def test_a_curve_is_the_counted_episodes_of_an_ordinary_run():
    level, log = level_of(NOISY, random_starts=0.8), []
    results = conduct(Experiment([Contender("q", level)], range(3, 5), 40))
    run = Run(level, seed=4)
    run.on_episodes = log.append
    run.advance(episodes=1000)
    assert (results.counts == 1).all()
    assert results.sums[0, 1, :, 0].tolist() == np.concatenate(log)[:40, RETURN].tolist()


def test_a_long_experiment_shares_points():
    ends = Experiment([Contender("q", level_of(NOISY))] * 2, range(100), 10**9).ends
    assert len(ends) == 10_000 and ends[-1] == 10**9


def test_the_summary_agrees_with_the_csv(capsys):
    assert (
        compare(
            "cliff --agents q-learning sarsa --vary alpha 0.1 0.5 --seeds 3 --episodes 20 --csv a.csv --json"
        )
        == 0
    )
    agents, rows = json.loads(capsys.readouterr().out)["agents"], rows_of("a.csv")
    assert len(rows) == 4 * 3 * 20 and agents[3]["agent"] == "sarsa alpha=0.5"
    assert len({agent["overall"]["mean"] for agent in agents}) == 4
    for agent in agents:
        returns = np.reshape(
            [float(row["return"]) for row in rows if row["agent"] == agent["agent"]], (3, 20)
        )
        assert agent["final"]["mean"] == approx(returns[:, -2:].mean())
        assert agent["overall"]["ci95"] == approx(4.3027 * returns.mean(axis=1).std(ddof=1) / 3**0.5)


def test_results_do_not_depend_on_cores_and_names_stay_text(capfd):
    Path("=sum.py").write_bytes(template() + b"\nprint('chatter')\n")
    words = "noisy-maze --seeds 3 --steps 2000 --json --agents q-learning"
    for name, more in (("one", "--jobs 1"), ("threads", "--jobs 3"), ("processes", "=sum.py --jobs 2")):
        assert compare(f"{words} {more} --csv {name}.csv") == 0
        assert json.loads(capfd.readouterr().out)["steps"] == 2000
    one, processes = rows_of("one.csv"), rows_of("processes.csv")
    assert one == rows_of("threads.csv") == processes[: len(one)]
    assert processes[-1]["agent"] == "'=sum.py"


def test_the_figure_and_table_name_every_agent(capsys):
    Path("a.toml").write_text('title = "$\\\\frac{$"\nmap = "S.G"')
    assert (
        compare("a.toml --agents q-learning sarsa --seeds 2 --episodes 9 --measure length --plot a.svg") == 0
    )
    figure, table = Path("a.svg").read_text("utf-8"), capsys.readouterr().out
    assert all(
        name in figure and name in table for name in ("q-learning", "sarsa", "Steps per episode", "95%")
    )


def test_a_run_too_short_for_an_episode_gives_nulls(capsys):
    assert compare("cliff --steps 2 --seeds 1 --json") == 0
    assert json.loads(capsys.readouterr().out)["agents"][0]["final"] == {
        "mean": None,
        "ci95": None,
        "seeds": 0,
    }


def test_each_figure_says_how_many_seeds_it_rests_on(capsys):
    words = "windy --steps 3000 --seeds 100"
    [agent] = answer(capsys, "compare", *words.split(), "--csv", "a.csv")["agents"]
    rows = rows_of("a.csv")
    late = len({row["seed"] for row in rows if int(row["step"]) > 2700})
    assert agent["overall"]["seeds"] == len({row["seed"] for row in rows})
    assert 1 < agent["final"]["seeds"] == late < 100
    assert compare(f"{words} --plot a.svg") == 0
    table = capsys.readouterr().out
    assert f"({late} seeds)" in table and "100" not in table.splitlines()[0]
    assert "About 80% of episodes began at a random start" in table
    at_each_point = Counter(row["step"] for row in rows).values()
    assert f"Mean of {min(at_each_point)} to {max(at_each_point)} seeds" in Path("a.svg").read_text("utf-8")


def test_each_vary_multiplies_the_curves_and_may_name_a_levels_key(capsys):
    Path("a.toml").write_text('map = "S..G"')
    words = "a.toml --vary step-reward -1e1 -2 --vary episode-limit 1 2 --slip 0 --episodes 3 --seeds 2"
    agents = answer(capsys, "compare", *words.split())["agents"]
    assert {agent["agent"]: agent["overall"]["mean"] for agent in agents} == {
        "q-learning step_reward=-1e1 episode_limit=1": -10,
        "q-learning step_reward=-1e1 episode_limit=2": -20,
        "q-learning step_reward=-2 episode_limit=1": -2,
        "q-learning step_reward=-2 episode_limit=2": -4,
    }


def test_the_dyna_maze_gives_sutton_and_bartos_figure_8_2(capsys):
    rows = [".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", "........."]
    Path("dyna.toml").write_text(
        f'map = "{"|".join(rows)}"\nstep_reward = 0\nslip = {{}}'.replace("|", "\\n")
    )
    words = "dyna.toml --agents dyna-q --vary planning-steps 0 5 50 --gamma 0.95 --alpha 0.1 --epsilon 0.1"
    found = answer(capsys, "compare", *words.split(), "--episodes", 50, "--seeds", 100, "--csv", "a.csv")
    assert found["notes"] == []
    none, five, fifty = np.reshape([float(row["length"]) for row in rows_of("a.csv")], (3, 100, 50)).mean(
        axis=1
    )
    # Without planning, the second episode is off the chart's 800 steps, or nearly, as the first is.
    assert min(none[0], five[0], fifty[0]) > 600 and none[1] > 500
    # The book: about 25, 5 and 3 episodes to come near the 14 steps of the best path.
    settled = [np.argmax(curve < 25) + 1 for curve in (none, five, fifty)]
    assert 20 <= settled[0] <= 32 and 4 <= settled[1] <= 7 and settled[2] == 3
    assert [curve[-10:].mean() for curve in (none, five, fifty)] == approx([16.5] * 3, abs=2)


def test_over_episodes_it_trains_as_train_does_without_random_starts(capsys):
    words = ["cliff", "--episodes", 40, "--alpha", 0.5, "--epsilon", 0.1]
    compared = answer(capsys, "compare", *words, "--seeds", 1)
    trained = answer(capsys, "train", *words, "--random-starts", 0, "--episode-limit", "1e8")
    assert compared["agents"][0]["overall"]["mean"] == approx(trained["recent_return"])
    assert trained["episodes_from_start"] == 40


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("cliff --random-starts 0.5", "About 50% of episodes began at a random start"),
        ("cliff --episode-limit 5", "The limit of 5 steps cut off 40 of 40 episodes"),
        ("noisy-maze --step-reward 1 --slip 0 --epsilon 0", "an episode had not ended after"),
        ("cart-pole --pole-length 2 --jobs 1", "64 copies of the world"),
        ("cart-pole --jobs 1", "at most 500 steps, the task's time limit"),
    ],
)
def test_whatever_departs_from_the_book_is_printed_with_the_table(words, note, capsys):
    assert compare(f"{words} --episodes 20 --seeds 2") == 0
    assert note in capsys.readouterr().out


def test_runs_that_fall_short_are_pointed_out_by_name(capsys):
    assert compare("cliff --vary episode-limit 3 1000 --random-starts 0 --seeds 3") == 0
    [told] = capsys.readouterr().err.splitlines()
    assert told.startswith("Coach: q-learning episode_limit=3: Advice for 3 of 3 seeds")


def test_an_interrupt_stops_endless_runs():
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        conduct(Experiment([Contender("q", level_of(NOISY))], range(4), 10**12, True), 2, interrupt)


def test_an_interrupt_keeps_the_finished_seeds_and_replaces_no_file(capsys, monkeypatch):
    words = "cliff --agents sarsa q-learning --episodes 5 --jobs 1"
    assert compare(f"{words} --seeds 2 --csv two.csv") == 0
    whole, real = Path("two.csv").read_bytes(), experiment.Run

    def run_until_seed_2(level, seed, method):
        if (level.agent.name, seed) == ("q-learning", 2):
            raise KeyboardInterrupt
        return real(level, seed, method)

    monkeypatch.setattr(experiment, "Run", run_until_seed_2)
    assert compare(f"{words} --seeds 9 --csv cut.csv") == 0 and Path("cut.csv").read_bytes() == whole
    assert "Interrupted after 2 of 9 seeds." in capsys.readouterr().out
    assert compare(f"{words} --seeds 9 --seed 1 --csv two.csv") == 0 and Path("two.csv").read_bytes() == whole


def test_a_fault_in_a_worker_names_the_line(capsys):
    Path("bad.py").write_bytes(template().replace(b"max(values)", b"max([])"))
    assert compare("cliff --agents bad.py --jobs 1 --episodes 50") == 2
    assert "bad.py: line 16: ValueError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--csv nowhere/a.csv", "there is no folder"),
        ("--plot a.bmp", "must end in one of .png"),
        ("--csv a.png --plot a.png", "named twice"),
        ("--agents sarsar", "no agent called"),
        ("--agents gone.py", "gone.py: cannot be read"),
        ("--vary alpa 1", "--vary cannot be alpa"),
        ("--vary alpha", "needs values"),
        ("--vary alpha 7", "--alpha must be a number from 0 to 1"),
        ("--vary alpha 1 --alpha 1", "both set and varied"),
        ("--vary slip 0 --slip 0", "both set and varied"),
        ("--vary slip 0 2", "--slip 2: must be a number from 0 to 1"),
        ("--vary pole-length 1 2", "--vary cannot be pole-length"),
        ("--vary alpha .1 .2 .3 .4 .5 --vary slip .1 .2 .3 .4 .5", "makes 25 curves"),
        ("--random-starts 1", "no episode begins"),
        ("--seeds 10000 --vary gamma 0.1 0.2 0.3", "the limits are"),
    ],
)
def test_bad_input_is_refused_before_the_long_job(words, message, capsys):
    assert compare(f"cliff --steps 1e12 {words}") == 2
    assert message in capsys.readouterr().err
