import os
import threading
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.support.errors import InputError
from game.files import storage


@given(st.text('aÉ迷1 ./\\:*?"<>|\0\n'))
def test_any_title_is_one_harmless_part_of_a_path(title):
    stem = storage.file_stem(title)
    assert stem and not set(stem) & set('/\\.:*?"<>| \0')


def test_device_names_and_long_titles_are_usable_file_names(tmp_path):
    assert storage.file_stem("CON") == "con-1"
    assert storage.write_new(tmp_path, "𠀀" * 200, ".toml", b"x").read_bytes() == b"x"


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    storage.write_bytes(path := tmp_path / "new" / "file", b"old")
    with pytest.raises(KeyboardInterrupt), storage.writing(path) as temporary:
        temporary.write_bytes(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_reading_names_the_file_and_the_cause(tmp_path):
    (path := tmp_path / "big").write_bytes(bytes(2**20 + 1))
    with pytest.raises(InputError, match="big: is larger than the limit of 1 MB"):
        storage.read_bytes(path, 2**20)
    with pytest.raises(InputError, match="gone: cannot be read"):
        storage.read_bytes(tmp_path / "gone", 1)


def test_bad_targets_are_refused_beforehand(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        storage.check_writable(tmp_path)
    with pytest.raises(InputError, match="there is no folder"):
        storage.check_writable(tmp_path / "no" / "file")


def test_the_trash_keeps_files_of_the_same_name_apart(tmp_path):
    trashed = []
    for time in (1, 2):
        (path := tmp_path / "maze.toml").write_text(str(time))
        os.utime(path, (time * 1e9, time * 1e9))
        trashed.append(storage.trash(path))
    assert [path.read_text() for path in storage.newest_first(storage.folder("trash"), ".toml")] == ["2", "1"]


def test_a_full_trash_loses_what_was_deleted_longest_ago_and_levels_last(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "TRASH_BUDGET", 30)
    for age, name in enumerate(("a.toml", "b.agent", "c.demo", "d.agent")):
        (path := tmp_path / name).write_bytes(bytes(10))
        os.utime(path, (1e9 - age, 1e9 - age))  # when it was made does not count
        storage.trash(path)
    storage.trash_copy("huge", ".agent", bytes(99))
    assert sorted(path.stem for path in storage.folder("trash").iterdir()) == ["a", "c", "d", "huge"]


def test_a_disk_without_links_still_gives_each_file_a_new_name(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    written = [storage.write_new(tmp_path, "maze", ".toml", data) for data in (b"1", b"2")]
    assert [path.read_bytes() for path in written] == [b"1", b"2"] and set(tmp_path.iterdir()) == {*written}


@pytest.mark.parametrize("change", [lambda path: storage.write_bytes(path, b"new"), storage.trash])
def test_a_change_waits_for_a_reader(tmp_path, change):
    """Only Windows makes it wait."""
    (path := tmp_path / "draft").write_bytes(b"old")
    with path.open("rb") as reader:
        threading.Timer(0.2, reader.close).start()
        change(path)
    assert not path.exists() or path.read_bytes() == b"new"


def test_a_small_file_takes_little_memory_however_high_its_limit(tmp_path):
    (path := tmp_path / "small").write_bytes(b"S.G")
    tracemalloc.start()
    try:
        assert storage.read_bytes(path, 2**28) == b"S.G"
        assert tracemalloc.get_traced_memory()[1] < 2**26  # other threads count too
    finally:
        tracemalloc.stop()
