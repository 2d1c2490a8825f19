import sys
from importlib import import_module

import pytest

from agents.jit import kernel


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
            f"from agents.jit import inline\n@inline\ndef size(): return {size}"
        )
        assert kernel(import_module("agents.caller").add)(10) == 10 + size
        del sys.modules["agents.caller"], sys.modules["agents.callee"]
