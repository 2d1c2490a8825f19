"""The game on a machine that is not the developer's."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.resources import files

import pygame
import pytest

from tests.real_window import MAIN

ROOT = MAIN.parent


def run(*words, path, **environment):
    environment = os.environ | {"PYTHONPATH": str(path), "PYTHONUTF8": "1"} | environment
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, env=environment, cwd=path, capture_output=True, encoding="utf-8")


WAYS_IN = {
    "play": [],
    "level": ["cliff"],
    "demo": ["demo", next(iter(sorted((ROOT / "assets" / "demos").glob("*.demo")))), "--export", "a.gif"],
    "picture": ["train", "cliff", "--picture", "a.png"],
    "map": ["solve", "maze.png"],
}


@pytest.mark.parametrize("words", WAYS_IN.values(), ids=WAYS_IN)
def test_plain_pygame_gets_one_line_on_how_to_mend_it(tmp_path, words):
    (tmp_path / "pygame.py").write_text("class Surface: ...")
    pygame.image.save(pygame.Surface((3, 3)), tmp_path / "maze.png")
    result = run(MAIN, *words, path=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "pip uninstall -y pygame pygame-ce" in result.stderr


def test_it_runs_from_and_saves_to_a_folder_with_brackets_spaces_and_accents(tmp_path):
    folder, skipped = tmp_path / "[CS188] été 迷路", shutil.ignore_patterns("*.ttf", "*It.otf")
    for package in ("game", "agents", "assets", "font_source_sans_pro"):
        shutil.copytree(
            str(files(package).joinpath("__init__.py").parent),
            folder / package,
            ignore=skipped,
            copy_function=shutil.copy,
        )
    shutil.copy(MAIN, folder)
    (folder / "[home]" / "levels").mkdir(parents=True)
    (folder / "[home]" / "levels" / "mine.toml").write_text('map = "S.G"')
    home = {"QARCADE_HOME": str(folder / "[home]")}
    listed = run(folder / "main.py", "levels", path=folder, **home).stdout
    assert "mine" in listed and "cliff" in listed
    drawn = run(folder / "main.py", "solve", "mine", "--picture", "[a].png", path=folder, **home)
    assert drawn.returncode == 0, drawn.stderr
    assert (folder / "[a].png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("system", "machine", "version", "wanted"),
    [
        ("linux-x86_64", "x86_64", (3, 10), "3.13"),
        ("linux-x86_64", "x86_64", (3, 11), sys.executable),
        ("macosx-13.0-x86_64", "x86_64", (3, 14), "3.13"),
        ("macosx-13.0-arm64", "arm64", (3, 14), sys.executable),
        ("win-amd64", "AMD64", (3, 16), "3.13"),
        ("win-arm64", "ARM64", (3, 13), "cpython-3.13-windows-x86_64-none"),
    ],
    ids=lambda value: "own" if value == sys.executable else None,
)
def test_setting_up_picks_a_python_that_has_wheels(system, machine, version, wanted):
    assert runpy.run_path(str(ROOT / "game" / "run.py"))["python_for"](system, machine, version) == wanted


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^(python3 \S+ test) ", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)[1]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
