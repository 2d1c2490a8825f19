"""Bad luck: kills, full disks, second copies of the game, and faults of our own."""

import os
import signal
import subprocess
import sys
import tempfile
import time

import pytest

from agents.support.errors import InputError
from game.cli import main
from game.cli.play import play
from game.files import library, storage
from game.files.demos.reader import Demo
from game.files.levels import Opened, built_in, open_file, own_paths
from game.files.recovery import Keeper, discard, drafts
from game.files.saved_agents import agent_bytes, load_agent, save_agent, save_at_quit
from game.play.coach.coach import advice_on
from game.play.coach.symptoms import counts_of
from game.play.training.run import Run
from game.worlds.finite.maze.edits import new_level
from tests.commands import answer, refusal
from tests.playing import Player
from tests.real_window import MAIN

LEVEL, WIDER = new_level(2, 3), new_level(2, 4)
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes with names, modes or signals")


def fail(*_):
    raise ZeroDivisionError("our own fault")


def edited(player, level=LEVEL):
    document = player.open(level)
    document.live.edit(document.live.level.replace(step_reward=-7.0), "edit")
    player.frames()
    return document


def test_a_kill_during_a_save_shows_in_no_list_and_its_scratch_is_cleared_later(home):
    script = (
        "import os; from game.files.storage import folder, write_new\n"
        "os.fsync = lambda _: os._exit(9)\nwrite_new(folder('levels'), 'maze', '.toml', b'half')"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=os.path.dirname(MAIN)).returncode == 9  # noqa: PTH120
    [scratch] = (home / "levels").iterdir()
    assert own_paths() == []
    library.save_as(LEVEL, "First")
    assert scratch.exists()  # it might be another copy's, and in use
    for part in (scratch, *scratch.iterdir()):
        os.utime(part, (time.time() - 86_400,) * 2)
    library.save_as(LEVEL, "Second")
    assert sorted(path.name for path in (home / "levels").iterdir()) == ["first.toml", "second.toml"]


@posix
def test_a_kill_at_any_point_of_any_write_leaves_whole_files_and_no_lasting_litter(tmp_path):
    command = [sys.executable, "-m", "tests.killing", tmp_path]
    ran = subprocess.run(command, cwd=os.path.dirname(MAIN), capture_output=True, text=True)  # noqa: PTH120
    assert ran.returncode == 0, ran.stderr


@posix
def test_writing_keeps_a_private_file_private_and_never_replaces_a_pipe(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    storage.write_bytes(private, b"new")
    assert private.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        storage.write_bytes(pipe, b"new")
    assert pipe.is_fifo()


@pytest.mark.parametrize("text", ['# my notes\nmap = "S.G"\n', 'map = "S..H..G"\n'])
def test_saving_over_comments_or_outside_changes_keeps_the_old_file_once(player, tmp_path, text):
    (path := tmp_path / "mine.toml").write_text('map = "S.G"\n')
    document = player.app.go.level(open_file(path))
    path.write_text(text)
    for reward in (-2.0, -3.0):
        document.live.edit(document.live.level.replace(step_reward=reward), "edit")
        player.app.filing.save_level(document)
        player.settle()
    assert open_file(path).level.step_reward == -3
    assert [old.read_text() for old in library.deleted()] == [text]


@pytest.mark.parametrize("take", [discard, lambda draft: Keeper(draft).flush()])
def test_a_second_copy_never_removes_edits_that_it_has_not_seen(take):
    first = Keeper()
    first.keep(Opened(LEVEL, "maze"))
    first.flush()
    [listed] = drafts()
    first.keep(Opened(WIDER, "maze"))
    first.flush()
    take(listed)
    assert WIDER in [draft.opened.level for draft in drafts()]


def test_a_draft_that_another_copy_discarded_is_written_again_on_quitting():
    player = Player()
    edited(player).keeper.flush()
    discard(drafts()[0])
    assert player.close() == []
    assert [draft.opened.level.step_reward for draft in drafts()] == [-7]


def test_the_agent_of_the_quit_before_is_kept_too(home):
    for seed in (1, 2, 3):
        save_at_quit(agent_bytes(Run(LEVEL, seed).checkpoint()))
    seeds = {path.stem: load_agent(path).seed for path in (home / "agents").iterdir()}
    assert seeds == {"at-last-quit": 3, "at-previous-quit": 2}


def test_quick_screenshots_do_not_replace_each_other(player, home):
    for _ in range(3):
        player.app._screenshot()
    player.settle()
    assert len(list((home / "exports").iterdir())) == 3


def test_unsaved_work_goes_to_the_temporary_folder_if_home_cannot_be_written(home, tmp_path, monkeypatch):
    home.write_text("a file where the folder should be")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    player = Player()
    edited(player), edited(player, WIDER)
    told = " ".join(map(str, player.close()))
    rescued = list(tmp_path.glob("*.toml"))
    assert sorted(open_file(path).level.shape for path in rescued) == [(2, 3), (2, 4)]
    assert all(str(path) in told for path in rescued)


def test_faults_in_a_scene_a_job_and_closing_still_save_the_level_and_the_recording(home, capsys):
    player = Player()
    player.app.recording.toggle()
    edited(player)
    player.live.edit(player.live.level.replace(step_reward=-8.0), "an edit in the last frame")
    player.app.run = player.scene.closed = fail
    player.app.errand(fail, print)
    with pytest.raises(ZeroDivisionError):
        play(player.app)
    player.app.window.native.destroy()
    assert [draft.opened.level.step_reward for draft in drafts()] == [-8]
    assert [Demo(path).cut for path in (home / "demos").iterdir()] == [False]
    told, logs = capsys.readouterr().err, list((home / "logs").iterdir())
    assert len(logs) == 2 and all(str(log) in told for log in logs)


def test_a_fault_in_a_command_is_logged_and_not_printed(home, capsys, monkeypatch):
    monkeypatch.setattr("game.cli.levels.run", fail)
    assert main(["levels"]) == 1
    told, [log] = capsys.readouterr().err, (home / "logs").iterdir()
    assert str(log) in told and "Traceback" not in told
    assert "in fail" in log.read_text()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP" if os.name == "posix" else "SIGBREAK"])
def test_training_that_is_told_to_end_saves_first(tmp_path, monkeypatch, name):
    number = getattr(signal, name)

    def chunks(run, *_):
        run.advance(50)
        assert callable(signal.getsignal(number))
        signal.raise_signal(number)
        yield 0.5
        fail()

    monkeypatch.setattr("game.play.training.chunks.in_chunks", chunks)
    earlier = signal.signal(number, signal.SIG_DFL)
    try:
        assert main(["train", "cliff", "--save", str(tmp_path / "a.agent")]) == 0
    finally:
        signal.signal(number, earlier)
    assert load_agent(tmp_path / "a.agent").steps == 50


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_text_still_gives_json_and_a_copy(home, capsys):
    storage.write_bytes(path := home / "levels" / os.fsdecode(b"caf\xe9.toml"), b'map = "S.G"')
    assert library.duplicate(open_file(path)).title == "caf? copy"
    assert "caf?" in [level["name"] for level in answer(capsys, "levels")["levels"]]


def test_an_agent_file_in_utf_16_is_told_how_to_mend_it(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("class Agent: ...", "utf-16")
    assert "save it as UTF-8" in refusal(capsys, "train", "cliff", "--agent", path)


def test_a_diverged_agent_is_called_so_and_never_replaces_a_good_one(tmp_path):
    run = Run(built_in("cart-pole").level)
    save_agent(path := tmp_path / "a.agent", run.checkpoint())
    run.estimates().q[0, 0] = float("nan")
    with pytest.raises(InputError, match="diverged"):
        save_agent(path, run.checkpoint())
    assert load_agent(path).steps == 0
    assert "diverged" in advice_on(run, None, 9.0, counts_of(run)).sentence
