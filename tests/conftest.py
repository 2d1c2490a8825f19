import gc
import os

import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

gc.set_threshold(100_000)  # numba spends a quarter of its time in the collector otherwise

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's files."""
    monkeypatch.setenv("QARCADE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def opened_folders(monkeypatch):
    """No test, not even the monkey, starts a file manager."""
    opened = []
    monkeypatch.setattr("game.files.own_folder._launch", opened.append)
    return opened


@pytest.fixture
def player(home):
    from tests.playing import Player

    player = Player()
    yield player
    assert player.close() == []
