import errno
import threading
from pathlib import Path

import pytest

from agents.support.errors import InputError
from game.files.demos import collection
from game.files.demos.background import BackgroundWriter
from game.files.demos.reader import Demo
from game.files.storage import trash
from tests.demo_samples import demo_of, moves_in, right, stepped
from tests.real_window import wait_for


def test_an_unfinished_recording_reaches_the_disk_by_itself():
    writer = BackgroundWriter(collection.claim_match)
    writer.see(0, stepped(right(0), 1))
    demo = Demo(wait_for(collection.last_match))
    assert demo.cut and moves_in(demo) == [right(0)]
    writer.finish(1)
    assert not Demo(writer.wait()).cut


def test_a_stalled_disk_costs_pictures_but_no_moves():
    ready = threading.Event()
    writer = BackgroundWriter(lambda: ready.wait() and collection.claim("slow"))
    moves = [right(number % 3) for number in range(1000)]
    for number, move in enumerate(moves):
        writer.see(number / 60, stepped(move, number))
    ready.set()
    writer.finish(17)
    demo = Demo(writer.wait())
    assert moves_in(demo) == moves
    assert len(list(demo.moments())) < 200


def test_a_full_disk_stops_the_recording_with_a_message(player, monkeypatch):
    def full(self):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("game.files.demos.writer.DemoWriter.flush", full)
    player.open("cliff")
    player.press("f9", ".")
    player.until(lambda: player.scene.dialog)
    assert "recording stopped" in player.scene.text and "no space left" in player.scene.text
    assert not player.app.recording.on


def test_two_matches_at_once_get_a_file_each():
    scribes = [BackgroundWriter(collection.claim_match) for _ in range(2)]
    for column, writer in enumerate(scribes):
        writer.see(0, stepped(right(column), 1))
    for writer in scribes:
        writer.finish(1)
    assert [moves_in(Demo(writer.wait())) for writer in scribes] == [[right(0)], [right(1)]]


def test_no_name_replaces_a_demo_or_leaves_the_folder(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = demo_of(tmp_path, [stepped(right(0), 1)])
    first, second = (collection.keep_copy(source, "../../Mine") for _ in range(2))
    assert (first, second) == (home / "demos" / "mine.demo", home / "demos" / "mine-2.demo")
    trashed = trash(first)
    assert collection.rename(second, "mine") == first
    assert collection.restore(trashed) == second == collection.find_demo("mine-2")
    with pytest.raises(InputError, match="no such file or demo"):
        collection.find_demo(str(Path("..") / "mine"))
