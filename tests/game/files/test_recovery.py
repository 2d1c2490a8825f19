import subprocess
import sys
import threading
from pathlib import Path

import pytest

from agents.support.errors import InputError
from game.files import library, recovery
from game.files.levels import Opened, open_file
from game.files.recovery import Keeper, discard, drafts
from game.worlds.finite.maze.edits import new_level


def kept(columns, path=None):
    keeper = Keeper()
    keeper.keep(Opened(new_level(2, columns), "maze", path))
    keeper.flush()
    return keeper


def test_two_pieces_of_work_keep_their_own_drafts_until_saved(tmp_path):
    first, _ = kept(3), kept(4, tmp_path / "maze.toml")
    assert len(drafts()) == 2
    first.clear()
    first.flush()
    assert [draft.opened for draft in drafts()] == [Opened(new_level(2, 4), "maze", tmp_path / "maze.toml")]


def test_edits_during_a_slow_write_do_not_wait_and_only_the_last_is_written(monkeypatch):
    release, writes, write = threading.Event(), [], recovery.writing
    monkeypatch.setattr(
        recovery, "writing", lambda path: (release.wait(), writes.append(path), write(path))[2]
    )
    keeper = Keeper()
    for columns in range(2, 12):
        keeper.keep(Opened(new_level(2, columns), "maze"))
    release.set()
    keeper.flush()
    assert len(writes) <= 2
    assert drafts()[0].opened.level.shape == (2, 11)


@pytest.mark.parametrize("ending", ["raise RuntimeError", "keeper.flush(); import os; os._exit(9)"])
def test_work_survives_a_crash_and_a_sudden_exit(ending):
    script = (
        "from game.files.recovery import Keeper\nfrom game.files.levels import built_in\nkeeper = Keeper()\n"
        f"keeper.keep(built_in('windy')); keeper.keep(built_in('cliff'))\n{ending}"
    )
    subprocess.run(
        [sys.executable, "-c", script], cwd=Path(recovery.__file__).parents[2], capture_output=True
    )
    assert [draft.opened.name for draft in drafts()] == ["cliff"]


def test_a_resumed_draft_is_offered_once_not_twice():
    kept(3)
    keeper = Keeper(drafts()[0])
    keeper.flush()
    assert [(draft.file, draft.opened.level) for draft in drafts()] == [(keeper.file, new_level(2, 3))]


def test_damaged_and_newer_drafts_are_skipped_but_not_deleted():
    cut, newer = kept(3).file, kept(4).file
    cut.write_bytes(cut.read_bytes()[:30])
    newer.write_bytes(newer.read_bytes().replace(b'"format": 1', b'"format": 2', 1))
    assert drafts() == [] and cut.exists() and newer.exists()


def test_a_discarded_draft_can_be_restored():
    kept(3)
    trashed = discard(drafts()[0])
    assert drafts() == []
    assert open_file(library.restore(trashed)).level == new_level(2, 3)


def test_a_failed_write_is_reported_and_tried_again(home):
    home.write_text("a file where the folder should be")
    keeper = Keeper()
    keeper.keep(Opened(new_level(2, 3), "maze"))
    with pytest.raises(InputError, match="cannot be written"):
        keeper.flush()
    assert keeper.failure
    home.unlink()
    keeper.flush()
    assert keeper.failure is None and len(drafts()) == 1
