import os
import shutil
import sys
import time
from importlib import import_module

import pytest

from agents.support.jit import kernel


def double(number):
    return 2 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def came_from_cache():
    compiled = kernel(double).prepare(21)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


def test_a_kernel_is_compiled_only_once(cache):
    assert [came_from_cache(), came_from_cache()] == [False, True]


def test_an_unchecked_kernel_keeps_the_types_that_it_was_prepared_for(cache):
    assert repr(kernel(double).unchecked(0.0)(21)) == "42.0"


def cut_short(data):
    return data[:40]


def with_a_hole(data):
    return data[:500] + bytes(len(data[500:1500])) + data[1500:]


@pytest.mark.parametrize(("suffix", "damage"), [("nbi", cut_short), ("nbc", cut_short), ("nbc", with_a_hole)])
def test_a_damaged_cache_costs_only_time_and_is_rebuilt(cache, suffix, damage):
    came_from_cache()
    (path,) = cache.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [came_from_cache(), came_from_cache()] == [False, True]


def test_a_cache_that_cannot_be_written_costs_only_time(cache):
    cache.write_text("a file is in the way")
    assert not came_from_cache()


def test_a_changed_callee_in_another_file_is_compiled_again(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("agents.__path__", [*import_module("agents").__path__, str(tmp_path)])
    (tmp_path / "caller.py").write_text("from agents.callee import size\ndef add(to): return to + size()")
    for size in (1, 2):
        (tmp_path / "callee.py").write_text(
            f"from agents.support.jit import inline\n@inline\ndef size(): return {size}"
        )
        assert kernel(import_module("agents.caller").add)(10) == 10 + size
        del sys.modules["agents.caller"], sys.modules["agents.callee"]


def triple(number):
    return 3 * number


def unused_for(days, *folders):
    for folder in folders:
        os.utime(folder, (time.time() - days * 86_400,) * 2)


def test_a_new_compile_deletes_only_our_own_folders_that_have_been_unused_for_a_month(cache):
    came_from_cache()
    (in_use,) = cache.iterdir()
    old, other_version, with_notes, renamed = (
        shutil.copytree(in_use, cache / name, copy_function=shutil.copy)
        for name in (*(f"double-{d * 16}" for d in "012"), "my-copy")
    )
    (with_notes / "notes.txt").write_text("mine")
    (lookalike := cache / f"results-{'3' * 16}").mkdir()
    unused_for(31, old, in_use, with_notes, renamed, lookalike)
    unused_for(29, other_version)
    assert came_from_cache()
    assert kernel(triple)(2) == 6
    assert not old.exists()
    assert all(folder.exists() for folder in (in_use, other_version, with_notes, renamed, lookalike))


def test_a_running_copy_outlives_its_cache(cache):
    running = kernel(double)
    running(1)
    shutil.rmtree(cache)
    assert running(4) == 8
