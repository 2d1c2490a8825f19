import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from agents.support.errors import InputError
from game.files.own_folder import _launch, open_own_folder, own_folder


@pytest.fixture
def opener(monkeypatch):
    mock = Mock()
    mock.return_value.wait.return_value = 0
    monkeypatch.setattr("game.files.own_folder._launch", _launch)
    monkeypatch.setattr(subprocess, "Popen", mock)
    monkeypatch.setattr(os, "startfile", mock, raising=False)
    return mock


@pytest.mark.parametrize(("system", "program"), [("linux", "xdg-open"), ("darwin", "open"), ("win32", None)])
def test_the_path_is_one_absolute_argument_and_meets_no_shell(opener, tmp_path, monkeypatch, system, program):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QARCADE_HOME", name := "-a b; $(c) & é")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        open_own_folder()
    path = (tmp_path / name).resolve()
    assert path.is_dir() and not opener.call_args.kwargs.get("shell")
    assert opener.call_args.args[0] == ([program, str(path)] if program else path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has a file manager")
def test_a_missing_file_manager_is_named_with_the_path(opener, home):
    opener.side_effect = FileNotFoundError
    with pytest.raises(InputError, match="open is not installed") as caught:
        open_own_folder()
    assert str(home) in str(caught.value)


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_a_redirected_folder_is_shown_where_it_really_is(home, tmp_path):
    (real := tmp_path / "real").mkdir()
    home.symlink_to(real)
    assert own_folder() == real.resolve()
