"""The one rule for every command's output files."""

import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pygame
import pytest
from PIL import Image

from game.cli import main
from game.files import storage
from game.files.demos.collection import bundled_path
from game.files.own_agent import template
from game.files.saved_agents import load_agent
from game.play.experiments import experiment
from game.play.training import chunks
from tests.commands import refusal

COMPARE = "compare cliff --episodes 3 --seeds 2"
TRAIN = "train cliff --steps 1000"
REPEATABLE = [
    "solve cliff --picture out.png",
    f"{TRAIN} --picture out.png",
    f"{TRAIN} --save out.agent",
    f"{COMPARE} --csv out.csv",
    *(f"{COMPARE} --plot out.{suffix}" for suffix in ("png", "svg", "pdf")),
]
windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(words):
    return main(words.split())


def refused(capsys, words, path):
    """The message, once it is known that the file is as it was."""
    capsys.readouterr()
    before = Path(path).read_bytes()
    message = refusal(capsys, *words.split())
    assert Path(path).read_bytes() == before
    return message


def trash(home):
    return sorted((home / "trash").glob("*"))


def during_the_runs(monkeypatch, happen):
    conduct = experiment.conduct
    monkeypatch.setattr(experiment, "conduct", lambda *given: (conduct(*given), happen())[0])


@pytest.mark.parametrize("words", REPEATABLE)
def test_only_force_replaces_a_strangers_file_and_the_same_command_works_twice(words, capsys, home):
    path = Path(words.split()[-1])
    path.write_text("my thesis")
    assert "add --force" in refused(capsys, words, path)
    assert (run(f"{words} --force"), run(words)) == (0, 0)
    assert path.stat().st_size > 100 and trash(home) == []


@pytest.mark.parametrize(
    "words", ["convert cliff out.toml", "template out.py", "demo maze-race --export out.csv"]
)
def test_what_people_edit_is_never_replaced_without_force(words, capsys):
    assert run(words) == 0
    assert "add --force" in refused(capsys, words, words.split()[-1])
    assert run(f"{words} --force") == 0


@pytest.mark.parametrize(
    ("words", "edit"),
    [
        (f"{COMPARE} --plot out.pdf", lambda data: b"%PDF-1.5\n(Chapter 1)\n" + data),
        (f"{COMPARE} --plot out.svg", lambda data: data.replace(b"</svg>", b"<text>Look</text></svg>")),
        (f"{COMPARE} --csv out.csv", lambda data: data + b"mean,,,,=AVERAGE(E2:E7),,\r\n"),
    ],
)
def test_an_output_that_somebody_has_worked_on_is_theirs(words, edit, capsys):
    assert run(words) == 0
    path = Path(words.split()[-1])
    path.write_bytes(edit(path.read_bytes()))
    assert "add --force" in refused(capsys, words, path)


def test_a_figure_is_not_a_picture_and_both_are_sound_pngs(capsys):
    assert run(f"{COMPARE} --plot figure.png") == run("solve cliff --picture picture.png") == 0
    assert "is not a picture" in refused(capsys, "solve cliff --picture figure.png", "figure.png")
    for name in ("figure", "picture"):
        with Image.open(f"{name}.png") as image:
            assert image.info["Software"].startswith(f"Qarcade {name}")
            image.verify()


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("solve maze.png --picture maze.png", "maze.png"),
        ("solve maze.png --picture home/../maze.png", "maze.png"),
        ("train maze.png --save linked.png", "maze.png"),
        ("convert mine home/levels/mine.toml", "home/levels/mine.toml"),
        ("compare mine --csv home/levels/mine.toml", "home/levels/mine.toml"),
        ("compare cliff --agents sarsa mine.py --csv mine.py", "mine.py"),
        ("compare cliff --agents mine.py --csv beside.py", "beside.py"),
        ("train cliff --agent mine.py --save mine.py", "mine.py"),
        ("train cliff --demo lesson --save home/demos/lesson.demo", "home/demos/lesson.demo"),
        ("train --load agent.png --picture agent.png", "agent.png"),
        ("demo demo.csv --export demo.csv", "demo.csv"),
    ],
)
def test_not_even_force_replaces_an_input(words, path, capsys, home):
    picture = pygame.Surface((4, 3))
    picture.fill("white", (0, 1, 4, 1))
    pygame.image.save(picture, "maze.png")
    os.link("maze.png", "linked.png")
    storage.write_bytes(home / "levels" / "mine.toml", b'map = "S.G"')
    storage.write_bytes(home / "demos" / "lesson.demo", bundled_path("maze-race").read_bytes())
    shutil.copy(bundled_path("maze-race"), "demo.csv")
    Path("mine.py").write_bytes(template() + b"\nimport beside\n")
    Path("beside.py").write_text("RATE = 1")
    assert run("train cliff --steps 0 --save agent.png") == 0
    before = Path(path).read_bytes()
    assert run(f"{words} --force") == 2
    assert "is read by this command" in capsys.readouterr().err and Path(path).read_bytes() == before


def test_two_outputs_are_never_one_file(capsys):
    assert "named twice" in refusal(capsys, *f"{TRAIN} --save x.png --picture x.png --force".split())
    Path("probe").touch()
    assert run(f"{TRAIN} --save x.png --picture X.PNG") == (2 if Path("PROBE").exists() else 0)


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
def test_a_link_to_an_output_yet_to_be_written_is_that_output(capsys):
    Path("link.png").symlink_to("x.agent")
    assert "named twice" in refusal(capsys, *f"{TRAIN} --save x.agent --picture link.png".split())


def test_an_output_is_not_where_the_report_is_sent(monkeypatch):
    with Path("a.csv").open("w") as report, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", report)
        assert run(f"{COMPARE} --csv a.csv") == 2


def test_a_replaced_agent_goes_to_the_trash(home, capsys):
    assert run(f"{TRAIN} --seed 1 --save a.agent") == run(f"{TRAIN} --seed 2 --save a.agent") == 0
    [old] = trash(home)
    assert (load_agent(old).seed, load_agent(Path("a.agent")).seed) == (1, 2)
    assert str(old) in capsys.readouterr().err
    assert run("train --load a.agent --save ./a.agent --steps 5") == 0
    assert load_agent(Path("a.agent")).steps == 1005


def test_checkpoints_follow_training_once_the_old_agent_is_in_the_trash(home, monkeypatch):
    assert run(f"{TRAIN} --seed 1 --save a.agent") == 0
    seen = []

    def in_chunks(learner, *_):
        for _ in range(3):
            learner.advance(100)
            yield 0.5
            seen.append((load_agent(Path("a.agent")).steps, [load_agent(old).seed for old in trash(home)]))

    monkeypatch.setattr(chunks, "in_chunks", in_chunks)
    monkeypatch.setattr("game.cli.training.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("game.cli.training._TRAINING_PER_SAVING", 0)
    assert run(f"{TRAIN} --seed 2 --save a.agent") == 0
    assert seen == [(100, [1]), (200, [1]), (300, [1])]
    assert run(f"{TRAIN} --seed 2 --save a.agent") == 0  # the same agent again
    assert len(trash(home)) == 1


def test_a_full_disk_costs_neither_the_agent_nor_the_picture_nor_the_report(home, capsys, monkeypatch):
    Path("stick").mkdir()
    sync = storage._sync

    def full_stick(path):
        if "stick" in path.parts:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(path)

    monkeypatch.setattr(storage, "_sync", full_stick)
    assert run(f"{TRAIN} --save stick/a.agent --picture a.png") == 2
    out, err = capsys.readouterr()
    safe = home / "agents" / "a.agent"
    assert "no space left" in err and str(safe.resolve()) in err and "Saved" not in err
    assert load_agent(safe).steps == 1000 and Path("a.png").exists() and "Greedy return" in out


def test_a_file_that_turns_up_meanwhile_stays_even_with_no_home_to_write_to(home, capsys, monkeypatch):
    home.write_text("a file where the folder should be")
    (spare := home.parent / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    during_the_runs(monkeypatch, lambda: Path("a.csv").write_text("marks"))
    assert run(f"{COMPARE} --csv a.csv") == 2
    out, err = capsys.readouterr()
    assert Path("a.csv").read_text() == "marks" and "last tenth" in out
    assert len((spare / "a.csv").read_text().splitlines()) == 7 and str((spare / "a.csv").resolve()) in err


def test_a_folder_that_goes_meanwhile_is_made_again(monkeypatch):
    Path("results").mkdir()
    during_the_runs(monkeypatch, Path("results").rmdir)
    assert run(f"{COMPARE} --csv results/a.csv") == 0
    assert Path("results/a.csv").exists()


@windows
def test_a_table_that_is_open_elsewhere_is_found_before_the_runs(capsys):
    assert run(f"{COMPARE} --csv a.csv") == 0
    with Path("a.csv").open():
        assert "open in another program" in refused(capsys, "compare cliff --steps 1e12 --csv a.csv", "a.csv")


@windows
def test_a_table_that_is_opened_during_the_runs_costs_nothing(home, capsys, monkeypatch):
    assert run(f"{COMPARE} --csv a.csv") == 0
    held = []
    during_the_runs(monkeypatch, lambda: held.append(Path("a.csv").open()))  # noqa: SIM115
    assert run(f"{COMPARE} --csv a.csv --plot a.svg") == 2
    held[0].close()
    assert "open in another program" in capsys.readouterr().err and Path("a.svg").exists()
    assert (home / "exports" / "a.csv").read_bytes() == Path("a.csv").read_bytes()
