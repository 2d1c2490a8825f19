import csv
import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from game.cli import main
from game.files.own_agent import template
from game.play.experiment import Contender, Experiment, conduct
from game.play.intervals import interval, student_t
from game.play.ledger import RETURN
from game.play.run import Run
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
    assert json.loads(capsys.readouterr().out)["agents"][0]["final"] == {"mean": None, "ci95": None}


def test_an_interrupt_stops_endless_runs():
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        conduct(Experiment([Contender("q", level_of(NOISY))], range(4), 10**12, True), 2, interrupt)


def test_a_fault_in_a_worker_names_the_line(capsys):
    Path("bad.py").write_bytes(template().replace(b"max(values)", b"max([])"))
    assert compare("cliff --agents bad.py --jobs 1 --episodes 50") == 2
    assert "bad.py: line 17: ValueError" in capsys.readouterr().err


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
        ("--random-starts 1", "no episode begins"),
        ("--seeds 10000 --vary gamma 0.1 0.2 0.3", "the limits are"),
    ],
)
def test_bad_input_is_refused_before_the_long_job(words, message, capsys):
    assert compare(f"cliff --steps 1e12 {words}") == 2
    assert message in capsys.readouterr().err
